const range = (length, from = 0) => Array.from({ length }, (_, place) => from + place);
const emptyLists = (length) => range(length).map(() => []);
const sumOf = (items, measure) => items.reduce((sum, item) => sum + measure(item), 0);
const byText = (first, second) => (first < second ? -1 : first > second ? 1 : 0);

// Highest first. Equals keep their order.
function ranked(items, score) {
  const scores = items.map((item) => Number(score(item)));
  return items
    .map((_, place) => place)
    .sort((one, other) => scores[other] - scores[one])
    .map((place) => items[place]);
}

function firstOfEach(items, keyOf) {
  const seen = new Set();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

function once(compute) {
  let result;
  return () => (result ??= [compute()])[0];
}

// Keeps the results for the latest few arguments, which are compared as JSON.
function remembering(most, compute) {
  const results = new Map();
  return (...given) => {
    const key = JSON.stringify(given);
    const result = results.get(key) ?? compute(...given);
    results.delete(key);
    results.set(key, result);
    if (results.size > most) results.delete(results.keys().next().value);
    return result;
  };
}
