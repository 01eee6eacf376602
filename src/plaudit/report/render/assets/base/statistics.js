// The tests of analysis/statistics.py, so that they can be run on whatever the filters leave.
const Z_95 = 1.959964;
const LARGEST_EXACT_VARIANCE = 400;
// The normal approximation never gives less than this part of the exact deviation.
const LEAST_SHARE_OF_DEVIATION = 0.7;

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

// Fisher's exact test, summed over products. Each argument has a count for each product.
// `pIfUnder(limit)` gives the p-value, or 1 where it cannot be under the limit: the exact tail is costly.
function testCounts(first, firstTotal, second, secondTotal) {
  const isComparable = (product) =>
    firstTotal[product] > 0 && secondTotal[product] > 0 && first[product] + second[product] > 0;
  let [excess, variance, rise, fall] = [0, 0, 0, 0];
  for (let product = 0; product < first.length; product++) {
    if (!isComparable(product)) continue;
    const earlier = first[product],
      later = second[product],
      total = firstTotal[product] + secondTotal[product];
    const complaints = earlier + later;
    excess += later - (complaints * secondTotal[product]) / total;
    variance +=
      (complaints * (total - complaints) * firstTotal[product] * secondTotal[product]) / total ** 2 / (total - 1);
    rise += (later * (firstTotal[product] - earlier)) / total;
    fall += (earlier * (secondTotal[product] - later)) / total;
  }
  const deviation = variance && Math.max(0, Math.abs(excess) - 0.5) / Math.sqrt(variance);

  function exactTail() {
    const products = range(first.length).filter(isComparable);
    const chances = products
      .map((one) => hypergeometric(first[one] + second[one], firstTotal[one], secondTotal[one]))
      .reduce(convolve);
    const seen = sumOf(products, (one) => second[one]);
    return sumOf(excess > 0 ? chances.subarray(seen) : chances.subarray(0, seen + 1), (chance) => chance);
  }

  function pIfUnder(limit) {
    if (2 * normalTail(deviation / LEAST_SHARE_OF_DEVIATION) > limit) return 1;
    return Math.min(1, 2 * (variance > LARGEST_EXACT_VARIANCE ? normalTail(deviation) : exactTail()));
  }
  return { oddsRatio: variance ? rise / fall : 1, pIfUnder };
}
