// On paper nothing can be asked for, so lists are drawn whole.
let isPrinting = false;

// Draws the first items into `list`, and gives it with a line that says how many are left and a button for more.
function paged(list, items, draw, { first, step = 25, noun, printsWhole = true }) {
  const told = html("span", {});
  const more = button("", () => fill(add(step)[0], { tabindex: -1 }, []).focus());
  const footer = box("paging", told, more);
  function add(count) {
    const from = list.childElementCount;
    const nodes = items.slice(from, from + count).map((item, place) => draw(item, from + place));
    fill(list, {}, nodes);
    const left = items.length - list.childElementCount;
    told.textContent = `Showing ${number(list.childElementCount)} of ${counted(items.length, noun)}`;
    more.textContent = `Show ${number(Math.min(step, left))} more`;
    footer.hidden = left === 0;
    return nodes;
  }
  add(isPrinting && printsWhole ? items.length : first);
  return [list, footer];
}

function pagedTable(className, headings, items, drawRow, options) {
  const [body, footer] = paged(html("tbody", {}), items, drawRow, options);
  const head = html(
    "tr",
    {},
    headings.map((heading) => html("th", { scope: "col" }, heading)),
  );
  return [html("table", { class: className }, html("thead", {}, head), body), footer];
}

const tableRow = (heading, ...cells) =>
  html(
    "tr",
    {},
    html("th", { scope: "row" }, heading),
    cells.map((cell) => html("td", {}, cell)),
  );
