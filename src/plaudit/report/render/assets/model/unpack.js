// What render/payload wrote. A review, a statement and an opinion are each a place in their columns.
let facts, vocabulary, columns;

function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

async function unpackNumbers(base64) {
  const planes = new Uint8Array(await inflate(base64).arrayBuffer());
  const numbers = new Int32Array(planes.length / 4);
  for (let plane = 0, from = 0; plane < 4; plane++) {
    for (let place = 0; place < numbers.length; place++) numbers[place] |= planes[from++] << (8 * plane);
  }
  return numbers;
}

// Where each review's entries start, and after them where the last one's end.
function startsOf(counts) {
  const starts = new Int32Array(counts.length + 1);
  counts.forEach((count, review) => (starts[review + 1] = starts[review] + count));
  return starts;
}

function ownersOf(starts) {
  const owners = new Int32Array(starts.at(-1));
  for (let review = 0; review + 1 < starts.length; review++) owners.fill(review, starts[review], starts[review + 1]);
  return owners;
}

async function unpack() {
  const { json, numbers } = JSON.parse(byId("payload").textContent);
  [facts, vocabulary] = await Promise.all([inflate(json.facts).json(), inflate(json.vocabulary).json()]);
  const named = Object.entries(numbers).map(async ([name, base64]) => [name, await unpackNumbers(base64)]);
  columns = Object.fromEntries(await Promise.all(named));
  columns.firstWord = startsOf(columns.wordCount);
  columns.firstStatement = startsOf(columns.statementCount);
  columns.firstOpinion = startsOf(columns.opinionCount);
  columns.statementReview = ownersOf(columns.firstStatement);
  columns.opinionReview = ownersOf(columns.firstOpinion);
}
