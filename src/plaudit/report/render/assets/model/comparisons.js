// Which issues differ between two sides, and in which version each jumped, as in analysis/comparisons.py.

// Clear differences come first, and then the largest.
function findDifferences(book, sides) {
  const { fewestToTest, falseAlarmRate } = facts.rules;
  const tallies = sides.map((side) => tallyOf(issueGrouping(book), side, ONE_STRATUM));
  const totals = sides.map((side) => side.length);
  const pairs = book.live().map((issue) => ({ issue, counts: tallies.map((side) => side.totals[issue.place]) }));
  const isTested = ({ counts }) => counts[0] + counts[1] >= fewestToTest;
  const tests = pairs.filter(isTested).length;
  const differences = pairs.map((pair) => {
    const { counts } = pair;
    const shares = counts.map((count, side) => count / totals[side]);
    const limit = falseAlarmRate / tests;
    const isClear =
      isTested(pair) && testCounts([counts[0]], [totals[0]], [counts[1]], [totals[1]]).pIfUnder(limit) <= limit;
    return { ...pair, shares, difference: shares[1] - shares[0], isClear };
  });
  const present = differences.filter(({ counts }) => counts[0] + counts[1] > 0);
  return ranked(present, ({ isClear, difference }) => 2 * isClear + Math.abs(difference));
}

function findJumps({ reviews, strata }, groups) {
  const { fewestReviews, earlierVersions } = facts.rules;
  const { names } = facets().version;
  const parts = splitBy(facets().version, reviews);
  const large = range(names.length).filter((version) => parts[version].length >= fewestReviews);
  const tests = large.flatMap((version, place) => {
    const oldest = place > earlierVersions ? large[place - earlierVersions] : 0;
    const found = compareWithin(groups, strata, [[].concat(...parts.slice(oldest, version)), parts[version]]);
    const earlier = names.slice(oldest, version).filter((_, step) => parts[oldest + step].length);
    return found.map((test) => ({ ...test, version: names[version], earlier }));
  });
  const clear = clearAmong(tests, () => tests.length).filter((test) => test.isRising);
  return firstOfEach(
    ranked(clear, (test) => -test.p),
    (test) => test.place,
  );
}
