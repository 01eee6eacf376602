// What to fix first, as in analysis/ranking.py.
const WIDEST_GAP = 4;

// Gives a function that says how many stars fewer some of `reviews` give than the same products' others.
function starGaps(reviews, stratumOf) {
  const { starTenths } = columns;
  const isRated = (review) => starTenths[review] > 0;
  const rated = reviews.filter(isRated);
  const [sizes, sums] = range(2).map(() => new Float64Array(facets().product.names.length + 1));
  for (const review of rated) {
    sizes[stratumOf(review)]++;
    sums[stratumOf(review)] += starTenths[review] / 10;
  }
  const residual = (review) => starTenths[review] / 10 - sums[stratumOf(review)] / sizes[stratumOf(review)];
  const squares = sumOf(rated, (review) => residual(review) ** 2);
  const freedom = rated.length - sizes.filter(Boolean).length - 1;
  return (members) => {
    const chosen = members.filter(isRated);
    const weight = sumOf([...countBy(stratumOf, chosen)], ([stratum, count]) => count * (1 - count / sizes[stratum]));
    if (weight <= 0 || freedom < 1) return null;
    const gap = -sumOf(chosen, residual) / weight;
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
