// A finished report: its frame and its downloads. The page holds the only lasting copy.
import { byId, counted, element, say } from "./dom.js";

const links = () => byId("finished").querySelectorAll("a[data-output]");
let onRemake;
let isDownloaded = false;

export const hasReport = () => byId("viewer").childElementCount > 0;
export const holdsUnsavedReport = () => hasReport() && !isDownloaded;

export function closeReport() {
  byId("viewer").replaceChildren();
  for (const link of links()) URL.revokeObjectURL(link.href);
}

/** `remake(topics)` is called when the person has corrected the report, with the text of a topics file. */
export function showReport({ outputs, analyzed, unread }, job, remake) {
  const heading = hasReport() ? "The report is remade with your corrections" : "Your report is ready";
  const isThin = unread > analyzed;
  byId("ready").textContent = isThin ? `Only ${counted(analyzed, "review")} could be read` : heading;
  const cause = "could not be read, perhaps for being in another language, so this report says little about your export";
  say("thin", isThin && `${counted(unread, "row")} ${cause}. If a column holds a translation, change the columns.`);

  closeReport();
  [onRemake, isDownloaded] = [remake, false];
  const files = { ...outputs, "topics.toml": job.topics && new Blob([job.topics]) };
  const stem = job.files[0].name.replace(/\.\w+(\.gz)?$/, "");
  for (const link of links()) {
    const name = link.dataset.output;
    link.hidden = !files[name];
    if (files[name]) Object.assign(link, { href: URL.createObjectURL(files[name]), download: `${stem}-${name}` });
  }
  const frame = element("iframe", { src: "assets/viewer.html", title: "The report", allow: "clipboard-write *" });
  frame.addEventListener("load", async () => frame.contentWindow.postMessage(await outputs["report.html"].text(), "*"), { once: true });
  byId("viewer").append(frame);
}

addEventListener("message", ({ source, data }) => {
  if (!source || source !== byId("viewer").firstElementChild?.contentWindow) return;
  if (data?.type === "plaudit:ready") source.postMessage({ type: "plaudit:can-remake" }, "*");
  if (data?.type === "plaudit:remake" && typeof data.topics === "string") onRemake(data.topics);
});
for (const link of links()) link.addEventListener("click", () => (isDownloaded = true));
