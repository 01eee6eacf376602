// The tests of analysis/statistics.py, so that they can be run on whatever the filters leave.
const Z_95 = 1.959964;
const LARGEST_EXACT_VARIANCE = 400;
// Nothing nearer than this is ever clear, so the exact tail's cost is spared.
const LEAST_EXACT_DEVIATION = 1.4;

function wilson(count, total) {
  const margin = Z_95 * Math.sqrt((count * (total - count)) / total + Z_95 ** 2 / 4);
  return [-margin, margin].map((side) => Math.max(0, (count + Z_95 ** 2 / 2 + side) / (total + Z_95 ** 2)));
}

// Abramowitz and Stegun, 26.2.17.
function normalTail(deviation) {
  const t = 1 / (1 + 0.2316419 * deviation);
  const series = [1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.31938153].reduce(
    (sum, b) => (sum + b) * t,
    0,
  );
  return (series * Math.exp(-(deviation ** 2) / 2)) / Math.sqrt(2 * Math.PI);
}

// The chance that 0, 1, 2, ... of the complaints fall on the second side.
function hypergeometric(complaints, firstTotal, secondTotal) {
  const logWays = new Float64Array(Math.min(complaints, secondTotal) + 1).fill(-Infinity);
  const least = Math.max(0, complaints - firstTotal);
  logWays[least] = 0;
  for (let k = least; k + 1 < logWays.length; k++) {
    const step = ((complaints - k) * (secondTotal - k)) / ((k + 1) * (firstTotal - complaints + k + 1));
    logWays[k + 1] = logWays[k] + Math.log(step);
  }
  const most = logWays.reduce((first, second) => Math.max(first, second));
  const ways = logWays.map((log) => Math.exp(log - most));
  const all = sumOf(ways, (way) => way);
  return ways.map((way) => way / all);
}

function convolve(first, second) {
  const sums = new Float64Array(first.length + second.length - 1);
  for (let i = 0; i < first.length; i++) for (let j = 0; j < second.length; j++) sums[i + j] += first[i] * second[j];
  return sums;
}

// Fisher's exact test, summed over products. Each table is [first, firstTotal, second, secondTotal].
function testTables(everyTable) {
  const tables = everyTable.filter(([a, m, b, n]) => m > 0 && n > 0 && a + b > 0);
  const excess = sumOf(tables, ([a, m, b, n]) => b - ((a + b) * n) / (m + n));
  const variance = sumOf(tables, ([a, m, b, n]) => ((a + b) * (m + n - a - b) * m * n) / (m + n) ** 2 / (m + n - 1));
  if (variance === 0) return { oddsRatio: 1, p: 1 };
  const rise = sumOf(tables, ([a, m, b, n]) => (b * (m - a)) / (m + n));
  const fall = sumOf(tables, ([a, m, b, n]) => (a * (n - b)) / (m + n));
  const deviation = Math.max(0, Math.abs(excess) - 0.5) / Math.sqrt(variance);
  let tail = normalTail(deviation);
  if (variance <= LARGEST_EXACT_VARIANCE && deviation >= LEAST_EXACT_DEVIATION) {
    const chances = tables.map(([a, m, b, n]) => hypergeometric(a + b, m, n)).reduce(convolve);
    const seen = sumOf(tables, ([, , b]) => b);
    tail = sumOf(excess > 0 ? chances.subarray(seen) : chances.subarray(0, seen + 1), (chance) => chance);
  }
  return { oddsRatio: rise / fall, p: Math.min(1, 2 * tail) };
}
