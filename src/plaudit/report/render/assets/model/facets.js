// A facet is something to filter or compare by. `column` gives each review's place in `sets`, which list `names`.
const KIND_LABELS = { problem: "Reports a problem", safety: "Reports a safety risk", request: "Asks for something" };

const setsOfBits = (count) => range(2 ** count).map((bits) => range(count).filter((bit) => (bits >> bit) & 1));

function kindBits() {
  const bits = new Int32Array(columns.day.length);
  columns.statementReview.forEach((review, statement) => (bits[review] |= 1 << columns.statementKind[statement]));
  return bits;
}

const facets = once(() => {
  const listed = (key, label) => ({ label, column: columns[key], ...facts.facets[key] });
  const every = {
    stars: {
      label: facts.stars === "predicted" ? "Predicted stars" : "Stars",
      column: columns.starTenths.map((_, review) => wholeStars(review)),
      names: facts.stars ? ["1", "2", "3", "4", "5"] : [],
      sets: [[], [0], [1], [2], [3], [4]],
      labelOf: (name) => counted(Number(name), "star"),
    },
    product: listed("product", "Product"),
    version: listed("version", "Version"),
    country: listed("country", "Country"),
    language: listed("language", "Language"),
    file: listed("file", "File"),
    side: {
      label: facts.comparison?.column,
      column: columns.side,
      names: facts.comparison?.sides ?? [],
      sets: setsOfBits(2),
    },
    kind: {
      label: "Kind",
      column: kindBits(),
      names: facts.kinds,
      sets: setsOfBits(facts.kinds.length),
      labelOf: (name) => (facts.kinds.includes(name) ? KIND_LABELS[name] : name),
    },
  };
  return Object.fromEntries(Object.entries(every).map(([key, one]) => [key, { key, labelOf: String, ...one }]));
});

const hasChoice = (facet) => facet.names.length > 1;
const valuesOf = (facet, review) => facet.sets[facet.column[review]].map((value) => facet.names[value]);

// The compared column is offered by itself only where no other facet holds the same sides.
const sidesRepeatAFacet = once(() =>
  ["product", "version", "country"].some((key) => {
    const { column, names } = facets().side;
    const bitsOf = (review) => sumOf(valuesOf(facets()[key], review), (name) => names.indexOf(name) + 1);
    return column.every((bits, review) => bits === bitsOf(review));
  }),
);

// For each of the facet's values, those of `reviews` that have it.
function splitBy(facet, reviews) {
  const parts = emptyLists(facet.names.length);
  for (const review of reviews) for (const value of facet.sets[facet.column[review]]) parts[value].push(review);
  return parts;
}

// The values that some of `reviews` have: the newest version first, and otherwise the largest.
function valuesAmong(facet, reviews) {
  const values = splitBy(facet, reviews).map((part, place) => ({ name: facet.names[place], reviews: part }));
  const present = values.filter((value) => value.reviews.length);
  if (facet.key === "version") return present.reverse();
  return ["stars", "kind", "side"].includes(facet.key) ? present : ranked(present, (value) => value.reviews.length);
}

// A review under several products brings the others along, though the filter asked for one.
const allowedValues = (facet, reviews, filter) =>
  valuesAmong(facet, reviews).filter(({ name }) => filter[facet.key]?.includes(name) ?? true);
