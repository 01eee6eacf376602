// Oldest first, and undated before those. Filters and groups keep that order, so a span of days is a slice of any list.
const everyReview = once(() => {
  const { day } = columns;
  return Int32Array.from(day.keys()).sort((one, other) => day[one] - day[other] || other - one);
});

function between(reviews, since, until) {
  const firstFrom = (day) => {
    let [low, high] = [0, reviews.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (columns.day[reviews[middle]] < day) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return reviews.slice(firstFrom(since), firstFrom(until + 1));
}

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
  let [sum, rated] = [0, 0];
  for (const review of reviews) {
    sum += columns.starTenths[review];
    rated += columns.starTenths[review] > 0;
  }
  return rated ? sum / 10 / rated : null;
}
