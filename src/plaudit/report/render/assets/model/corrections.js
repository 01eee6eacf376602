// The issues as the reader has corrected them, and the topics file that makes those corrections last.
// An edit is [what, the issue's id, its argument]. `issueOf` gives each statement's place in `issues`.
const NO_ISSUE = -1;
const DROPPED = -2;

const isSameName = (first, second) => first.toLowerCase() === second.toLowerCase();
const union = (...lists) => [...new Set(lists.flatMap((list) => list ?? []))];

function moveStatements(book, from, to, isMoved = () => true) {
  book.issueOf.forEach((issue, statement) => {
    if (issue === from.place && isMoved(statement)) book.issueOf[statement] = to;
  });
}

const EDITS = {
  rename(book, issue, name) {
    const isTaken = book.live().some((other) => other !== issue && isSameName(other.name, name));
    if (name.trim() && !isTaken) issue.name = issue.entry.name = name;
  },
  merge(book, issue, id) {
    const into = book.find(id);
    if (!into || into === issue) return;
    moveStatements(book, issue, into.place);
    const [kept, gone] = [into.entry, issue.entry];
    // An issue that was given by its name alone has no examples to hand over but that name.
    const examplesOf = ({ examples, name, description }) => (examples?.length ? examples : [name, description]);
    kept.examples = union(examplesOf(kept), examplesOf(gone)).filter(Boolean);
    kept.not_examples = union(kept.not_examples, gone.not_examples).filter((quote) => !kept.examples.includes(quote));
    book.file.issue = book.file.issue.filter((entry) => entry !== gone);
    issue.isGone = true;
  },
  drop(book, issue) {
    moveStatements(book, issue, DROPPED);
    issue.isGone = issue.entry.drop = true;
  },
  exclude(book, issue, quote) {
    const isQuote = (text) => fold(text) === fold(quote);
    moveStatements(book, issue, NO_ISSUE, (statement) => wordingOf(statement) === fold(quote));
    issue.entry.not_examples = union(issue.entry.not_examples, [quote]);
    issue.entry.examples = issue.entry.examples?.filter((example) => !isQuote(example));
  },
};

function wordingOf(statement) {
  const { start, end } = statementSpan(statement);
  return oneLine(foldedText(columns.statementReview[statement]).slice(start, end));
}

const corrected = remembering(2, (edits) => {
  const file = structuredClone(facts.topicsFile);
  const entryOf = (id) => file.issue.find((entry) => entry.id === id && !entry.drop);
  const issues = facts.issues.map((issue, place) => ({ ...issue, place, entry: entryOf(issue.id) }));
  const live = () => issues.filter((issue) => !issue.isGone);
  const find = (id) => live().find((issue) => issue.id === id);
  const book = { file, issues, issueOf: columns.statementIssue.slice(), live, find };
  for (const [what, id, argument = ""] of edits) {
    if (Object.hasOwn(EDITS, what) && find(id)) EDITS[what](book, find(id), argument);
  }
  return book;
});
