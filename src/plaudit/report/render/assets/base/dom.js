const byId = (id) => document.getElementById(id);

// Children are appended as nodes or as text, never parsed, so a review cannot become markup.
const shown = (children) => [children].flat(Infinity).filter((child) => child != null && child !== false);

// A function is a listener, and a name that starts with "--" is a CSS variable.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of shown(children)) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const refill = (node, ...children) => node.replaceChildren(...shown(children));

const box = (className, ...children) => html("div", { class: className }, children);
const paragraph = (...children) => html("p", {}, children);
const quiet = (...children) => html("p", { class: "quiet" }, children);
const small = (...children) => html("small", {}, children);
const isolated = (text) => html("bdi", {}, text);
const unseen = (text) => html("span", { class: "unseen" }, text);
const button = (label, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, label);
const joined = (items, joint) => items.filter(Boolean).map((item, place) => [place > 0 && joint, item]);
const card = (heading, ...children) => html("section", { class: "card" }, html("h2", {}, heading), children);

function menu(attributes, options, current) {
  const choices = options.map(([value, label]) => html("option", { value, selected: value === current }, label));
  return html("select", attributes, choices);
}

const ICONS = {
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  close: "M3.5 3.5l9 9M12.5 3.5l-9 9",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.5 10.5l3.5 3.5",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3.2M8 11.5v.2",
};
const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
