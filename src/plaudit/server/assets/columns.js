// The form in which a person confirms how one file is read.
import { byId, counted, element } from "./dom.js";

const ROLES = { text: "Review", title: "Title", rating: "Stars", date: "Date", product: "Product" };
const REMEDIES = {
  date_format: "Choose the date order, or set Date to “None”.",
  encoding: "Choose a setting for Characters; the first after Automatic usually works.",
};
const quoted = (name) => (name ? `“${name}”` : "none");

export class FileForm {
  chosen = {};
  found;
  #shown = {};
  #guessedTexts;

  /** `onChange(form, name)` follows each choice, and `onShare(form)` asks for them in the files with like columns. */
  constructor(file, { isAlone, onChange, onShare }) {
    this.file = file;
    this.element = byId("file-form").content.firstElementChild.cloneNode(true);
    this.element.open = isAlone;
    this.#part("summary").hidden = isAlone;
    this.#part(".file-name").textContent = this.#part("fieldset").ariaLabel = file.name;
    this.#part(".share").addEventListener("click", () => onShare(this));
    this.element.addEventListener("change", ({ target: { name, value } }) => {
      this.chosen[name] = value || (name.endsWith("_column") && name !== "text_column" ? "" : null);
      if (name === "sheet") this.chosen = { sheet: value || null };
      onChange(this, name);
    });
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }

  #control(name) {
    return this.#part(`[name="${name}"]`);
  }

  hasColumnsOf(other) {
    return JSON.stringify(Object.keys(this.found.examples)) === JSON.stringify(Object.keys(other.found.examples));
  }

  offerSharing(count) {
    const label = `Use these choices for the ${counted(count, "other file")} with the same columns`;
    Object.assign(this.#part(".share"), { hidden: !count || !Object.keys(this.chosen).length, textContent: label });
  }

  /** `changed` names the choice that led to this preview. */
  show(found, changed) {
    const focused = this.element.contains(document.activeElement) && document.activeElement.name;
    const before = this.#shown;
    this.found = found;
    if (!this.chosen.text_column) this.#guessedTexts = found.texts;
    const roles = Object.keys(ROLES).filter((role) => Object.keys(found.examples).length && (role !== "text" || !found.is_saved));
    this.#shown = Object.fromEntries(roles.map((role) => [role, this.#columnOf(role)]));
    this.#part(".roles").replaceChildren(...this.#sheetChoice(), ...roles.map((role) => this.#roleChoice(role)));
    for (const name of ["date_format", "as_of", "encoding"]) this.#control(name).value = this.chosen[name] ?? "";

    const moved = roles.filter((role) => role in before && changed !== `${role}_column` && before[role] !== this.#shown[role]);
    const moves = moved.map((role) => `${ROLES[role]} from ${quoted(before[role])} to ${quoted(this.#shown[role])}`);
    this.#part(".moved").textContent = moves.length ? `That also changed ${moves.join(", and ")}.` : "";
    for (const role of moved) this.#control(`${role}_column`).classList.add("changed");
    this.#showDoubts();
    if (focused) this.#control(focused)?.focus();
  }

  #columnOf(role) {
    const { columns, texts } = this.found;
    return this.chosen[`${role}_column`] ?? (role === "text" ? texts.join(" + ") : (columns[role] ?? ""));
  }

  #sheetChoice() {
    const { sheets, sheets_read: read } = this.found;
    if (sheets.length < 2) return [];
    const automatic = element("option", { value: "" }, this.chosen.sheet ? "Automatic" : `Automatic: ${read.join(", ")}`);
    return [choice("Sheet", "sheet", automatic, sheets, this.chosen.sheet)];
  }

  #roleChoice(role) {
    const { examples, rivals, texts } = this.found;
    const isJoined = role === "text" && this.#guessedTexts?.length > 1;
    const caption = role !== "text" ? "None" : isJoined ? this.#guessedTexts.join(" + ") : "Choose a column";
    const first = element("option", { value: "", disabled: role === "text" && !isJoined }, caption);
    const made = choice(ROLES[role], `${role}_column`, first, Object.keys(examples), this.#shown[role]);
    const column = role === "text" ? texts[0] : this.#shown[role];
    made.append(element("p", { className: "hint" }, Object.hasOwn(examples, column) ? examples[column].join("  ·  ") : ""));
    if (Object.hasOwn(rivals, role)) made.append(element("p", {}, `It may instead be in ${rivals[role].map(quoted).join(" or ")}.`));
    return made;
  }

  #showDoubts() {
    const { problem, warnings, rows } = this.found;
    for (const old of this.element.querySelectorAll(".warning, .problem")) old.remove();
    for (const control of this.#part("fieldset").elements) control.removeAttribute("aria-invalid");
    for (const warning of warnings) this.#say(warning.option, "warning", warning.message);
    if (problem) {
      const control = this.#control(problem.option);
      control?.setAttribute("aria-invalid", "true");
      this.#say(problem.option, "problem", `${problem.message} ${control ? (REMEDIES[problem.option] ?? "Choose the right column.") : ""}`);
    }
    const state = problem ? "needs a choice" : warnings.length ? counted(warnings.length, "warning") : "ready";
    this.#part(".file-state").textContent = `${counted(rows, "row")} · ${state}`;
    if (problem || warnings.length) this.element.open = true;
  }

  /** Put a message beside the control that would mend it. */
  #say(option, className, message) {
    const control = this.#control(option);
    if (this.#part(".more").contains(control)) this.#part(".more").open = true;
    (control?.closest(".choice") ?? this.#part(".roles")).append(element("p", { className, role: "alert" }, message));
  }
}

function choice(label, name, first, values, value) {
  const select = element("select", { name, ariaLabel: label }, first, ...values.map((value) => element("option", { value }, value)));
  select.value = values.includes(value) ? value : "";
  return element("div", { className: "choice" }, element("label", {}, element("span", {}, label), select));
}
