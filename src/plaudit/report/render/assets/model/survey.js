// Everything that the page says of the reviews that pass one filter. Each part is worked out when first asked for.
const UNHAPPY_STAR_TENTHS = 20;

// A review in a dropped issue is accounted for, and a wish is no complaint.
function isInNoIssue(review, issueOf) {
  const { firstStatement, statementCount, starTenths } = columns;
  if (!statementCount[review]) {
    return facts.stars === "given" && starTenths[review] > 0 && starTenths[review] <= UNHAPPY_STAR_TENTHS;
  }
  let complains = false;
  for (let statement = firstStatement[review]; statement < firstStatement[review + 1]; statement++) {
    if (issueOf[statement] !== NO_ISSUE) return false;
    complains ||= kindOf(statement) !== "request";
  }
  return complains;
}

const surveyOf = remembering(3, (filter, edits) => {
  const [book, reviews] = [corrected(edits), reviewsPassing(filter)];
  const products = allowedValues(facets().product, reviews, filter);
  const strata = strataOf(products);
  const calendar = calendarOf(reviews);
  const scope = { filter, book, reviews, total: reviews.length, products, strata, calendar };
  const gapOf = once(() => starGaps(reviews, strata));
  const kinds = once(() => membersOf(kindGrouping(), reviews));
  // An issue that the user named is listed even with no review, until a filter is set.
  const isListed = (issue) => !issue.isGone && (issue.count > 0 || !isFiltered(filter));
  const weighed = once(() => weigh(book.issues, membersOf(issueGrouping(book), reviews), gapOf()));
  const issues = once(() => weighed().filter(isListed).sort(issueOrder));
  return {
    ...scope,
    issue: (place) => weighed()[place],
    issuesOfKind: (kind) => issues().filter((issue) => issue.kind === kind),
    reviewsOfKind: (kind) => kinds()[facts.kinds.indexOf(kind)],
    inNoIssue: once(() => reviews.filter((review) => isInNoIssue(review, book.issueOf))),
    complaints: once(() => weigh(facts.topics, membersOf(topicGrouping(false), reviews), gapOf())),
    praise: once(() => membersOf(topicGrouping(true), reviews)),
    axis: once(() => calendar && chartAxis(calendar)),
    issueTrends: once(() => findAlerts(scope, issueGrouping(book))),
    topicTrends: once(() => findAlerts(scope, topicGrouping(false))),
    jumps: once(() => findJumps(scope, issueGrouping(book))),
  };
});

// The previous findings' reviews are not in the page, so no filter or merge can be applied to them.
const changesApply = (survey) =>
  Boolean(facts.changes?.comparable) && !isFiltered(survey.filter) && state.edits.every(([what]) => what !== "merge");

function changesOf(survey) {
  if (!changesApply(survey)) return [];
  const isTold = ({ status, reviews }) => status !== "same" && Math.max(...reviews) >= facts.rules.fewestToTell;
  const changes = facts.changes.issues
    .filter(isTold)
    .map((change) => ({ ...change, now: survey.book.find(change.id) }));
  return changes.filter((change) => change.now || change.status === "gone");
}
