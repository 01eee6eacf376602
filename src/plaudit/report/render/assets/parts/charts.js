// Bars are shares of each period's reviews. A period with few reviews is faint, and does not set the scale.
function barsOf(axis, reviews) {
  const counts = axis.count(reviews);
  const bars = axis.periods.map((period, place) => ({
    ...period,
    count: counts[place],
    share: shareOf(counts[place], period.total),
    isThin: period.total < facts.rules.fewestInPeriod,
  }));
  const highest = (some) => Math.max(0, ...some.map((bar) => bar.share));
  const top = highest(bars.filter((bar) => !bar.isThin)) || highest(bars) || 1;
  return bars.map((bar) => ({ ...bar, top, height: Math.min(1, bar.share / top) }));
}

// `latestSince` is the day from which bars are stressed, where an alert says that they changed.
function sparkline(axis, reviews, latestSince = Infinity) {
  const bars = barsOf(axis, reviews);
  const step = 120 / bars.length;
  const shapes = bars.map(({ height, isThin, until }, place) => {
    const size = { x: place * step, width: step * 0.75, y: 29 - 28 * height, height: 28 * height + 1 };
    return svg("rect", { ...size, class: `${until >= latestSince ? "latest" : ""} ${isThin ? "thin" : ""}` });
  });
  return svg(
    "svg",
    { class: "spark", viewBox: "0 0 120 30", preserveAspectRatio: "none", "aria-hidden": true },
    shapes,
  );
}

// A chart is one stop for the Tab key, and the arrow keys move along it.
function moveAlongBars(event) {
  const links = [...event.currentTarget.querySelectorAll("a")];
  const next = links[links.indexOf(event.target) + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

function barChart(axis, reviews, { open, within = {}, latest = 0 }) {
  const bars = barsOf(axis, reviews);
  const lastFilled = bars.findLastIndex((bar) => bar.count);
  const drawn = bars.map(({ since, until, count, total, share, height, isThin }, place) => {
    const label = `${spanName({ since, until })}: ${percent(share)}, ${outOf(count, total)}`;
    const look = `bar ${place >= bars.length - latest ? "latest" : ""} ${isThin ? "thin" : ""}`;
    const attributes = { class: look, title: label, "--height": height };
    const shape = html("span", { "data-count": count });
    if (!count) return html("span", attributes, shape);
    const focusable = { "aria-label": label, tabindex: place === lastFilled ? 0 : -1 };
    return readLink(shape, open, { ...within, since, until }, { ...attributes, ...focusable });
  });
  const ticks = union([0, bars.length % 2 ? bars.length >> 1 : 0, bars.length - 1]);
  return html(
    "div",
    { class: "chart", role: "group", "aria-label": `Share of reviews by ${axis.unit}`, keydown: moveAlongBars },
    box("scale", small(percent(bars[0].top)), small("0%")),
    box(latest ? `bars counted ${bars.length > 18 ? "crowded" : ""}` : "bars", drawn),
    box(
      "ticks",
      ticks.map((place) => small(periodLabel(bars[place], axis.unit))),
    ),
  );
}

function chartNote(axis, reviews) {
  const missing = reviews.length - sumOf(axis.count(reviews), (count) => count);
  const isAnyThin = axis.periods.some((period) => period.total < facts.rules.fewestInPeriod);
  return small(
    `Share of each ${axis.unit}’s reviews.`,
    isAnyThin && ` Faint bars rest on under ${facts.rules.fewestInPeriod} reviews.`,
    missing > 0 && ` Not charted: ${counted(missing, "review")} with an earlier, stray or missing date.`,
  );
}

const meter = (share, look = "") => html("span", { class: `meter ${look}`, "--share": Math.min(1, share) });
