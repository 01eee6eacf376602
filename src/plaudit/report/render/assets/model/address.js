// All that the reader has chosen is in the address, so reloading, Back and a shared link work.
// `open` names the reviews in the drawer, and `within` narrows the filter for the drawer alone.
let state;

const PLAIN_PARTS = ["view", "compare", "a", "b", "open", "order"];
const NARROWING = "in.";

function readFilter(parts, prefix) {
  const filter = {};
  const query = parts.get(`${prefix}q`);
  if (query?.trim()) filter.q = query;
  for (const key of ["since", "until"]) {
    const day = dayFromIso(parts.get(prefix + key));
    if (!Number.isNaN(day)) filter[key] = day;
  }
  for (const key of Object.keys(facets())) if (parts.has(prefix + key)) filter[key] = parts.getAll(prefix + key);
  return filter;
}

// A link that was cut short may end in half a correction.
function readEdit(text) {
  try {
    const edit = JSON.parse(text);
    return Array.isArray(edit) && edit.every((part) => typeof part === "string") ? [edit] : [];
  } catch {
    return [];
  }
}

function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const plain = Object.fromEntries(PLAIN_PARTS.map((key) => [key, parts.get(key)]));
  const edits = parts.getAll("edit").flatMap(readEdit);
  return { ...plain, filter: readFilter(parts, ""), within: readFilter(parts, NARROWING), edits };
}

const filterParts = (filter, prefix) =>
  Object.entries(filter).flatMap(([key, value]) =>
    [value ?? []].flat().map((one) => [prefix + key, typeof one === "number" ? isoDay(one) : one]),
  );

// The address of the present state with some changes. The drawer closes unless they say otherwise.
function addressWith(changes) {
  const next = { ...state, open: null, order: null, within: {}, ...changes };
  const parts = [
    ...PLAIN_PARTS.filter((key) => next[key] != null).map((key) => [key, next[key]]),
    ...filterParts(next.filter, ""),
    ...filterParts(next.within, NARROWING),
    ...next.edits.map((edit) => ["edit", JSON.stringify(edit)]),
  ];
  return `#${new URLSearchParams(parts)}`;
}

const go = (changes) => (location.hash = addressWith(changes));
const refilter = (changes) => go({ filter: { ...state.filter, ...changes } });
const goInDrawer = (changes) => go({ open: state.open, order: state.order, within: state.within, ...changes });
const readLink = (label, open, within = {}, attributes = {}) =>
  html("a", { href: addressWith({ open, within }), ...attributes }, label);
const countLink = (count, open, within, label = number(count)) => (count ? readLink(label, open, within) : label);
const viewLink = (label, view, attributes = {}) => html("a", { href: addressWith({ view }), ...attributes }, label);
