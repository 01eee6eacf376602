const issueKey = (issue) => `issue:${issue.id}`;
const issueLink = (issue) => readLink(isolated(issue.name), issueKey(issue), {}, { class: "name" });
const figure = (look, value, caption, title) =>
  html("div", { class: `figure ${look}`, title }, html("strong", {}, value), " ", small(caption));

function issueFigures(survey, issue) {
  const share = shareOf(issue.count, survey.total);
  const interval = survey.total ? `95% interval: ${wilson(issue.count, survey.total).map(percent).join(" to ")}` : null;
  return [
    figure(
      "count",
      countLink(issue.count, issueKey(issue), state.open ? state.within : {}),
      issue.count === 1 ? "review" : "reviews",
    ),
    figure("share", percent(share), "of all", interval),
    facts.stars &&
      figure("cost", issue.cost ? signed(-issue.cost.gap) : "–", "stars", issue.cost && costSentence(issue.cost)),
  ];
}

function issueTrend(survey, issue) {
  const axis = survey.axis();
  if (!axis) return null;
  const alert = leadingAlert(survey.issueTrends(), issue.place);
  const look = alert ? (alert.isRising ? "bad" : "good") : "";
  const title = `Share of reviews by ${axis.unit}, ${spanName({ since: axis.periods[0].since, until: axis.periods.at(-1).until })}`;
  return html("div", { class: `trend ${look}`, title }, sparkline(axis, issue.reviews, alert?.spans()[1].since));
}

function issueCard(survey, issue, rank) {
  return html(
    "li",
    { class: `issue ${issue.kind}` },
    box(
      "said",
      box(
        "headline",
        rank && html("span", { class: "rank" }, rank),
        html("h3", {}, issueLink(issue)),
        signalsOf(survey, issue).map(signalBadge),
      ),
      issue.count ? issueQuotes(survey, issue, 2).map(drawQuote) : quiet("No review reports this."),
    ),
    box("figures", issueFigures(survey, issue)),
    issueTrend(survey, issue),
    ticketButton(survey, issue),
  );
}

function issueList(survey, issues, first, noun) {
  const draw = (issue, place) => issueCard(survey, issue, place + 1);
  return paged(html("ol", { class: "issues" }), issues, draw, { first, noun });
}

// Statements of one kind that are in no issue of that kind. A safety report shows even if its issue is dropped.
function looseQuotes(survey, kind, count) {
  const { issues, issueOf } = survey.book;
  const isHidden = (statement) =>
    issues[issueOf[statement]]?.kind === kind || (issueOf[statement] === DROPPED && kind !== "safety");
  const isLoose = (statement) => kindOf(statement) === kind && !isHidden(statement);
  return statementQuotes(survey.reviewsOfKind(kind), isLoose, count).map(drawQuote);
}
