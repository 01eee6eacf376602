// From a dropped export to its report: choose, confirm, work, done.
import { FileForm } from "./columns.js";
import { byId, counted, say } from "./dom.js";
import { Job } from "./job.js";
import { closeReport, hasReport, holdsUnsavedReport, showReport } from "./viewer.js";

const STAGES = {
  Waiting: "Waiting for another report to finish",
  Reading: "Reading the rows",
  Analyzing: "Analyzing the reviews",
  Grouping: "Grouping the complaints into issues",
  Silent: "The service is not answering. Still trying",
};
let job = null;
let forms = [];
let previewsAwaited = 0;
// Where Cancel, or a failure, leads back to.
let restingStep = "choose";

function showStep(step, problem) {
  if (step !== "work") restingStep = step;
  for (const part of document.querySelectorAll("[data-step]")) part.hidden = part.dataset.step !== step;
  say("export-problem", problem);
  if (problem) byId("export-problem").scrollIntoView({ block: "nearest" });
}

function showProgress(stage, done = 0, total = 0, remaining = "") {
  showStep("work");
  if (byId("stage").textContent !== stage) byId("stage").textContent = stage;
  if (done) Object.assign(byId("progress"), { max: total, value: done });
  else byId("progress").removeAttribute("value");
  byId("remaining").textContent = remaining;
}

function restart(problem) {
  job?.stop();
  [job, forms] = [null, []];
  closeReport();
  showStep("choose", problem);
}

/** Run a step of the current job. Its failure is shown unless the person has moved on, and costs no earlier step. */
async function attempt(step) {
  const current = job;
  try {
    await step(current);
  } catch (error) {
    if (job !== current) current.stop();
    else if (restingStep === "choose") restart(error.message);
    else if (error.name !== "AbortError") showStep(restingStep, error.message);
  }
}

const mayStartAgain = () => !holdsUnsavedReport() || confirm("This report has not been downloaded. Discard it?");

function begin(files) {
  if (!files.length || !mayStartAgain()) return;
  restart();
  job = new Job(files);
  attempt(send);
}

async function send(job) {
  showProgress(`Sending ${job.name}`);
  await job.send();
  const onChange = (form, name) => attempt((job) => preview(job, form, name));
  forms = job.files.map((file) => new FileForm(file, { isAlone: job.files.length === 1, onChange, onShare }));
  byId("file-forms").replaceChildren(...forms.map((form) => form.element));
  for (const form of forms) {
    showProgress(`Looking at ${form.file.name}`);
    await preview(job, form);
    if (form.found.problem && !form.found.problem.option) throw new Error(form.found.problem.message);
  }
  say("topics-hint", job.topicsFile && `The report will follow the topics in ${job.topicsFile.name}.`);
  showStep("confirm");
  byId("file-summary").focus();
}

function onShare(model) {
  attempt(async (job) => {
    for (const form of forms.filter((form) => form !== model && form.hasColumnsOf(model))) {
      form.chosen = { ...model.chosen };
      await preview(job, form);
    }
  });
}

async function preview(job, form, changed) {
  const asked = JSON.stringify(form.chosen);
  previewsAwaited++;
  byId("make").disabled = true;
  try {
    const found = await job.preview(forms.indexOf(form), form.chosen);
    if (asked === JSON.stringify(form.chosen)) form.show(found, changed);
    say("export-problem", "");
  } finally {
    previewsAwaited--;
    summarize(job);
  }
}

function summarize({ name }) {
  const seen = forms.filter((form) => form.found);
  const rows = seen.reduce((sum, form) => sum + form.found.rows, 0);
  byId("file-summary").textContent = rows ? `${name}: ${counted(rows, "row")}` : name;
  byId("make").disabled = previewsAwaited > 0 || seen.some((form) => form.found.problem);
  for (const form of seen) form.offerSharing(seen.filter((other) => other.hasColumnsOf(form)).length - 1);
}

function timeLeft(status, first) {
  const seconds = ((performance.now() - first.at) / 1000) * ((status.total - status.done) / (status.done - first.done));
  if (!Number.isFinite(seconds) || !seconds) return "";
  return ` · about ${seconds < 90 ? counted(Math.ceil(seconds / 5) * 5, "second") : counted(Math.round(seconds / 60), "minute")} left`;
}

async function makeReport(job, topics = job.topics) {
  showProgress("Starting");
  byId("cancel").focus();
  let first = {};
  const outcome = await job.report({ files: forms.map((form) => form.chosen), topics }, (status) => {
    if (status.stage !== first.stage) first = { ...status, at: performance.now() };
    const count = status.total > 100 ? `${status.done.toLocaleString("en")} of ${status.total.toLocaleString("en")}` : "";
    showProgress(STAGES[status.stage] ?? status.stage, status.done, status.total, count && count + timeLeft(status, first));
  });
  if (outcome.problem) throw new Error(`${outcome.problem.message}${outcome.problem.option ? " Check the columns above." : ""}`);
  showReport(outcome, job, (corrected) => byId("working").hidden && attempt((job) => makeReport(job, corrected)));
  showStep("done");
  byId("ready").focus();
}

byId("files").addEventListener("change", ({ target }) => {
  begin([...target.files]);
  target.value = "";
});
byId("columns").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(makeReport);
});
byId("cancel").addEventListener("click", () => {
  if (restingStep === "choose") return restart();
  job.stop("/report");
  showStep(restingStep);
  byId(hasReport() ? "ready" : "file-summary").focus();
});
byId("multilingual").addEventListener("change", () => {
  if (!byId("columns").hidden) for (const form of forms) attempt((job) => preview(job, form));
});
byId("change-columns").addEventListener("click", () => {
  closeReport();
  showStep("confirm");
  byId("file-summary").focus();
});
for (const button of document.querySelectorAll(".restart")) button.addEventListener("click", () => mayStartAgain() && restart());

// A file may be dropped anywhere: one that missed the target would otherwise replace the page.
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop" && byId("working").hidden) begin([...event.dataTransfer.files]);
  });
}
addEventListener("beforeunload", (event) => {
  if (!byId("working").hidden || holdsUnsavedReport()) event.preventDefault();
});
addEventListener("pagehide", () => restart());
