function unpack([spans, text, file, row, stars, date, productSet, topic, isPraise, predicted]) {
  const name = topic == null ? null : data.overall.topics[topic].name;
  const products = data.productSets[productSet];
  return { spans, text, file, row, stars, date, products, topic: name, isPraise: isPraise === 1, predicted };
}

const allQuotes = data.quotes.map(unpack);

// `product` is a product's number, or null for all. `topic` is a name, or null for any.
function findQuotes({ product, topic, isPraise = false, period }) {
  return allQuotes.filter(
    (quote) =>
      (topic == null || quote.topic === topic) &&
      quote.isPraise === isPraise &&
      (product == null || quote.products.includes(product)) &&
      (!period || (quote.date != null && quote.date >= period.from && quote.date <= period.to)),
  );
}

function drawQuote(quote, product) {
  const characters = [...quote.text]; // offsets count code points
  const parts = [];
  let position = 0;
  for (let index = 0; index < quote.spans.length; index += 3) {
    const [start, end, isTerm] = quote.spans.slice(index, index + 3);
    parts.push(characters.slice(position, start).join(""));
    parts.push(html("mark", { class: isTerm ? "term" : null }, characters.slice(start, end).join("")));
    position = end;
  }
  parts.push(characters.slice(position).join(""));
  const named = product == null && data.productCount > 1 && data.products[quote.products[0]];
  const facts = [
    quote.stars != null && counted(quote.stars, starWord),
    quote.predicted != null && `reads like ${Math.round(quote.predicted)}`,
    quote.date && periodName(quote.date, "month"),
    named && html("bdi", {}, shorten(named.name, 40)),
    `${data.severalFiles ? `${data.files[quote.file]}, ` : ""}row ${quote.row}`,
  ].filter(Boolean);
  const side = quote.topic == null ? "is-neutral" : quote.isPraise ? "is-praise" : "";
  return html(
    "figure",
    { class: `quote ${side}` },
    html("blockquote", { dir: "auto" }, parts),
    small(facts.map((fact, index) => [index > 0 && " · ", fact])),
  );
}

function openDialog(title, note, quotes, product) {
  byId("quotes-title").textContent = title;
  byId("quotes-note").textContent = note;
  const list = html("div", {});
  const more = showSome(list, quotes, (quote) => drawQuote(quote, product), 40, "quote", 100);
  byId("quotes-list").replaceChildren(list, more);
  byId("quotes").showModal();
  byId("quotes-list").scrollTop = 0;
}

// Show the quotes behind a number: `count` reviews that match `wanted`.
function openQuotes(wanted, count) {
  const found = findQuotes(wanted);
  const quotes = [...new Map(found.reverse().map((quote) => [`${quote.file} ${quote.row}`, quote])).values()];
  quotes.reverse();
  const what = wanted.isPraise ? "Praise" : "Complaints";
  const title = wanted.topic == null ? what : `${what} ${wanted.isPraise ? "for" : "about"} ${wanted.topic}`;
  const where = [wanted.product != null && shorten(data.products[wanted.product].name, 80), wanted.period?.label];
  const extent =
    quotes.length >= count
      ? `${counted(count, "review")}.`
      : `${number(quotes.length)} of ${counted(count, "review")}, the clearest first. ` +
        (wanted.isPraise ? "" : "The report’s JSON and Excel files list every row.");
  openDialog(title, [...where, extent].filter(Boolean).join(" · "), quotes, wanted.product);
}

const quoteLink = (label, wanted, count) =>
  count ? link(label, () => openQuotes(wanted, count), "Read the quotes") : label;
