// Case and accents are ignored. Folding keeps a text's length, so a match's offsets fit the text as shown.
const fold = (text) =>
  text
    .replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/[‘’]/g, "'")
    .toLowerCase();

const foldedVocabulary = once(() => vocabulary.map(fold));
const foldedTexts = once(() => Array(columns.day.length).fill(null));
const foldedText = (review) => (foldedTexts()[review] ??= spell(review, foldedVocabulary()));

// Folds a few reviews at a time once the page is drawn, so that the first search need not wait.
function prepareSearch(from = 0) {
  const until = Math.min(from + 500, columns.day.length);
  for (let review = from; review < until; review++) foldedText(review);
  if (until < columns.day.length) setTimeout(prepareSearch, 0, until);
}

// Each word, or phrase in quotation marks, is a term that a review must have.
const searchTerms = (query) =>
  Array.from(fold(query).matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g), (found) => oneLine(found[1] ?? found[0])).filter(
    Boolean,
  );

const SPACED_LETTER = /[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\d]/u;
const UNSPACED_LETTER = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

// A term starts a word, so that "app" finds "apps" and not "happy". Scripts without spaces match anywhere.
function findTerm(text, term, from = 0) {
  let place = text.indexOf(term, from);
  while (place > 0 && SPACED_LETTER.test(text[place - 1]) && SPACED_LETTER.test(term[0])) {
    place = text.indexOf(term, place + 1);
  }
  return place;
}

const searchMatches = remembering(4, (query) => {
  const terms = searchTerms(query);
  const matches = new Uint8Array(columns.day.length).fill(1);
  for (const term of terms) {
    for (let review = 0; review < matches.length; review++) matches[review] &&= findTerm(foldedText(review), term) >= 0;
  }
  return matches;
});

function matchSpans(review, terms) {
  const spans = [];
  for (const term of terms) {
    const text = foldedText(review);
    for (let start = findTerm(text, term); start >= 0; start = findTerm(text, term, start + term.length)) {
      spans.push({ start, end: start + term.length, look: "match" });
    }
  }
  return spans;
}
