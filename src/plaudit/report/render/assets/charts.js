function shareBar(label, share, [low, high], longest) {
  const x = (value) => `${(100 * value) / longest}%`;
  const whisker = (from, to, y1, y2) => svg("line", { x1: x(from), x2: x(to), y1, y2 });
  return html(
    "div",
    { class: "bar" },
    html("span", {}, label),
    svg(
      "svg",
      { "aria-hidden": "true" },
      svg("rect", { width: x(share), height: "100%", rx: 2 }),
      whisker(low, high, "50%", "50%"),
      [low, high].map((end) => whisker(end, end, "28%", "72%")),
    ),
    small(`${percent(low)} to ${percent(high)}`),
  );
}

const CHART = { width: 320, height: 140, left: 34, top: 8, bottom: 20 };
const AXIS_TOPS = [0.01, 0.02, 0.04, 0.06, 0.1, 0.16, 0.2, 0.3, 0.4, 0.6, 0.8, 1];

function trendPoints(topic, trend) {
  return trend.periods.map((period, index) => {
    const count = topic.series[index];
    const label = periodName(period.from, trend.unit) + (period.part ? " (part)" : "");
    const share = period.reviews ? count / period.reviews : 0;
    const text = `${label}: ${percent(share)}, ${number(count)} of ${counted(period.reviews, "review")}`;
    return { ...period, index, count, label, share, text, interval: period.enough && wilson(count, period.reviews) };
  });
}

// Periods with too few reviews break the line.
function unbrokenRuns(points) {
  const runs = [[]];
  for (const point of points) {
    if (point.enough) runs.at(-1).push(point);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 1);
}

// One tab stop for a chart; the arrow keys move between its points.
function moveWithArrows(nodes) {
  nodes.forEach((node, index) => {
    node.setAttribute("tabindex", index === nodes.length - 1 ? 0 : -1);
    node.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") {
        event.preventDefault();
        node.dispatchEvent(new Event("click"));
      }
      const next = nodes[index + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
      if (next) {
        event.preventDefault();
        node.setAttribute("tabindex", -1);
        next.setAttribute("tabindex", 0);
        next.focus();
      }
    });
  });
}

function trendChart(topic, trend, product, alert) {
  const { width, height, left, top, bottom } = CHART;
  const points = trendPoints(topic, trend);
  const shown = points.filter((point) => point.enough);
  const highest = Math.max(...shown.map((point) => point.interval[1]));
  const axisTop = AXIS_TOPS.find((value) => value >= highest) ?? 1;
  const step = (width - left) / points.length;
  const x = (point) => left + (point.index + 0.5) * step;
  const y = (share) => top + (height - top - bottom) * (1 - share / axisTop);
  const column = (point, attributes) =>
    svg("rect", { x: x(point) - step / 2, y: top, width: step, height: y(0) - top, ...attributes });
  const path = (run, value) => run.map((point) => `${x(point)},${y(value(point))}`).join(" ");

  const readout = html("small", { class: "readout", "aria-hidden": "true" }, shown.at(-1).text);
  const targets = shown.map((point) => {
    const read = () => (readout.textContent = point.text);
    const click = () => openQuotes({ product, topic: topic.name, period: point }, point.count);
    return svg(
      "g",
      { class: `point${point.part ? " part" : ""}`, role: "button", "aria-label": point.text, click, mouseenter: read, focus: read },
      column(point),
      svg("circle", { class: "dot", cx: x(point), cy: y(point.share), r: point.part ? 3.25 : 2 }),
    );
  });
  moveWithArrows(targets);

  const latest = alert ? points.filter((point) => point.to >= alert.after.from) : [];
  const middle = points.length >= 5 && points[Math.floor(points.length / 2)];
  const axisLabel = (point, at, anchor) =>
    svg("text", { x: at, y: height - 4, "text-anchor": anchor }, periodName(point.from, trend.unit));
  const chart = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `Complaints about ${topic.name} by ${trend.unit}` },
    latest.length > 0 && column(latest[0], { class: "window", width: step * latest.length }),
    [0, axisTop / 2, axisTop].map((share) => [
      svg("line", { class: "grid", x1: left, x2: width, y1: y(share), y2: y(share) }),
      svg("text", { x: left - 5, y: y(share) + 4, "text-anchor": "end" }, `${+(100 * share).toFixed(1)}%`),
    ]),
    unbrokenRuns(points).map((run) => [
      svg("polygon", {
        class: "band",
        points: `${path(run, (point) => point.interval[1])} ${path([...run].reverse(), (point) => point.interval[0])}`,
      }),
      svg("polyline", { class: "line", points: path(run, (point) => point.share) }),
    ]),
    axisLabel(points[0], left, "start"),
    middle && axisLabel(middle, x(middle), "middle"),
    axisLabel(points.at(-1), width, "end"),
    targets,
  );
  return html("figure", {}, html("figcaption", {}, topicName(topic.name), badge(alert)), chart, readout);
}

function badge(alert, where = "") {
  if (!alert) return null;
  const label = alert.direction === "rising" ? "▲ rising" : "▼ falling";
  return html("span", { class: `badge ${alert.direction}` }, label + where);
}
