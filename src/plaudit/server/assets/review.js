// One pasted review and its result.
import { byId, element, say } from "./dom.js";
import { ask, languages } from "./service.js";

const EXAMPLES = [
  "Lovely sound and very comfortable, but the battery died in a week and customer service was useless.",
  "The room was spotless and the staff were wonderful. Breakfast was a bit overpriced, but we will be back.",
  "Stopped working after three days, and the plug got so hot that it melted. Very disappointed.",
  "The design is beautiful, but it keeps signing me out since the update. Please add a dark mode.",
];
const STATUSES = {
  empty: "There are no words here to read.",
  unreadable: "The model knows too few of these words to judge them. The review may be in another language.",
  too_long: "This is too long for one review. For many reviews, use the export report.",
};
const SENTIMENTS = { positive: "Praise", negative: "Complaint", neutral: "Mention" };
const SIGNS = { positive: "+", negative: "−", neutral: "○" };
const KINDS = { problem: "Problem", safety: "Safety risk", request: "Request" };
const percent = (share) => `${Math.round(share * 100)}%`;
let latest = 0;
let examplesShown = 0;

function showRating(rating) {
  byId("rating").replaceChildren();
  byId("chances").replaceChildren();
  if (!rating) return;
  const chances = Object.entries(rating.probabilities);
  const isStars = "5" in rating.probabilities && chances.every(([label]) => /^[1-5]$/.test(label));
  const shown = isStars
    ? element("strong", { role: "img", ariaLabel: `${rating.label} of 5 stars` }, "★".repeat(rating.label).padEnd(5, "☆"))
    : element("strong", {}, String(rating.label));
  const best = Math.max(...chances.map(([, chance]) => chance));
  byId("rating").append(shown, element("span", { className: "hint" }, `${percent(best)} likely`));
  for (const [label, chance] of chances) {
    const bar = element("i", {});
    bar.style.height = percent(chance / best);
    const tip = `${label}: ${percent(chance)}`;
    const className = chance === best ? "chance chosen" : "chance";
    byId("chances").append(element("span", { className, role: "img", title: tip }, bar, label));
  }
}

/** What a review reports as wrong, or wishes for, is not what it praises. Reports settle it the same way. */
function opinionsOf({ aspects, statements }) {
  const isInStatement = (span) => span && (statements ?? []).some((said) => said.start < span.end && span.start < said.end);
  return (aspects ?? []).filter(({ sentiment, phrase, term }) => sentiment !== "positive" || !isInStatement(phrase ?? term));
}

/** Statements are shaded and the things judged are bold. Each ends in a tag, so that no meaning rests on colour. */
function markedText(text, statements, opinions) {
  const points = Array.from(text); // offsets count code points, and JavaScript's strings do not
  const targets = opinions.map(({ term, phrase, sentiment }) => ({ ...(term ?? phrase), sentiment }));
  const edges = [...new Set([0, points.length, ...[...statements, ...targets].flatMap((span) => [span.start, span.end])])];
  return edges.sort((one, other) => one - other).slice(1).flatMap((end, place) => {
    const start = edges[place];
    const covers = (span) => span.start <= start && start < span.end;
    const said = statements.find(covers);
    const words = element(targets.some(covers) ? "b" : "span", {}, points.slice(start, end).join(""));
    const sentiments = new Set(targets.filter((target) => target.end === end).map((target) => target.sentiment));
    const tags = [...sentiments].map((sentiment) => tag(SIGNS[sentiment], SENTIMENTS[sentiment], sentiment));
    if (!said) return [words, ...tags];
    if (said.end === end) tags.push(tag(KINDS[said.kind], KINDS[said.kind], "kind"));
    return element("mark", { className: `said-${said.kind}` }, words, ...tags);
  });
}

function tag(sign, meaning, className) {
  const made = element("span", { className: `tag ${className}`, role: "img", title: meaning });
  made.dataset.sign = sign;
  return made;
}

const finding = (className, badge, ...about) =>
  element("li", { className }, element("span", { className: "badge" }, badge), element("span", {}, ...about));
const statementRow = ({ kind, text }) => finding(`said-${kind}`, KINDS[kind], element("q", { dir: "auto" }, text));

function aspectRow({ term, phrase, sentiment }) {
  const about = [term ? element("strong", { dir: "auto" }, term.text) : "Overall", " ", phrase ? element("q", { dir: "auto" }, phrase.text) : ""];
  return finding(sentiment, `${SIGNS[sentiment]} ${SENTIMENTS[sentiment]}`, ...about);
}

/** These explain the rating, not any one opinion, so they stand apart from the text. */
function decidingWords(highlights, rating) {
  // Names need not run from bad to good, so nothing is said to raise or lower them.
  if (typeof rating?.label === "string" && highlights.length) {
    return [element("span", {}, "Deciding words: ", element("strong", {}, highlights.map((word) => word.text).join(", ")))];
  }
  return [["Raising", 1], ["Lowering", -1]].flatMap(([verb, sign]) => {
    const words = highlights.filter((word) => Math.sign(word.weight) === sign).map((word) => word.text);
    return words.length ? element("span", {}, `${verb} the rating: `, element("strong", { dir: "auto" }, words.join(", "))) : [];
  });
}

function show(result) {
  showRating(result.rating);
  say("title", result.title);
  const [statements, opinions] = [result.statements ?? [], opinionsOf(result).filter(({ term, phrase }) => term ?? phrase)];
  byId("marked").replaceChildren(...markedText(result.text, statements, opinions));
  byId("statements").replaceChildren(...statements.map(statementRow));
  byId("aspects").replaceChildren(...opinions.map(aspectRow));
  byId("deciding").replaceChildren(...decidingWords(result.highlights ?? [], result.rating));
  const unread = Object.keys(result.skipped).filter((task) => result.skipped[task] === "unreadable");
  const nothingFound = !statements.length && !opinions.length && "No particular praise or complaint was found.";
  say("remarks", unread.length ? `The model knows too few of these words to give: ${unread.join(", ")}.` : nothingFound || "");
}

function whyUnread({ status, language }) {
  if (status !== "unreadable" || !language || language === "en" || byId("multilingual").checked)
    return STATUSES[status] ?? "This could not be analyzed.";
  const name = new Intl.DisplayNames("en", { type: "language" }).of(language);
  return `This review is in another language, ${name}. To read it, turn on “Read other languages too”.`;
}

async function analyze(event) {
  event.preventDefault();
  const turn = ++latest;
  const outcome = await ask("POST", "v1/analyze", { json: { texts: [byId("text").value], ...languages() } }).catch((error) => ({ error }));
  if (turn !== latest) return;
  const result = outcome.results?.[0];
  const isRead = result?.status === "ok";
  byId("result").hidden = !isRead;
  say("review-problem", isRead ? "" : (outcome.error?.message ?? whyUnread(result)));
  if (isRead) show(result);
}

byId("review-form").addEventListener("submit", analyze);
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("review-form").requestSubmit();
});
byId("multilingual").addEventListener("change", () => latest && byId("text").value && byId("review-form").requestSubmit());
byId("example").addEventListener("click", () => {
  byId("text").value = EXAMPLES[examplesShown++ % EXAMPLES.length];
  byId("review-form").requestSubmit();
});
