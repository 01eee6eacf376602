// Each section is drawn from a view: the findings for all products, or for the one numbered `view.product`.

const alertsOf = (view) => data.alerts.filter((alert) => view.product == null || alert.product === view.product);
const ownAlert = (view, topic) =>
  data.alerts.find((alert) => alert.product === view.product && alert.topic === topic.name);
// Below the top ten, a topic needs a few complaints to be worth a line.
const complained = (view) =>
  view.topics.slice(0, view.ranked ?? 50).filter((topic, place) => topic.complaints >= (place < 10 ? 1 : 3));
const inQuotes = (phrases) => phrases?.length > 0 && small(phrases.slice(0, 3).map((text) => `“${text}”`).join(", "));
const numberCell = (...children) => html("td", { class: "number" }, children);

function topicBadge(view, topic) {
  const own = ownAlert(view, topic);
  const rising = alertsOf(view).filter((alert) => alert.topic === topic.name && alert.direction === "rising");
  if (own?.direction === "rising" || !rising.length) return badge(own);
  return badge(rising[0], ` in ${counted(rising.length, "product")}`);
}

function voices(view, topics, isPraise) {
  const used = new Set();
  const columns = topics.slice(0, 3).map((topic) => {
    const quotes = findQuotes({ product: view.product, topic: topic.name, isPraise });
    const readable = quotes.filter((quote) => quote.text.length >= 35 && quote.text.length <= 170);
    const chosen = [];
    for (const quote of [...readable, ...quotes]) {
      if (chosen.length === 2 || used.has(quote.text)) continue;
      used.add(quote.text);
      chosen.push(drawQuote(quote, view.product));
    }
    return chosen.length > 0 && html("div", {}, html("h3", {}, topicName(topic.name)), chosen);
  });
  return html("div", { class: "voices" }, columns);
}

function gapCell(topic) {
  if (topic.star_gap == null) return numberCell("–");
  const signed = (gap) => (Math.abs(gap) < 0.05 ? "0.0" : `${gap > 0 ? "−" : "+"}${Math.abs(gap).toFixed(1)}`);
  const [low, high] = topic.star_gap_interval;
  return numberCell(signed(topic.star_gap), small(`${signed(high)} to ${signed(low)}`));
}

function fixSection(view) {
  const topics = complained(view);
  if (!topics.length) return quiet("No complaint about any topic was found.");
  const longest = Math.max(...topics.map((topic) => topic.share_interval[1]));
  const drawRow = (topic, index) => {
    const wanted = { product: view.product, topic: topic.name };
    const behind = (label) => quoteLink(label, wanted, topic.complaints);
    const praise = quoteLink(number(topic.praise), { ...wanted, isPraise: true }, topic.praise);
    return html(
      "tr",
      {},
      html("td", { class: "rank" }, `${index + 1}`),
      html("th", { scope: "row" }, behind(topicName(topic.name)), topicBadge(view, topic), inQuotes(topic.complaint_phrases)),
      html("td", {}, shareBar(percent(topic.complaints / view.analyzed), topic.share, topic.share_interval, longest)),
      numberCell(behind(number(topic.complaints))),
      data.stars && gapCell(topic),
      html("td", { class: "number wide-only" }, praise),
    );
  };
  const body = html("tbody", {});
  const more = showSome(body, topics, drawRow, 10, "topic");
  const headings = [
    ["#", "rank"],
    ["Topic"],
    ["Share that complain", "share"],
    ["Reviews", "number"],
    data.stars && [data.stars === "predicted" ? "Star gap (predicted)" : "Star gap", "number"],
    ["Praise", "number wide-only"],
  ];
  return [table("ranked", headings, body), more, voices(view, topics, false)];
}

function alertTable(view, alerts) {
  const namesProducts = view.product == null && data.productCount > 1;
  const drawRow = (alert) => {
    const side = (period) =>
      numberCell(
        quoteLink(percent(period.complaints / period.reviews), { ...alert, period }, period.complaints),
        small(`${number(period.complaints)} of ${number(period.reviews)}`),
        small(period.label + (period === alert.after && alert.part_period ? " (part)" : "")),
      );
    const name = alert.product == null ? "All products" : productLink(alert.product);
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, topicName(alert.topic), badge(alert), namesProducts && small(name)),
      side(alert.before),
      side(alert.after),
    );
  };
  const body = html("tbody", {});
  const rising = alerts.filter((alert) => alert.direction === "rising").length;
  const more = showSome(body, alerts, drawRow, Math.min(Math.max(rising, 3), 8), "change", 50);
  const headings = [["Changes beyond chance"], ["Before", "number"], ["Latest", "number"]];
  return [scrolling("Changes", table("alerts", headings, body)), more];
}

function trendsSection(view) {
  if (!data.dated) return quiet("The export has no dates. If a column holds them, choose it when you make the report.");
  const alerts = alertsOf(view);
  const verdict = alerts.length ? alertTable(view, alerts) : html("p", {}, view.summary.trend[0]);
  const isRising = (topic) => ownAlert(view, topic)?.direction === "rising";
  const topics = view.topics.filter((topic) => topic.series).sort((a, b) => isRising(b) - isRising(a));
  if (!topics.length) return [verdict, quiet("Not enough data for a chart: too few reviews or complaints in each month, quarter or year.")];
  const charts = html("div", { class: "charts" });
  const draw = (topic) => trendChart(topic, view.trend, view.product, ownAlert(view, topic));
  const more = showSome(charts, topics, draw, 6, "chart");
  const key = quiet(
    `The share of each ${view.trend.unit}’s reviews that complain, with its 95% interval. Each chart has its own scale. `,
    view.trend.periods.some((period) => period.part && period.enough) && `A hollow point is a part ${view.trend.unit}. `,
    view.trend.periods.some((period) => !period.enough) && `A ${view.trend.unit} with too few reviews has no point. `,
    topics.some((topic) => ownAlert(view, topic)) && "Grey marks the time that changed.",
  );
  return [verdict, charts, key, more];
}

