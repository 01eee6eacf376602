// Set once the page that frames this report says that it can make the report again.
let canRemake = false;

const correct = (edit, changes = {}) => goInDrawer({ edits: [...state.edits, edit], ...changes });

function renameForm(book, issue) {
  const problem = html("small", { role: "alert", class: "fault" });
  const field = html("input", { type: "text", value: issue.name, "aria-label": "New name" });
  function save() {
    const name = oneLine(field.value);
    const isTaken = book.live().some((other) => other.id !== issue.id && isSameName(other.name, name));
    if (!name) problem.textContent = "An issue needs a name.";
    else if (isTaken) problem.textContent = "Another issue has that name. Merge the two, or choose another.";
    else correct(["rename", issue.id, name]);
  }
  fill(field, { keydown: (event) => event.key === "Enter" && !event.isComposing && save() }, []);
  return [field, button("Save name", save, { class: "primary" }), problem];
}

function mergeForm(book, issue) {
  const others = book.live().filter((other) => other.id !== issue.id);
  others.sort((first, second) => first.name.localeCompare(second.name));
  const choice = menu(
    { "aria-label": "Issue to merge into" },
    others.map(({ id, name }) => [id, name]),
  );
  const merge = () => correct(["merge", issue.id, choice.value], { open: `issue:${choice.value}` });
  return [choice, button("Merge into this", merge, { class: "primary" })];
}

function issueActions(survey, issue) {
  const form = box("form");
  const show = (draw) => () => {
    refill(form, draw(survey.book, issue));
    form.firstChild.focus();
  };
  const actions = [
    ticketButton(survey, issue, "primary"),
    button("Rename", show(renameForm)),
    survey.book.live().length > 1 && button("Merge", show(mergeForm)),
    button("Drop", () => go({ edits: [...state.edits, ["drop", issue.id]] })),
  ];
  return [box("actions", actions), form];
}

function downloadTopics() {
  const text = topicsFileText(corrected(state.edits).file);
  const address = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  html("a", { href: address, download: "topics.toml" }).click();
  setTimeout(URL.revokeObjectURL, 60_000, address);
}

const remake = () =>
  parent.postMessage({ type: "plaudit:remake", topics: topicsFileText(corrected(state.edits).file) }, "*");

function correctionsBar() {
  if (!state.edits.length) return null;
  const advice = canRemake ? "Remake the report to apply them to every review." : "The topics file makes them last.";
  return box(
    "corrections",
    html("p", { role: "status" }, html("strong", {}, `${counted(state.edits.length, "correction")}. `), advice),
    button("Undo", () => goInDrawer({ edits: state.edits.slice(0, -1) }), { name: "undo" }),
    button("Download topics file", downloadTopics, { class: canRemake ? null : "primary" }),
    canRemake && button("Remake the report", remake, { class: "primary" }),
  );
}
