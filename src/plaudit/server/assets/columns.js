// The form in which a person confirms how an export is read.
import { byId, element } from "./dom.js";

const ROLES = { text: "Review", title: "Title", rating: "Stars", date: "Date", product: "Product" };
const REMEDIES = {
  date_format: "Choose the date order above, or set Date to “None”.",
  encoding: "Choose a setting for Characters above; the first after Automatic usually works.",
};

function roleChoice(role, { examples, columns, rivals }, chosen) {
  const id = `${role}_column`;
  const none = element("option", { value: "", disabled: role === "text" }, role === "text" ? "Choose a column" : "None");
  const names = Object.keys(examples).map((name) => element("option", { value: name }, name));
  const select = element("select", { id, name: id }, none, ...names);
  select.value = chosen[id] ?? columns[role] ?? "";
  const cells = select.value ? (examples[select.value] ?? []).join("  ·  ") : "";
  const choice = element("div", { className: "choice" }, element("label", { htmlFor: id }, ROLES[role]), select);
  choice.append(element("p", { className: "hint" }, cells));
  if (Object.hasOwn(rivals, role)) choice.append(element("p", {}, `It may instead be in “${rivals[role].join("” or “")}”.`));
  return choice;
}

export function showColumns(preview, chosen) {
  const focused = document.activeElement.id;
  const roles = Object.keys(preview.examples).length ? Object.keys(ROLES) : [];
  const shown = roles.filter((role) => role !== "text" || !preview.is_saved);
  byId("roles").replaceChildren(...shown.map((role) => roleChoice(role, preview, chosen)));
  byId("columns-hint").textContent = roles.length ? "Check that these are the right columns. Only the review is needed." : "";
  byId(focused)?.focus();
}

/** Mark the control that would mend a problem, and return what to tell the person. */
export function pointAt(problem) {
  for (const control of byId("columns").elements) control.removeAttribute("aria-invalid");
  const control = problem?.option && byId(problem.option);
  if (!control) return problem?.message;
  control.setAttribute("aria-invalid", "true");
  if (byId("more").contains(control)) byId("more").open = true;
  return `${problem.message} ${REMEDIES[problem.option] ?? "Choose the right column above."}`;
}