function praiseSection(view) {
  const topics = view.topics.filter((topic) => topic.praise).sort((a, b) => b.praise - a.praise).slice(0, 8);
  if (!topics.length) return quiet("No praise of any topic was found.");
  const rows = topics.map((topic) => {
    const behind = (label) => quoteLink(label, { product: view.product, topic: topic.name, isPraise: true }, topic.praise);
    const share = topic.praise / view.analyzed;
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, behind(topicName(topic.name)), inQuotes(topic.praise_phrases)),
      html("td", {}, shareBar(percent(share), share, topic.praise_interval, topics[0].praise_interval[1])),
      numberCell(behind(number(topic.praise))),
    );
  });
  const headings = [["Topic"], ["Share that praise", "share"], ["Reviews", "number"]];
  return [table("ranked is-praise", headings, html("tbody", {}, rows)), voices(view, topics, true)];
}

function productLink(product) {
  const { name } = data.products[product];
  return link(html("bdi", {}, shorten(name, 70)), () => goToProduct(product), name);
}

function productsSection(view) {
  if (data.productCount === 0) return quiet("The export names no products. If a column does, choose it when you make the report.");
  if (data.productCount === 1) return quiet("The export has one product, so there is nothing to compare.");
  const complaints = (product, name) => product.topics.find((topic) => topic.name === name)?.complaints ?? 0;
  const drawRow = (product) => {
    const shown = product == null ? data.overall : data.products[product];
    const cells = data.compared.map((topic) => {
      const count = complaints(shown, topic);
      const usual = complaints(data.overall, topic) / data.overall.analyzed;
      const [low, high] = wilson(count, shown.analyzed);
      const share = count / shown.analyzed;
      const heat = count >= 3 && low > usual ? [1, 1.3, 1.6, 2].filter((times) => share >= times * usual).length : 0;
      const title = `${counted(count, "review")}; 95% interval ${percent(low)} to ${percent(high)}`;
      return html("td", { class: `number heat-${heat}`, title }, heat > 0 && "▲ ", quoteLink(percent(share), { product, topic }, count));
    });
    const name = product == null ? html("b", {}, "All products") : productLink(product);
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      numberCell(number(shown.analyzed)),
      data.stars && numberCell(shown.mean_stars?.toFixed(1) ?? "–"),
      cells,
    );
  };
  const others = [...data.products.keys()].filter((product) => product !== view.product);
  const body = html("tbody", {});
  const more = showSome(body, [...new Set([null, view.product]), ...others], drawRow, 13, "product");
  const headings = [
    ["Product"],
    ["Reviews", "number"],
    data.stars && [`Mean ${starWord}s`, "number"],
    ...data.compared.map((name) => [topicName(name), "number"]),
  ];
  const key = quiet(
    "The share of each product’s reviews that complain about the leading topics. ▲ marks a share whose 95% interval is above that of all products together. ",
    data.productCount > data.products.length && `${data.products.length} of the ${number(data.productCount)} products are listed, the largest first.`,
  );
  return [key, scrolling("Products side by side", table("compare", headings, body)), more];
}

function wordsSection(view) {
  if (!data.stars) return quiet("The export has no stars. If a column holds them, choose it when you make the report.");
  const stars = data.starWords.filter((star) => star.words.length);
  if (!stars.length) return quiet("Not enough data: too few reviews have different ratings.");
  const rows = stars.map((star) => {
    const rating = counted(star.stars, starWord);
    const chips = star.words.map(({ word, quotes }) => {
      const click = () => openDialog(`“${word}”`, `Examples from reviews with ${rating}.`, quotes.map(unpack), null);
      return html("button", { type: "button", click }, word);
    });
    return [html("dt", {}, rating, small(counted(star.reviews, "review"))), html("dd", {}, chips)];
  });
  const scope = view.product == null ? "" : ", across all products";
  return [quiet(`Words that are much more common at one rating than at the others${scope}.`), html("dl", { class: "words" }, rows)];
}

function disagreementsSection(view) {
  if (data.stars !== "given") return quiet("The export has no stars to compare with the text. If a column holds them, choose it when you make the report.");
  if (!data.disagreements) return quiet("These results hold no predicted ratings to compare with the stars.");
  const { count } = data.disagreements;
  if (!count) return quiet("No review’s text clearly contradicts its stars.");
  const quotes = data.disagreements.quotes
    .map(unpack)
    .filter((quote) => view.product == null || quote.products.includes(view.product));
  const list = html("div", {});
  const more = showSome(list, quotes, (quote) => drawQuote(quote, view.product), 4, "review", 20);
  const key = quiet(
    `${counted(count, "review")} in the export ${count === 1 ? "reads" : "read"} very differently from the stars given. `,
    "Some are slips of the finger; others are sarcasm, later edits or the model’s mistakes. ",
    count > data.disagreements.quotes.length && `The ${data.disagreements.quotes.length} widest apart are kept here. `,
    view.product != null && `Of these, this product has ${quotes.length}.`,
  );
  return [key, list, more];
}
