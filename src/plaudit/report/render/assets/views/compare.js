// Any two products, versions, countries or files side by side. The filter on that same facet is set aside.
const comparableFacets = () =>
  ["side", "version", "product", "country", "language", "file"].map((key) => facets()[key]).filter(hasChoice);

const differenceCount = (count) =>
  count
    ? `${counted(count, "issue")} ${verbFor(count, "differ")} clearly.`
    : "No issue differs by more than chance would explain.";

// Without `wanted` names, the chosen or the largest values are compared, and of versions the newest with enough reviews.
function comparisonOf(survey, facet, wanted) {
  const values = valuesAmong(facet, reviewsPassing(without(survey.filter, facet.key)));
  const named = (name) => values.find((value) => value.name === name);
  const large = values.filter(
    (value) => value.reviews.length >= Math.max(facts.rules.fewestReviews, survey.total / 50),
  );
  const likely = union(survey.filter[facet.key]?.map(named), large, values).filter(Boolean).slice(0, 2);
  if (facet.key === "version") likely.sort((one, other) => values.indexOf(other) - values.indexOf(one));
  const first = named(wanted[0]) ?? likely.find((value) => value.name !== wanted[1]);
  const second = [named(wanted[1]), ...likely].find((value) => value && value !== first);
  if (!first || !second) return null;
  const sides = [first, second];
  return {
    values,
    sides,
    differences: findDifferences(
      survey.book,
      sides.map((side) => side.reviews),
    ),
  };
}

function sideChooser(facet, { values, sides }, place) {
  const [own, other] = [sides[place], sides[1 - place]];
  const choose = ({ target }) => {
    const names = [target.value, target.value === other.name ? own.name : other.name];
    go({ compare: facet.key, a: names[place], b: names[1 - place] });
  };
  const options = values.map(({ name, reviews }) => [name, `${name} (${number(reviews.length)})`]);
  const mean = meanStars(own.reviews);
  const about = [
    countLink(own.reviews.length, "all", { [facet.key]: [own.name] }, counted(own.reviews.length, "review")),
    mean != null && `${oneDecimal(mean)} ${starNoun()}s on average`,
  ];
  return box(
    `side side-${place}`,
    html("h3", {}, html("span", { class: "letter" }, "AB"[place]), isolated(own.name)),
    quiet(joined(about, " · ")),
    menu({ name: `side-${place}`, "aria-label": `Side ${"AB"[place]}`, change: choose }, options, own.name),
  );
}

function differenceTable(facet, { sides, differences }) {
  const top = Math.max(...differences.flatMap(({ shares }) => shares));
  const draw = ({ issue, counts, shares, difference, isClear }) => {
    const cell = (place) => {
      const link = countLink(counts[place], issueKey(issue), { [facet.key]: [sides[place].name] });
      return box(`metered side-${place}`, meter(shares[place] / top), percent(shares[place]), " ", small(link));
    };
    const verdict = [`${signed(100 * difference)} `, isClear && badge("Clear", "clear")];
    return tableRow(issueLink(issue), cell(0), cell(1), verdict);
  };
  return pagedTable(
    "differences",
    [
      "Issue",
      ...sides.map(({ name }, place) => ["AB"[place], html("bdi", { class: "roomy" }, `: ${shorten(name, 36)}`)]),
      "B − A, points",
    ],
    differences,
    draw,
    { first: 20, noun: "issue" },
  );
}

function compareView(survey) {
  const offered = comparableFacets();
  if (!offered.length)
    return card("Compare", quiet("The export has no two products, versions, countries or files to compare."));
  const facet = offered.find(({ key }) => key === state.compare) ?? offered[0];
  const comparison = comparisonOf(survey, facet, [state.a, state.b]);
  const choose = { name: "compare", change: ({ target }) => go({ compare: target.value, a: null, b: null }) };
  const options = offered.map(({ key, label }) => [key, key === "side" ? `${label}, as asked` : label]);
  const head = box(
    "card-head",
    html("h2", {}, "Which issues differ?"),
    html("label", {}, "Compare by ", menu(choose, options, facet.key)),
  );
  if (!comparison) return html("section", { class: "card" }, head, quiet("The filters leave no two to compare."));
  const clear = comparison.differences.filter((difference) => difference.isClear);
  return html(
    "section",
    { class: "card" },
    head,
    box(
      "sides",
      range(2).map((place) => sideChooser(facet, comparison, place)),
    ),
    paragraph(
      html("strong", {}, differenceCount(clear.length)),
      " ",
      small("A clear difference is too large for chance, allowing for the number of issues."),
    ),
    comparison.differences.length > 0 && differenceTable(facet, comparison),
  );
}
