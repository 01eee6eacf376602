// What people talk about, well or ill.
function praisedTopics(survey) {
  const topics = survey
    .praise()
    .map((reviews, place) => ({ ...facts.topics[place], place, reviews, count: reviews.length }));
  return ranked(
    topics.filter((topic) => topic.count),
    (topic) => topic.count,
  );
}

function topicList(survey, topics, isPraise) {
  if (!topics.length) return quiet("None was found.");
  const most = Math.max(1, ...topics.map((topic) => topic.count));
  const draw = ({ name, terms, place, reviews, count, cost }) => {
    const open = `${isPraise ? "praise" : "complaints"}:${name}`;
    const alert = !isPraise && leadingAlert(survey.topicTrends(), place);
    const link = readLink(isolated(name), open, {}, { class: "name", title: terms.join(", ") });
    const figures = [
      countLink(count, open, {}, counted(count, "review")),
      percent(count / survey.total),
      cost && `${signed(-cost.gap)} stars`,
    ];
    return html(
      "li",
      { class: "topic" },
      box("headline", html("h3", {}, link), alert && signalBadge(alertSignal(alert)), small(joined(figures, " · "))),
      meter(count / most, isPraise ? "good" : "warm"),
      topicQuotes(reviews, place, isPraise, 1).map(drawQuote),
    );
  };
  return paged(html("ul", { class: "topics" }), topics, draw, { first: 10, noun: "topic" });
}

function topicAlertsCard(survey) {
  const { alerts } = survey.topicTrends();
  const draw = (alert) => {
    const { name, reviews } = survey.complaints()[alert.place];
    return alertPanel(
      alert,
      readLink(isolated(name), `complaints:${name}`, {}, { class: "name" }),
      `complaints:${name}`,
      reviews,
    );
  };
  return alerts.length > 0 && card("Rising and falling topics", panels(alerts, draw, "change"));
}

function starWordsCard(survey) {
  const draw = ({ stars, words }) => {
    const chip = ({ word, count }) =>
      readLink([isolated(word), " ", small(number(count))], `word:${word}`, { stars: [`${stars}`] }, { class: "chip" });
    return box("chips star-words", html("strong", {}, counted(stars, starNoun())), words.map(chip));
  };
  const rows = starWordsOf(survey);
  return rows.length > 0 && card("The words that mark each rating", rows.map(draw));
}

function topicsView(survey) {
  const praise = survey.praise();
  // A topic that the user named is listed even with no review, until a filter is set.
  const isListed = ({ count, place }) => count > 0 || !(praise[place].length || isFiltered(survey.filter));
  const complaints = card(
    "What people criticise",
    topicList(survey, survey.complaints().filter(isListed).sort(topicOrder), false),
  );
  const praised = card("What people praise", topicList(survey, praisedTopics(survey), true));
  return box("stack", box("halves", complaints, praised), topicAlertsCard(survey), starWordsCard(survey));
}
