"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Children are appended as nodes or as text, never parsed, so a review cannot become markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = (value) => value.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const shorten = (text, length) => (text.length > length ? `${[...text].slice(0, length - 1).join("")}…` : text);
const quiet = (...children) => html("p", { class: "quiet" }, children);
const small = (...children) => html("small", {}, children);
const topicName = (name) => html("span", { class: "name" }, name);
const link = (label, click, title) =>
  html("button", { type: "button", class: "link", click, title }, label);
const starWord = data.stars === "predicted" ? "predicted star" : "star";

function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

function wilson(count, total) {
  const z = 1.959964;
  const margin = z * Math.sqrt((count * (total - count)) / total + (z * z) / 4);
  return [-margin, margin].map((side) => Math.max(0, (count + (z * z) / 2 + side) / (total + z * z)));
}

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

function periodName(day, unit) {
  const [year, month] = day.split("-").map(Number);
  if (unit === "year") return `${year}`;
  return `${unit === "quarter" ? `Q${Math.ceil(month / 3)}` : MONTHS[month - 1]} ${year}`;
}

// Show the first items, and a button that adds more. Focus moves to the first of those added.
function showSome(container, items, draw, first, noun, step = items.length) {
  let shown = 0;
  const button = html("button", { type: "button", class: "plain more" });
  const add = (count) => {
    const nodes = items.slice(shown, shown + count).map((item, index) => draw(item, shown + index));
    container.append(...nodes);
    shown += nodes.length;
    button.textContent = `Show ${counted(Math.min(step, items.length - shown), `more ${noun}`)}`;
    button.hidden = shown === items.length;
    return nodes;
  };
  button.addEventListener("click", () => {
    const [node] = add(step);
    node.tabIndex = -1;
    node.focus();
  });
  add(first);
  return button;
}

function table(className, headings, body) {
  const cells = headings.filter(Boolean).map(([label, kind]) => html("th", { scope: "col", class: kind }, label));
  return html("table", { class: className }, html("thead", {}, html("tr", {}, cells)), body);
}

const scrolling = (label, child) =>
  html("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label }, child);
