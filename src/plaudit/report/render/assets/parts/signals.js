// What is changing about an issue, in a few words and in a sentence.
const STATUS_LABELS = { new: "New", worse: "Worse", better: "Better", gone: "Gone" };

const badge = (label, look, title) => html("span", { class: `badge ${look}`, title }, label);
const isBad = (status) => status === "new" || status === "worse";

function alertSentence({ isRising, product, shares, counts, totals, spans }) {
  const [before, after] = spans().map(spanName);
  return (
    `${isRising ? "Rising" : "Falling"}${product ? ` for ${product}` : ""}: ${percent(shares[1])} in ${after} ` +
    `(${outOf(counts[1], totals[1])}), ${isRising ? "up" : "down"} from ${percent(shares[0])} in ${before}.`
  );
}

const jumpSentence = ({ version, shares, counts, totals }) =>
  `Jumped in version ${version}: ${percent(shares[1])} (${outOf(counts[1], totals[1])}), ` +
  `up from ${percent(shares[0])} in the versions before it.`;

const changeSentence = ({ status, shares }) =>
  `${STATUS_LABELS[status]} since the previous report: from ${percent(shares[0])} to ${percent(shares[1])}.`;

function alertSignal(alert) {
  const where = alert.product ? ` for ${shorten(alert.product, 28)}` : "";
  const label = `${alert.isRising ? "▲ Rising" : "▼ Falling"}${where}`;
  return { label, isBad: alert.isRising, sentence: alertSentence(alert) };
}

// The alert that stands for a group: a rise before a fall, and all products before one.
function leadingAlert({ alerts }, place) {
  const own = alerts.filter((alert) => alert.place === place);
  return ranked(own, (alert) => 2 * alert.isRising + !alert.product)[0];
}

function signalsOf(survey, issue) {
  const alert = leadingAlert(survey.issueTrends(), issue.place);
  const jump = survey.jumps().find((one) => one.place === issue.place);
  const change = changesOf(survey).find((one) => one.id === issue.id);
  return [
    alert && alertSignal(alert),
    jump && { label: `Jumped in ${shorten(jump.version, 20)}`, isBad: true, sentence: jumpSentence(jump) },
    change && { label: STATUS_LABELS[change.status], isBad: isBad(change.status), sentence: changeSentence(change) },
  ].filter(Boolean);
}

const signalBadge = (signal) => badge(signal.label, signal.isBad ? "bad" : "good", signal.sentence);

function noTrendSentence(survey) {
  if (!facts.dates) return "The export has no dates, so nothing can be said about trends.";
  if (survey.issueTrends().tests) return "No issue has risen by more than chance would explain.";
  return "There are too few reviews, or too short a time, to tell whether anything is getting worse.";
}

function costSentence({ gap, low, high }) {
  const others = hasChoice(facets().product) ? "other reviews of the same product" : "the other reviews";
  const difference = `${oneDecimal(gap)} ${starNoun()}s ${gap < 0 ? "more" : "fewer"}`;
  return `These reviews give ${difference} than ${others} (95% interval: ${signed(-high)} to ${signed(-low)}).`;
}
