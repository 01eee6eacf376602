// What to fix first, as in analysis/ranking.py.
const WIDEST_GAP = 4;
const ROUNDING = 1e-6;

// Gives a function that says how many stars fewer some of `reviews` give than the same products' others.
function starGaps(reviews, { width, stratum }) {
  const { starTenths } = columns;
  const [sizes, sums, counts] = range(3).map(() => new Float64Array(width));
  let [rated, squares] = [0, 0];
  for (const review of reviews) {
    if (!starTenths[review]) continue;
    rated++;
    sizes[stratum[review]]++;
    sums[stratum[review]] += starTenths[review] / 10;
    squares += (starTenths[review] / 10) ** 2;
  }
  sizes.forEach((size, place) => (squares -= size && sums[place] ** 2 / size));
  const freedom = rated - sizes.filter(Boolean).length - 1;
  return (members) => {
    let [weight, shortfall] = [0, 0];
    for (const review of members) {
      if (!starTenths[review]) continue;
      const own = stratum[review];
      shortfall += sums[own] / sizes[own] - starTenths[review] / 10;
      // Summed over a product's members, this is count × (1 − count / size).
      weight += 1 - (2 * counts[own]++ + 1) / sizes[own];
    }
    for (const review of members) counts[stratum[review]] = 0;
    if (weight < ROUNDING || freedom < 1) return null;
    const gap = shortfall / weight;
    const margin = Z_95 * Math.sqrt(Math.max(0, squares - gap ** 2 * weight) / freedom / weight);
    return { gap, low: Math.max(gap - margin, -WIDEST_GAP), high: Math.min(gap + margin, WIDEST_GAP) };
  };
}

// Each group with its reviews and star gap. A small group's `steadiedGap` is drawn toward that of all complaints.
function weigh(groups, members, gapOf) {
  const isMember = new Uint8Array(columns.day.length);
  for (const reviews of members) for (const review of reviews) isMember[review] = 1;
  const usual = gapOf(everyReview().filter((review) => isMember[review]))?.gap ?? 1;
  const prior = facts.rules.priorReviews;
  return groups.map((group, place) => {
    const [reviews, count] = [members[place], members[place].length];
    const cost = gapOf(reviews);
    const steadiedGap = cost ? (count * cost.gap + prior * usual) / (count + prior) : usual;
    return { ...group, place, reviews, count, cost, steadiedGap };
  });
}

const byPriority = (priority) => (first, second) =>
  Math.round(1e6 * (priority(second) - priority(first))) || byText(first.name, second.name);
const issueOrder = byPriority(({ count, steadiedGap }) => count * (1 + Math.max(steadiedGap, 0)));
const topicOrder = byPriority(({ count, steadiedGap }) => count * Math.max(steadiedGap, facts.rules.leastGap));
