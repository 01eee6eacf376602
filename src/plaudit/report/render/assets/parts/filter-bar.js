// The bar is built once and then kept in step with the address, so that typing and ticking keep their focus.
const TYPING_PAUSE_MS = 180;
const LONGEST_UNSEARCHED_MENU = 10;
const DATE_PRESETS = [7, 30, 90, 365];

const filterSyncs = [];

function searchField() {
  let timer;
  // Only the first letter of a search is a step for Back.
  const search = (changes) => {
    const address = addressWith({ filter: { ...state.filter, q: field.value.trim() || null }, ...changes });
    timer = void clearTimeout(timer);
    if (state.filter.q && !changes) location.replace(address);
    else location.hash = address;
  };
  const field = html("input", {
    id: "search",
    type: "search",
    placeholder: "Search the reviews",
    "aria-label": "Search the reviews",
    input() {
      clearTimeout(timer);
      timer = setTimeout(search, TYPING_PAUSE_MS);
    },
    keydown: (event) => event.key === "Enter" && !event.isComposing && search({ view: "reviews" }),
  });
  filterSyncs.push(() => {
    if (!timer && field.value.trim() !== (state.filter.q ?? "")) field.value = state.filter.q ?? "";
  });
  return box("search", icon("search"), field);
}

// `summarise` says what is chosen, if anything. `draw` fills the menu each time that it opens.
function dropdown(label, summarise, draw) {
  const [summary, panel] = [html("summary", {}), box("panel")];
  const details = html("details", { class: "dropdown", name: "filter" }, summary, panel);
  summary.addEventListener("click", () => details.open || refill(panel, draw(details)));
  details.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    details.open = false;
    summary.focus();
  });
  document.addEventListener("click", (event) => event.composedPath().includes(details) || (details.open = false));
  filterSyncs.push(() => {
    const chosen = summarise();
    refill(summary, isolated(chosen ?? label));
    details.classList.toggle("active", chosen != null);
  });
  return details;
}

function facetMenu(facet) {
  const chosen = () => readAddress().filter[facet.key] ?? [];
  const toggle = (name, isOn) => {
    state = readAddress();
    refilter({ [facet.key]: isOn ? union(chosen(), [name]) : chosen().filter((other) => other !== name) });
  };
  const present = valuesAmong(facet, reviewsPassing(without(state.filter, facet.key)));
  const absent = chosen().filter((name) => !present.some((value) => value.name === name));
  const values = [...absent.map((name) => ({ name, reviews: [] })), ...present];
  const option = ({ name, reviews }) => {
    const tick = { type: "checkbox", checked: chosen().includes(name), change: (e) => toggle(name, e.target.checked) };
    return html("label", {}, html("input", tick), isolated(facet.labelOf(name)), " ", small(number(reviews.length)));
  };
  const options = box("options");
  const show = (words) => {
    const found = values.filter(({ name }) => fold(name).includes(fold(words)));
    refill(
      options,
      found.length ? paged(box(""), found, option, { first: 50, step: 200, noun: "value" }) : quiet("None."),
    );
  };
  show("");
  const narrow = { type: "search", placeholder: "Find", "aria-label": `Find: ${facet.label}` };
  const finder = html("input", { ...narrow, input: ({ target }) => show(target.value.trim()) });
  return [values.length > LONGEST_UNSEARCHED_MENU && finder, options];
}

function facetDropdown(facet) {
  const summarise = () => {
    const names = state.filter[facet.key];
    const all = names?.map((name) => (facet.key === "kind" ? name : shorten(name, 32))).join(", ");
    return names && `${facet.label}: ${names.length > 1 && all.length > 24 ? `${names.length} chosen` : all}`;
  };
  return dropdown(facet.label, summarise, () => facetMenu(facet));
}

function dateMenu(details) {
  const { first, last } = facts.dates;
  const preset = (label, since) => {
    const choose = () => {
      refilter({ since, until: null });
      details.open = false;
      details.firstChild.focus();
    };
    return button(label, choose, { class: "subtle" });
  };
  const field = (key, label) => {
    const value = state.filter[key] != null && isoDay(state.filter[key]);
    // A year is typed a digit at a time, and "0002" is no choice.
    const change = ({ target }) => target.value.startsWith("0") || refilter({ [key]: target.value || null });
    return html("label", { class: "date" }, label, html("input", { type: "date", value, change }));
  };
  const presets = DATE_PRESETS.filter((days) => days <= last - first && (hasDays() || days > 30));
  return [
    preset("All dates", null),
    presets.map((days) => preset(`Last ${days} days`, last - days + 1)),
    field("since", "From"),
    field("until", "To"),
    small(`The export covers ${spanName({ since: first, until: last })}.`),
  ];
}

function buildFilterBar() {
  const offered = Object.values(facets()).filter(
    (one) => hasChoice(one) && !(one.key === "side" && sidesRepeatAFacet()),
  );
  const clear = html("a", { class: "clear", click: () => byId("main").focus() }, "Clear filters");
  filterSyncs.push(() => {
    clear.hidden = !isFiltered(state.filter);
    clear.href = addressWith({ filter: {} });
  });
  const dates = facts.dates && dropdown("Date", () => datesName(state.filter), dateMenu);
  const toggle = button("Filters", () => toggle.setAttribute("aria-expanded", toggle.ariaExpanded !== "true"), {
    class: "filter-toggle",
    "aria-expanded": "false",
  });
  refill(byId("filters"), searchField(), toggle, box("menus", dates, offered.map(facetDropdown)), clear);
}
