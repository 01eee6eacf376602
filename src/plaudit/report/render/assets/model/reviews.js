const everyReview = once(() => Int32Array.from(columns.day.keys()));
const hasWords = (review) => columns.wordCount[review] > 0;
const wordless = once(() => everyReview().filter((review) => !hasWords(review)).length);
const statementsOf = (review) => range(columns.statementCount[review], columns.firstStatement[review]);
const opinionsOf = (review) => range(columns.opinionCount[review], columns.firstOpinion[review]);
const kindOf = (statement) => facts.kinds[columns.statementKind[statement]];
const wholeStars = (review) => Math.round(columns.starTenths[review] / 10);
const starNoun = () => (facts.stars === "predicted" ? "predicted star" : "star");

function spell(review, spellings) {
  const { words, firstWord } = columns;
  const parts = [];
  for (let place = firstWord[review]; place < firstWord[review + 1]; place++) parts.push(spellings[words[place]]);
  return parts.join("");
}

// The title, a line break and the text. Every span counts in this.
const textOf = (review) => spell(review, vocabulary);

const spanOf = (name, place, look) => {
  const start = columns[`${name}Start`][place];
  return { start, end: start + columns[`${name}Length`][place], look };
};
const statementSpan = (statement) => spanOf("statement", statement, kindOf(statement));

function opinionSpans(opinion) {
  const look = columns.opinionIsPraise[opinion] ? "praise" : "problem";
  return ["term", "phrase"].map((name) => spanOf(name, opinion, look)).filter(({ start, end }) => start < end);
}

function quoteOf(statement) {
  const { start, end } = statementSpan(statement);
  return oneLine(textOf(columns.statementReview[statement]).slice(start, end));
}

// Where a spreadsheet shows the review.
function rowName(review) {
  const [file, sheet] = facts.places[columns.place[review]];
  const hasSheets = facts.places.some((place) => place[0] === file && place[1] !== sheet);
  const where = [facts.facets.file.names.length > 1 && file, hasSheets && sheet, `row ${columns.sheetRow[review]}`];
  return where.filter(Boolean).join(", ");
}

function meanStars(reviews) {
  const rated = reviews.filter((review) => columns.starTenths[review]);
  return rated.length ? sumOf(rated, (review) => columns.starTenths[review]) / 10 / rated.length : null;
}
