const CONTEXT_LENGTH = 150;
const SENTENCE_END = /[.!?؟۔।]+\s|[。！？]+\s?|\n/g;

// The text from `from` to `to`, with its spans marked. They may overlap.
function marked(text, spans, from, to) {
  const edges = union(
    [from, to],
    spans.flatMap(({ start, end }) => [start, end]),
  );
  const cuts = edges.filter((edge) => edge >= from && edge <= to).sort((first, second) => first - second);
  return cuts.slice(1).map((end, place) => {
    const looks = spans.filter((span) => span.start < end && span.end > cuts[place]).map((span) => span.look);
    const words = text.slice(cuts[place], end);
    return looks.length ? html("mark", { class: looks.join(" ") }, words) : words;
  });
}

const isCutAnywhere = (text, place) => UNSPACED_LETTER.test(text[place] ?? "");

// The marked words with as much of their sentence as fits, cut between words.
function excerptOf({ review, spans }) {
  const text = textOf(review);
  const [start, end] = [Math.min(...spans.map((span) => span.start)), Math.max(...spans.map((span) => span.end))];
  const ends = Array.from(text.matchAll(SENTENCE_END), (found) => found.index + found[0].length);
  const opening = ends.findLast((edge) => edge <= start) ?? 0;
  const closing = ends.find((edge) => edge >= end) ?? text.length;
  const room = Math.max(0, CONTEXT_LENGTH - (end - start));
  const before = Math.min(start - opening, Math.max(room >> 1, room - (closing - end)));
  const after = room - before;
  const wordStart = isCutAnywhere(text, start - before) ? start - before : text.indexOf(" ", start - before) + 1 || start;
  const wordEnd = isCutAnywhere(text, end + after) ? end + after : text.lastIndexOf(" ", end + after);
  const from = start - before === opening ? opening : Math.min(start, wordStart);
  const cut = end + after >= closing ? closing : Math.max(end, wordEnd);
  // The excerpt gets quotation marks of its own.
  const to = Math.max(end, from + text.slice(from, cut).replace(/["”\s]+$/, "").length);
  return {
    text,
    from: from < start && /["“]/.test(text[from]) ? from + 1 : from,
    to,
    lead: from > opening ? "…" : "",
    trail: cut < closing ? "…" : "",
  };
}

function excerptText(quote) {
  const { text, from, to, lead, trail } = excerptOf(quote);
  return lead + oneLine(text.slice(from, to)) + trail;
}

function dayOf(review) {
  const day = columns.day[review];
  return (
    day !== UNDATED &&
    dayParts(day)
      .slice(hasDays() ? 0 : 1)
      .join(" ")
  );
}

const starsOf = (review) => columns.starTenths[review] > 0 && counted(columns.starTenths[review] / 10, starNoun());

// With a product chosen, a review that several show is named by that one.
function detailsOf(review, longest = Infinity) {
  const named = (key, prefix = "") => {
    const values = valuesOf(facets()[key], review).filter((name) => state.filter[key]?.includes(name) ?? true);
    const others = values.length > 1 ? ` and ${counted(values.length - 1, "other")}` : "";
    return hasChoice(facets()[key]) && values.length > 0 && prefix + shorten(values[0], longest) + others;
  };
  return [dayOf(review), named("product"), named("version", "version "), named("country")].filter(Boolean);
}

function drawQuote(quote) {
  const { text, from, to, lead, trail } = excerptOf(quote);
  const tenths = columns.starTenths[quote.review];
  const about = [facts.stars === "given" && tenths > 0 && `${tenths / 10}★`, dayOf(quote.review)].filter(Boolean);
  const words = html("q", { dir: "auto" }, lead, marked(text, quote.spans, from, to), trail);
  return html("p", { class: "quote" }, words, " ", small(about.join(" · ")));
}
