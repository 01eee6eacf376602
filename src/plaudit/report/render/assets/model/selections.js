// What a count opens. A selection has a title, its `members`, the same `reviews` in the order in which to read them,
// and the spans to mark in each.

function newestFirst(reviews) {
  const newest = Array.from(reviews).reverse();
  return wordless() ? [...newest.filter(hasWords), ...newest.filter((review) => !hasWords(review))] : newest;
}

const allStatementSpans = (review) => statementsOf(review).map(statementSpan);
const KIND_TITLES = { problem: "Reviews that report a problem", safety: "Safety reports", request: "Requests" };

function byStatements(title, reviews, isWanted) {
  const wanted = (review) => statementsOf(review).filter(isWanted);
  const ordered = repeatsLast(rankedStatements(reviews, isWanted), wordingOf);
  const clearest = ordered.map((statement) => columns.statementReview[statement]);
  return { title, members: reviews, reviews: clearest, wanted, spansOf: (review) => wanted(review).map(statementSpan) };
}

function byOpinions(title, reviews, topic, isPraise) {
  const spansOf = (review) => opinionsOn(review, topic, isPraise).flatMap(opinionSpans);
  return {
    title,
    members: reviews,
    reviews: repeatsLast(rankedByTone(reviews, isPraise), foldedText),
    spansOf,
    isCharted: true,
  };
}

const asWritten = (title, reviews, note) => ({
  title,
  note,
  members: reviews,
  reviews: repeatsLast(newestFirst(reviews), foldedText),
  spansOf: allStatementSpans,
});

const topicPlace = (name) => facts.topics.findIndex((topic) => topic.name === name);

const SELECTIONS = {
  all: ({ reviews }) => ({
    title: "Reviews",
    members: reviews,
    reviews: newestFirst(reviews),
    spansOf: allStatementSpans,
  }),
  issue(survey, id) {
    const found = survey.book.find(id);
    if (!found) return null;
    const issue = survey.issue(found.place);
    const isWanted = (statement) => survey.book.issueOf[statement] === issue.place;
    return { ...byStatements(issue.name, issue.reviews, isWanted), issue, note: issue.description, isCharted: true };
  },
  kind: (survey, kind) =>
    facts.kinds.includes(kind) &&
    byStatements(KIND_TITLES[kind], survey.reviewsOfKind(kind), (statement) => kindOf(statement) === kind),
  complaints(survey, name) {
    const topic = survey.complaints()[topicPlace(name)];
    return topic && byOpinions(`Complaints about ${name}`, topic.reviews, topic.place, false);
  },
  praise(survey, name) {
    const reviews = survey.praise()[topicPlace(name)];
    return reviews && byOpinions(`Praise for ${name}`, reviews, topicPlace(name), true);
  },
  unplaced: (survey) =>
    asWritten(
      "Complaining reviews in no issue",
      survey.inNoIssue(),
      "Each reports something that fits no issue, or gives one or two stars without saying what is wrong.",
    ),
  word(survey, word) {
    const reviews = starWordUses().get(word)?.filter(among(survey.reviews));
    const spansOf = (review) => matchSpans(review, [fold(word)]);
    return reviews && { ...asWritten(`Reviews that say “${word}”`, reviews), spansOf };
  },
};

// `open` is a kind of selection, then perhaps a colon and which one. Gives nothing where the report has no such thing.
function selectionOf(survey, open) {
  const [what, ...which] = open.split(":");
  return Object.hasOwn(SELECTIONS, what) && SELECTIONS[what](survey, which.join(":"));
}
