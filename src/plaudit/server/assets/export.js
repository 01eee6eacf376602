// From a dropped export to its report: choose, confirm, work, done.
import { pointAt, showColumns } from "./columns.js";
import { byId, counted, element, say } from "./dom.js";
import { ask, call } from "./service.js";

const POLL_MILLISECONDS = 400;
const STAGES = { Waiting: "Waiting for another report to finish", Reading: "Reading the rows", Analyzing: "Analyzing the reviews" };
let job = null;

/** One export's stay on the service. Ending it stops its requests and deletes it there. */
class Job {
  chosen = {};
  previews = 0;
  isDownloaded = false;
  #ended = new AbortController();

  constructor(files) {
    this.files = files;
    this.name = files.length > 1 ? counted(files.length, "file") : files[0].name;
  }

  async call(method, path, options) {
    return call(method, `uploads/${this.id}${path}`, { ...options, signal: this.#ended.signal });
  }

  async ask(...request) {
    return (await this.call(...request)).json();
  }

  async end() {
    this.#ended.abort();
    const { id } = this;
    this.id = undefined;
    if (id) await call("DELETE", `uploads/${id}`, { keepalive: true }).catch(() => {});
  }
}

function showStep(step, problem) {
  for (const part of document.querySelectorAll("[data-step]")) part.hidden = part.dataset.step !== step;
  say("export-problem", problem);
}

function showProgress(stage, done = 0, total = 0, remaining = "") {
  showStep("work");
  if (byId("stage").textContent !== stage) byId("stage").textContent = stage;
  if (done) Object.assign(byId("progress"), { max: total, value: done });
  else byId("progress").removeAttribute("value");
  byId("remaining").textContent = remaining;
}

function restart(problem) {
  job?.end();
  job = null;
  byId("columns").reset();
  byId("more").open = false;
  byId("viewer").replaceChildren();
  for (const link of byId("finished").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  showStep("choose", problem);
}

/** Run a step of the current job. Its failure is shown unless the person has moved on. */
async function attempt(step) {
  const current = job;
  try {
    await step(current);
  } catch (error) {
    if (job === current) restart(error.message);
    else current.end();
  }
}

// The page holds the only copy of a finished report.
const holdsUnsavedReport = () => !byId("finished").hidden && !job.isDownloaded;
const mayStartAgain = () => !holdsUnsavedReport() || confirm("This report has not been downloaded. Discard it?");

function begin(files) {
  if (!files.length || !mayStartAgain()) return;
  restart();
  job = new Job(files);
  attempt(send);
}

async function send(job) {
  showProgress(`Sending ${job.name}`);
  const { limits } = await ask("GET", "v1/models");
  if (job.files.reduce((size, file) => size + file.size, 0) > limits.upload_bytes) {
    throw new Error(`${job.name} is over this page's limit of ${limits.upload_bytes / 1e6} MB. Split it, or use “plaudit report”.`);
  }
  for (const file of job.files) {
    await file.slice(0, 1).arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, drop the files that are in it.`);
    });
  }
  job.id = (await ask("POST", "uploads")).id;
  for (const file of job.files) await job.call("POST", `/files?${new URLSearchParams({ name: file.name })}`, { body: file });
  showProgress(`Looking at ${job.name}`);
  await preview(job);
  byId("file-summary").focus();
}

async function preview(job) {
  const turn = ++job.previews;
  byId("make").disabled = true;
  const found = await job.ask("POST", "/preview", { json: job.chosen });
  if (turn !== job.previews) return;
  if (found.problem && !found.problem.option && !Object.keys(job.chosen).length) throw new Error(found.problem.message);
  byId("file-summary").textContent = found.rows ? `${job.name}: ${counted(found.rows, "row")}` : job.name;
  showColumns(found, job.chosen);
  showStep("confirm", pointAt(found.problem));
  byId("make").disabled = Boolean(found.problem);
}

function timeLeft(status, first) {
  const seconds = ((performance.now() - first.at) / 1000) * ((status.total - status.done) / (status.done - first.done));
  if (!Number.isFinite(seconds) || !seconds) return "";
  return ` · about ${seconds < 90 ? counted(Math.ceil(seconds / 5) * 5, "second") : counted(Math.round(seconds / 60), "minute")} left`;
}

async function makeReport(job) {
  showProgress("Starting");
  let status = await job.ask("POST", "/report", { json: job.chosen });
  let first = {};
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    status = await job.ask("GET", "");
    if (status.state !== "working") break;
    if (status.stage !== first.stage) first = { ...status, at: performance.now() };
    const count = status.total > 100 ? `${status.done.toLocaleString("en")} of ${status.total.toLocaleString("en")}` : "";
    showProgress(STAGES[status.stage] ?? status.stage, status.done, status.total, count && count + timeLeft(status, first));
  }
  if (status.problem) showStep("confirm", pointAt(status.problem));
  else await showReport(job);
}

async function showReport(job) {
  const download = async (name) => (await job.call("GET", `/outputs/${name}`)).blob();
  const [page, sheet] = await Promise.all([download("report.html"), download("findings.xlsx")]);
  await job.end();
  const stem = job.files[0].name.replace(/\.\w+(\.gz)?$/, "");
  Object.assign(byId("download-page"), { href: URL.createObjectURL(page), download: `${stem}-report.html` });
  Object.assign(byId("download-sheet"), { href: URL.createObjectURL(sheet), download: `${stem}-findings.xlsx` });
  const frame = element("iframe", { src: "assets/viewer.html", title: "The report" });
  frame.addEventListener("load", async () => frame.contentWindow.postMessage(await page.text(), "*"), { once: true });
  byId("viewer").replaceChildren(frame);
  showStep("done");
  byId("ready").focus();
}

byId("files").addEventListener("change", ({ target }) => {
  begin([...target.files]);
  target.value = "";
});
byId("columns").addEventListener("change", ({ target }) => {
  job.chosen[target.name] = target.value || (target.name.endsWith("_column") ? "" : null);
  attempt(preview);
});
byId("columns").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(makeReport);
});
for (const button of document.querySelectorAll(".restart")) button.addEventListener("click", () => mayStartAgain() && restart());
for (const link of byId("finished").querySelectorAll("a")) link.addEventListener("click", () => (job.isDownloaded = true));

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
