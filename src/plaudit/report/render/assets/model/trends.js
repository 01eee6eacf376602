// Which groups are rising or falling, as in analysis/trends.py.

// Tests each group that has enough complaints, between two lists of reviews and within products.
function compareWithin(groups, strata, sides) {
  const { fewestReviews, fewestComplaints, leastOddsRatio, leastPlainOddsRatio } = facts.rules;
  const totals = sides.map((side) => side.length);
  if (Math.min(...totals) < fewestReviews) return [];
  const [before, after] = sides.map((side) => tallyOf(groups, side, strata));
  const tested = [];
  for (let place = 0; place < groups.count; place++)
    if (before.totals[place] + after.totals[place] >= fewestComplaints) tested.push(place);
  return tested.map((place) => {
    const counts = [before.totals[place], after.totals[place]];
    const { oddsRatio, pIfUnder } = testCounts(before.row(place), before.sizes, after.row(place), after.sizes);
    const shares = counts.map((count, side) => count / totals[side]);
    const [isRising, low, high] = [shares[1] > shares[0], Math.min(...shares), Math.max(...shares)];
    const movesWithin = isRising ? oddsRatio >= leastOddsRatio : oddsRatio <= 1 / leastOddsRatio;
    const isLarge = movesWithin && high * (1 - low) >= leastPlainOddsRatio * low * (1 - high);
    return { place, counts, totals, shares, isRising, isLarge, pIfUnder };
  });
}

// Where several windows show a change, the first is reported.
function windowsOf(calendar) {
  const { monthly, weekly, shortExportDays, busyWeek } = facts.rules;
  if (!hasDays()) return monthly;
  if (calendar.last - calendar.first < shortExportDays) return [...weekly, ...monthly];
  return calendar.during(calendar.dated, "week", 0).length >= busyWeek ? [...monthly, ...weekly] : monthly;
}

function shiftsIn({ product, reviews, strata }, groups, calendar, windows) {
  return windows.flatMap(({ unit, latest, earlier, weight }) => {
    const to = calendar.numberOf(unit, calendar.last);
    const sides = [
      [to - latest - earlier + 1, to - latest],
      [to - latest + 1, to],
    ];
    const tests = compareWithin(
      groups,
      strata,
      sides.map((side) => calendar.during(reviews, unit, ...side)),
    );
    const spans = () => sides.map((side) => calendar.span(unit, ...side));
    const axis = () => axisOf(calendar, reviews, unit, sides[0][0], to);
    return tests.map((test) => Object.assign(test, { product, reviews, weight, latest, spans, axis }));
  });
}

// The large changes that stay clear when each p-value is multiplied by `correctionOf` its test.
function clearAmong(tests, correctionOf) {
  const { falseAlarmRate } = facts.rules;
  const large = tests.filter((test) => test.isLarge);
  for (const test of large) test.p = correctionOf(test) * test.pIfUnder(falseAlarmRate / correctionOf(test));
  return large.filter((test) => test.p <= falseAlarmRate);
}

// Tests every group, overall and in each product, with a weighted Bonferroni correction over them all.
function findAlerts({ reviews, products, strata, calendar }, groups) {
  if (!calendar) return { alerts: [], tests: 0, tested: new Set() };
  const large = products.filter(
    (product) => products.length > 1 && product.reviews.length >= 2 * facts.rules.fewestReviews,
  );
  const scopes = [
    { product: null, reviews, strata },
    ...large.map((product) => ({ product: product.name, reviews: product.reviews, strata: ONE_STRATUM })),
  ];
  const windows = windowsOf(calendar);
  const shifts = scopes.flatMap((scope) => shiftsIn(scope, groups, calendar, windows));
  const weights = sumOf(shifts, (shift) => shift.weight);
  const clear = clearAmong(shifts, (shift) => weights / shift.weight);
  const alerts = firstOfEach(clear, (shift) => `${shift.place} ${shift.product}`);
  alerts.sort((one, other) => other.isRising - one.isRising || one.p - other.p || !one.product - !other.product);
  return { alerts, tests: shifts.length, tested: new Set(shifts.map((shift) => shift.place)) };
}
