const TOLD_IN_SIDEBAR = 3;

const sideList = (items) =>
  html(
    "ul",
    { class: "side-list" },
    items.map((item) => html("li", {}, item)),
  );
const sideRow = (name, count) => box("side-row", name, count);
const issueRow = (issue) => sideRow(issueLink(issue), countLink(issue.count, issueKey(issue)));
const fromTo = ([before, after]) => `${percent(before)} → ${percent(after)}`;

function worseningCard(survey) {
  const rises = survey.issueTrends().alerts.filter((alert) => alert.isRising);
  const changes = changesOf(survey).filter((change) => isBad(change.status));
  const found = [
    ...rises
      .map(({ place }) => leadingAlert(survey.issueTrends(), place))
      .map((alert) => ({
        ...alert,
        when: `in ${spanName(alert.spans()[1])}${alert.product ? `, for ${shorten(alert.product, 60)}` : ""}`,
      })),
    ...survey.jumps().map((jump) => ({ ...jump, when: `in version ${jump.version}` })),
    ...changes.map(({ now, shares }) => ({ place: now.place, shares, when: "since the previous report" })),
  ];
  const worse = firstOfEach(found, (one) => one.place);
  const draw = ({ place, shares, when }) => [
    issueLink(survey.book.issues[place]),
    quiet(html("strong", { class: "bad" }, fromTo(shares)), ` ${when}`),
  ];
  const more = worse.length > TOLD_IN_SIDEBAR ? `See all ${number(worse.length)}` : "See the trends";
  return card(
    worse.length ? "Getting worse" : "Is anything getting worse?",
    worse.length ? sideList(worse.slice(0, TOLD_IN_SIDEBAR).map(draw)) : quiet(noTrendSentence(survey)),
    (worse.length > 0 || facts.dates) && viewLink(more, "trends", { class: "onward" }),
  );
}

function comparedCard(survey) {
  const comparison = facts.comparison && comparisonOf(survey, facets().side, facts.comparison.sides);
  if (!comparison) return null;
  const clear = comparison.differences.filter((difference) => difference.isClear);
  const draw = ({ issue, shares }) => [issueLink(issue), quiet(shares.map(percent).join(" against "))];
  return card(
    [isolated(comparison.sides[0].name), " against ", isolated(comparison.sides[1].name)],
    quiet(differenceCount(clear.length)),
    sideList(clear.slice(0, TOLD_IN_SIDEBAR).map(draw)),
    html(
      "a",
      { href: addressWith({ view: "compare", compare: "side", a: null, b: null }), class: "onward" },
      "See the comparison",
    ),
  );
}

function starsCard(survey) {
  const mean = meanStars(survey.reviews);
  if (mean == null) return null;
  const counts = splitBy(facets().stars, survey.reviews).map((part) => part.length);
  const rows = [5, 4, 3, 2, 1].map((stars) => [
    small(`${stars}★`),
    meter(counts[stars - 1] / Math.max(...counts), "gold"),
    small(countLink(counts[stars - 1], "all", { stars: [`${stars}`] })),
  ]);
  return card(
    facets().stars.label,
    box("star-summary", figure("mean", oneDecimal(mean), "on average"), box("spread", rows)),
  );
}

function askedCard(survey) {
  const { length } = survey.reviewsOfKind("request");
  const issues = ranked(survey.issuesOfKind("request"), (issue) => issue.count).filter((issue) => issue.count);
  const rows = issues.slice(0, TOLD_IN_SIDEBAR).map(issueRow);
  const all = viewLink(`See the requests of ${counted(length, "review")}`, "requests", { class: "onward" });
  return length > 0 && card("Most asked for", sideList(rows), all);
}

function praisedCard(survey) {
  const praised = praisedTopics(survey);
  const row = ({ name, count }) =>
    sideRow(readLink(isolated(name), `praise:${name}`, {}, { class: "name" }), countLink(count, `praise:${name}`));
  const all = viewLink("See all topics", "topics", { class: "onward" });
  return praised.length > 0 && card("Most praised", sideList(praised.slice(0, TOLD_IN_SIDEBAR).map(row)), all);
}

function unplacedCard(survey) {
  const reviews = survey.inNoIssue();
  const silent = reviews.filter((review) => !columns.statementCount[review]).length;
  const link = readLink(counted(reviews.length, "complaining review"), "unplaced");
  const why =
    silent > 0 &&
    ` Of those, ${number(silent)} ${verbFor(silent, "give")} one or two stars without saying what is wrong.`;
  return reviews.length > 0 && card("In no issue", quiet(link, ` ${verbFor(reviews.length, "fit")} no issue.`, why));
}

const sidebar = (survey) =>
  [comparedCard, worseningCard, askedCard, unplacedCard, starsCard, praisedCard].map((draw) => draw(survey));
