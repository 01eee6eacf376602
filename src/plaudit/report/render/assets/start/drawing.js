// Draws whatever the address says.
const VIEWS = {
  issues: ["Issues", issuesView],
  requests: ["Requests", requestsView],
  trends: ["Trends", trendsView],
  compare: ["Compare", compareView],
  topics: ["Topics", topicsView],
  reviews: ["Reviews", reviewsView],
  about: ["About", aboutView],
};

function scopeLine({ filter, total, calendar, products }) {
  const extent = isFiltered(filter) ? outOf(total, columns.day.length) : counted(total, "review");
  return joined(
    [
      isolated(facts.source),
      countLink(total, "all", {}, extent),
      !isFiltered(filter) &&
        facts.about.leftOut > 0 &&
        viewLink(`${counted(facts.about.leftOut, "row")} left out`, "about"),
      products.length > 1
        ? counted(products.length, "product")
        : products[0] && isolated(shorten(products[0].name, 60)),
      calendar && spanName({ since: calendar.first, until: calendar.last }),
    ],
    " · ",
  );
}

const notices = () =>
  [...facts.notices, wordlessNotice()].filter(Boolean).map((text) => html("p", { class: "notice" }, text));

function viewContent(survey, view) {
  if (survey.total || view === "about") return VIEWS[view][1](survey);
  if (!isFiltered(survey.filter)) return card("No review could be read", paragraph(facts.about.read.join(" ")));
  const clear = html("a", { href: addressWith({ filter: {} }) }, "Clear the filters");
  return card(
    "No review matches",
    paragraph(joined(filterPhrases(survey.filter).map(isolated), " · ")),
    paragraph(clear),
  );
}

function drawPage() {
  const survey = surveyOf(state.filter, state.edits);
  const tab = ([view, [label]]) =>
    viewLink(label, view, { "data-name": view, "aria-current": view === state.view && "page" });
  refill(byId("tabs"), Object.entries(VIEWS).map(tab));
  refill(byId("scope"), scopeLine(survey));
  refill(byId("main"), notices(), viewContent(survey, state.view));
  refill(byId("corrections"), correctionsBar());
  byId("corrections").hidden = !state.edits.length;
  for (const sync of filterSyncs) sync();
}

// Drawing replaces the control that was in use, so its successor gets the focus.
function keepingFocus(draw) {
  const before = document.activeElement;
  draw();
  if (before.isConnected) return;
  const area = byId("drawer").open ? byId("drawer") : document;
  const name = before.name || before.dataset.name;
  const successor = name && area.querySelector(`[name="${name}"], [data-name="${name}"]`);
  (successor || area.querySelector(".drawer-body, main")).focus({ preventScroll: true });
}

const lastDrawn = {};

function drawAddress() {
  state = readAddress();
  if (!Object.hasOwn(VIEWS, state.view)) state.view = "issues";
  const now = {
    page: addressWith({}),
    drawer: JSON.stringify([state.open, state.within, state.order]),
    view: state.view,
  };
  keepingFocus(() => {
    // The page under the drawer stays as it is, with whatever the reader has unfolded.
    if (now.page !== lastDrawn.page) drawPage();
    drawDrawer(now.drawer === lastDrawn.drawer);
  });
  if (lastDrawn.view && now.view !== lastDrawn.view) scrollTo(0, 0);
  Object.assign(lastDrawn, now);
}

// Paper gets every part of the report, with every row. With reviews open, it gets those that are shown.
function drawForPrint() {
  const survey = surveyOf(state.filter, state.edits);
  const reading = byId("drawer").open ? byId("drawer") : state.view === "reviews" && byId("main");
  const views = survey.total ? Object.keys(VIEWS).filter((view) => view !== "reviews") : ["issues"];
  isPrinting = true;
  const content = reading
    ? [...reading.cloneNode(true).children]
    : [notices(), views.map((view) => viewContent(survey, view))];
  isPrinting = false;
  refill(byId("paper"), isFiltered(state.filter) && quiet(filterPhrases(state.filter).join(" · ")), content);
}
