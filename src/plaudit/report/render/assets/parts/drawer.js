// The drawer holds all the reviews behind a count.
const ORDERS = {
  clearest: ["Clearest first", ({ reviews }) => reviews],
  doubtful: ["Least clear first", ({ reviews }) => [...reviews].reverse()],
  newest: ["Newest first", ({ members }) => newestFirst(members)],
};

// How common an issue is in each product, version, country or language, the most affected first.
function breakdown(survey, issue, facet) {
  const values = allowedValues(facet, survey.reviews, survey.filter);
  const counts = new Map(valuesAmong(facet, issue.reviews).map(({ name, reviews }) => [name, reviews.length]));
  if (values.length < 2 || !counts.size) return null;
  const present = values.filter(({ name }) => counts.has(name));
  const tallies = present.map(({ name, reviews }) => ({ name, count: counts.get(name), total: reviews.length }));
  const rows = ranked(tallies, ({ count }) => count);
  const top = Math.max(...rows.slice(0, 4).map(({ count, total }) => count / total));
  const draw = ({ name, count, total }) =>
    tableRow(
      isolated(name),
      [countLink(count, issueKey(issue), { ...state.within, [facet.key]: [name] }), ` of ${number(total)}`],
      box("metered", meter(count / total / top), percent(count / total)),
    );
  return pagedTable("breakdown", [facet.label, "Reviews", "Share"], rows, draw, { first: 4, noun: "row" });
}

function breakdowns(survey, issue) {
  const tables = ["version", "product", "country", "language"]
    .map((key) => [key, breakdown(survey, issue, facets()[key])])
    .filter(([, table]) => table);
  const summary = html("summary", {}, `By ${new Intl.ListFormat("en-GB").format(tables.map(([key]) => key))}`);
  return (
    tables.length > 0 &&
    html(
      "details",
      { class: "breakdowns" },
      summary,
      tables.map(([, table]) => table),
    )
  );
}

function issueOverview(survey, issue) {
  const sentences = [issue.cost && costSentence(issue.cost), ...signalsOf(survey, issue).map((one) => one.sentence)];
  return [issueActions(survey, issue), sentences.filter(Boolean).map((sentence) => paragraph(sentence))];
}

function selectionChart(survey, { members: reviews }) {
  const axis = reviews.length > 0 && survey.axis();
  return (
    axis &&
    box("charted", barChart(axis, reviews, { open: state.open, within: state.within }), chartNote(axis, reviews))
  );
}

function drawerContent(survey, selection, shownBefore) {
  const { title, note, issue, reviews, wanted } = selection;
  const [order, orders] = [Object.hasOwn(ORDERS, state.order) ? state.order : "clearest", Object.entries(ORDERS)];
  const reorder = { name: "order", "aria-label": "Order", change: ({ target }) => goInDrawer({ order: target.value }) };
  const extent =
    reviews.length === survey.total
      ? counted(survey.total, "review")
      : `${outOf(reviews.length, survey.total)} (${percent(reviews.length / survey.total)})`;
  const isNarrowed = isFiltered(state.within);
  const scope = [html("strong", {}, extent), ...filterPhrases(survey.filter).map(isolated)];
  const close = button(icon("close"), () => go({}), {
    class: "subtle",
    name: "close",
    "aria-label": "Close",
  });
  const offered = orders.filter(([key]) => key !== "newest" || facts.dates).map(([key, [label]]) => [key, label]);
  return [
    box(
      "drawer-head",
      box(
        "",
        html("h2", { id: "drawer-title" }, isolated(title)),
        html("p", { class: "quiet extent" }, joined([...scope, isNarrowed && readLink("Widen", state.open)], " · ")),
      ),
      close,
    ),
    html(
      "div",
      { class: "drawer-body", tabindex: 0, role: "group", "aria-label": "The reviews" },
      note && paragraph(note),
      issue && issueOverview(survey, issue),
      selection.isCharted && !("since" in state.within) && selectionChart(survey, selection),
      issue && !isNarrowed && breakdowns(survey, issue),
      wanted && reviews.length > 1 && box("list-head", html("h3", {}, "What they say"), menu(reorder, offered, order)),
      reviewList(survey, selection, ORDERS[order][1](selection), Math.max(shownBefore, FIRST_REVIEWS)),
    ),
    correctionsBar(),
  ];
}

// A correction redraws the same reviews, so the reader's place among them is kept.
function drawDrawer(keepsPlace) {
  const drawer = byId("drawer");
  const survey = state.open && surveyOf(narrowed(state.filter, state.within), state.edits);
  const selection = survey && selectionOf(survey, state.open);
  if (!selection) {
    drawer.close();
    return drawer.replaceChildren();
  }
  const body = () => drawer.querySelector(".drawer-body");
  const [top, shownBefore] =
    keepsPlace && body() ? [body().scrollTop, drawer.querySelectorAll(".review").length] : [0, 0];
  refill(drawer, drawerContent(survey, selection, shownBefore));
  if (!drawer.open) {
    drawer.showModal();
    body().focus();
  }
  body().scrollTop = top;
}
