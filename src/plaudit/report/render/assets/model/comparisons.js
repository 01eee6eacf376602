// Which issues differ between two sides, and in which version each jumped, as in analysis/comparisons.py.

// Clear differences come first, and then the largest.
function findDifferences(book, sides) {
  const { fewestToTest, falseAlarmRate } = facts.rules;
  const members = sides.map((side) => membersOf(issueGrouping(book), side));
  const totals = sides.map((side) => side.length);
  const pairs = book.live().map((issue) => ({ issue, counts: members.map((side) => side[issue.place].length) }));
  const isTested = ({ counts }) => counts[0] + counts[1] >= fewestToTest;
  const tests = pairs.filter(isTested).length;
  const differences = pairs.map((pair) => {
    const { counts } = pair;
    const shares = counts.map((count, side) => count / totals[side]);
    const p = isTested(pair) ? tests * testTables([[counts[0], totals[0], counts[1], totals[1]]]).p : 1;
    return { ...pair, shares, difference: shares[1] - shares[0], isClear: p <= falseAlarmRate };
  });
  const present = differences.filter(({ counts }) => counts[0] + counts[1] > 0);
  return ranked(present, ({ isClear, difference }) => 2 * isClear + Math.abs(difference));
}

function findJumps({ reviews, stratumOf }, groups) {
  const { fewestReviews, earlierVersions, falseAlarmRate } = facts.rules;
  const { names } = facets().version;
  const parts = splitBy(facets().version, reviews);
  const large = range(names.length).filter((version) => parts[version].length >= fewestReviews);
  const tests = large.flatMap((version, place) => {
    const oldest = place > earlierVersions ? large[place - earlierVersions] : 0;
    const found = compareWithin(groups, stratumOf, [concatenated(parts.slice(oldest, version)), parts[version]]);
    const earlier = names.slice(oldest, version).filter((_, step) => parts[oldest + step].length);
    return found.map((test) => ({ ...test, version: names[version], earlier }));
  });
  const clear = tests.filter((test) => test.p * tests.length <= falseAlarmRate && test.isRising && test.isLarge);
  return firstOfEach(
    ranked(clear, (test) => -test.p),
    (test) => test.place,
  );
}
