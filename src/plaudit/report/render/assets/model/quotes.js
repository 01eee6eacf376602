// Which words stand for a group. A quote is a review and the spans to mark in it.
const CANDIDATES = 60;
const MOST_SHARED_WORDS = 0.4;
const IDEAL_QUOTE_LENGTH = [30, 120];

const statementQuote = (statement) => ({
  statement,
  review: columns.statementReview[statement],
  spans: [statementSpan(statement)],
});

// Near the issue's centre, and long enough to say more than the issue's name does.
function tellingness(statement) {
  const [length, [shortest, longest]] = [columns.statementLength[statement], IDEAL_QUOTE_LENGTH];
  const fit = Math.min(1, length / shortest, longest / length);
  return columns.statementCloseness[statement] + 30 * fit + 200 * hasWords(columns.statementReview[statement]);
}

// Each review's most telling statement among those wanted, the best first.
function rankedStatements(reviews, isWanted) {
  const best = Array.from(reviews, (review) => {
    let found = -1;
    for (let statement = columns.firstStatement[review]; statement < columns.firstStatement[review + 1]; statement++) {
      if (isWanted(statement) && (found < 0 || tellingness(statement) > tellingness(found))) found = statement;
    }
    return found;
  });
  return ranked(
    best.filter((statement) => statement >= 0),
    tellingness,
  );
}

const markedWords = ({ review, spans }) =>
  spans.flatMap(
    ({ start, end }) =>
      foldedText(review)
        .slice(start, end)
        .match(/[\p{L}\p{N}]+/gu) ?? [],
  );

function overlap(first, second) {
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared / (first.size + second.size - shared || 1);
}

// The first few candidates that share few words. If there are too few, any that are not the very same will do.
function distinctQuotes(candidates, count, quoteFrom) {
  const worded = candidates
    .slice(0, CANDIDATES)
    .map(quoteFrom)
    .filter((quote) => hasWords(quote.review));
  const chosen = [];
  for (const most of [MOST_SHARED_WORDS, 0.99]) {
    for (const quote of worded) {
      if (chosen.length === count) return chosen;
      quote.words ??= new Set(markedWords(quote));
      if (chosen.every((other) => other !== quote && overlap(other.words, quote.words) <= most)) chosen.push(quote);
    }
  }
  return chosen;
}

// Many reviews may use the very same words, so candidates are of different lengths before they are compared.
function statementQuotes(reviews, isWanted, count) {
  const keyOf = (statement) => columns.statementCloseness[statement] + 101 * columns.statementLength[statement];
  const terms = searchTerms(state.filter.q ?? "");
  const isSought = (statement) => terms.some((term) => wordingOf(statement).includes(term));
  const best = rankedStatements(reviews, isWanted);
  const statements = terms.length ? ranked(best.slice(0, 5 * CANDIDATES), isSought) : best;
  return distinctQuotes(union(firstOfEach(statements, keyOf), statements.slice(0, CANDIDATES)), count, statementQuote);
}

const issueQuotes = (survey, issue, count) =>
  statementQuotes(issue.reviews, (statement) => survey.book.issueOf[statement] === issue.place, count);

const opinionsOn = (review, topic, isPraise) =>
  opinionsOf(review).filter((one) => topicGrouping(isPraise).groupOf[one] === topic);

// Praise in a one-star review is more often sarcasm or a mistake, so the reviews whose stars agree come first.
function rankedByTone(reviews, isPraise) {
  const tone = (review) => (columns.starTenths[review] || 30) * (isPraise ? 1 : -1);
  const fit = (review) => Math.abs(Math.log((columns.wordCount[review] || 1e6) / 20));
  return ranked(reviews, (review) => tone(review) - fit(review));
}

function topicQuotes(reviews, topic, isPraise, count) {
  const agrees = (review) => !isPraise || !columns.starTenths[review] || columns.starTenths[review] >= 30;
  const quoteFrom = (review) => ({ review, spans: opinionsOn(review, topic, isPraise).flatMap(opinionSpans) });
  return distinctQuotes(rankedByTone(reviews.filter(agrees), isPraise), count, quoteFrom);
}

// Every wording's first use comes before any wording's second.
function repeatsLast(items, wordingFor) {
  const uses = new Map();
  return ranked(items, (item) => {
    const wording = wordingFor(item);
    uses.set(wording, (uses.get(wording) ?? 0) + 1);
    return wording ? -uses.get(wording) : -items.length;
  });
}
