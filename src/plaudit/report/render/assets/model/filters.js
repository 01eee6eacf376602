// A filter has `q`, `since` and `until`, and a list of alternatives for each facet. What it lacks passes.
const isFiltered = (filter) => Object.keys(filter).length > 0;

function without(filter, key) {
  const { [key]: dropped, ...rest } = filter;
  return rest;
}

// Dates narrow the filter's own. A facet's values take the place of the filter's.
function narrowed(filter, by) {
  const both = { ...filter, ...by };
  if ("since" in filter && "since" in by) both.since = Math.max(filter.since, by.since);
  if ("until" in filter && "until" in by) both.until = Math.min(filter.until, by.until);
  return both;
}

const reviewsPassing = remembering(6, (filter) => {
  let reviews = everyReview();
  for (const { key, names, sets, column } of Object.values(facets())) {
    if (!filter[key]) continue;
    const wanted = new Set(filter[key]);
    const passes = sets.map((set) => set.some((value) => wanted.has(names[value])));
    reviews = reviews.filter((review) => passes[column[review]]);
  }
  if ("since" in filter || "until" in filter)
    reviews = between(reviews, filter.since ?? UNDATED + 1, filter.until ?? Infinity);
  const matches = filter.q && searchMatches(filter.q);
  return matches ? reviews.filter((review) => matches[review]) : reviews;
});

function datesName({ since, until }) {
  if (since != null && until != null) return spanName({ since, until });
  return since != null ? `from ${dayName(since)}` : until != null ? `up to ${dayName(until)}` : null;
}

function filterPhrases(filter) {
  const chosen = Object.values(facets()).filter(({ key }) => filter[key]);
  const values = chosen.map(({ key, label, labelOf }) => `${label}: ${filter[key].map(labelOf).join(" or ")}`);
  return [filter.q && `Search: ${filter.q}`, ...values, datesName(filter)].filter(Boolean);
}
