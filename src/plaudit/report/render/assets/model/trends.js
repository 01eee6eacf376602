// Which groups are rising or falling, as in analysis/trends.py.

// Tests each group that has enough complaints, between two lists of reviews and within products.
function compareWithin(groups, stratumOf, sides) {
  const { fewestReviews, fewestComplaints, leastOddsRatio, leastPlainOddsRatio } = facts.rules;
  const totals = sides.map((side) => side.length);
  if (Math.min(...totals) < fewestReviews) return [];
  const sizes = sides.map((side) => countBy(stratumOf, side));
  const members = sides.map((side) => membersOf(groups, side));
  return range(groups.count).flatMap((place) => {
    const counts = members.map((side) => side[place].length);
    if (counts[0] + counts[1] < fewestComplaints) return [];
    const found = members.map((side) => countBy(stratumOf, side[place]));
    const tableOf = (stratum) => [found[0], sizes[0], found[1], sizes[1]].map((counted) => counted.get(stratum) ?? 0);
    const { oddsRatio, p } = testTables(union([...found[0].keys()], [...found[1].keys()]).map(tableOf));
    const shares = counts.map((count, side) => count / totals[side]);
    const [isRising, low, high] = [shares[1] > shares[0], Math.min(...shares), Math.max(...shares)];
    const movesWithin = isRising ? oddsRatio >= leastOddsRatio : oddsRatio <= 1 / leastOddsRatio;
    const isLarge = movesWithin && high * (1 - low) >= leastPlainOddsRatio * low * (1 - high);
    return { place, counts, totals, shares, isRising, isLarge, p };
  });
}

// Where several windows show a change, the first is reported.
function windowsOf(calendar) {
  const { monthly, weekly, shortExportDays, busyWeek } = facts.rules;
  if (!hasDays()) return monthly;
  if (calendar.last - calendar.first < shortExportDays) return [...weekly, ...monthly];
  return calendar.split(calendar.dated, "week", 0, 0)[0].length >= busyWeek ? [...monthly, ...weekly] : monthly;
}

function shiftsIn({ product, reviews, stratumOf }, groups, calendar, windows) {
  return windows.flatMap(({ unit, latest, earlier, weight }) => {
    const to = calendar.numberOf(unit, calendar.last);
    const [turn, from] = [to - latest + 1, to - latest + 1 - earlier];
    const parts = calendar.split(reviews, unit, from, to);
    const tests = compareWithin(groups, stratumOf, [parts.slice(0, earlier), parts.slice(earlier)].map(concatenated));
    const spans = () => [calendar.span(unit, from, turn - 1), calendar.span(unit, turn, to)];
    const axis = () => axisOf(calendar, reviews, unit, from, to);
    return tests.map((test) => ({ ...test, product, reviews, weight, latest, spans, axis }));
  });
}

const concatenated = (lists) => [].concat(...lists);

// Tests every group, overall and in each product, with a weighted Bonferroni correction over them all.
function findAlerts({ filter, reviews, stratumOf, calendar }, groups) {
  if (!calendar) return { alerts: [], tests: 0, tested: new Set() };
  const { falseAlarmRate, fewestReviews } = facts.rules;
  const products = allowedValues(facets().product, reviews, filter);
  const large = products.length > 1 ? products.filter((product) => product.reviews.length >= 2 * fewestReviews) : [];
  const scopes = [
    { product: null, reviews, stratumOf },
    ...large.map((product) => ({ product: product.name, reviews: product.reviews, stratumOf: () => 0 })),
  ];
  const windows = windowsOf(calendar);
  const shifts = scopes.flatMap((scope) => shiftsIn(scope, groups, calendar, windows));
  const weights = sumOf(shifts, (shift) => shift.weight);
  for (const shift of shifts) shift.p *= weights / shift.weight;
  const clear = shifts.filter((shift) => shift.p <= falseAlarmRate && shift.isLarge);
  const alerts = firstOfEach(clear, (shift) => `${shift.place} ${shift.product}`);
  alerts.sort((one, other) => other.isRising - one.isRising || one.p - other.p || !one.product - !other.product);
  return { alerts, tests: shifts.length, tested: new Set(shifts.map((shift) => shift.place)) };
}
