// One pasted review and its result.
import { byId, element, say } from "./dom.js";
import { ask } from "./service.js";

const EXAMPLES = [
  "Lovely sound and very comfortable, but the battery died in a week and customer service was useless.",
  "The room was spotless and the staff were wonderful. Breakfast was a bit overpriced, but we will be back.",
  "Stopped working after three days. The lid leaks and the handle feels cheap. Very disappointed.",
];
const STATUSES = {
  empty: "There are no words here to read.",
  unreadable: "The model knows too few of these words to judge them. The review may be in another language.",
  too_long: "This is too long for one review. For many reviews, use the export report.",
};
const SENTIMENTS = { positive: "+ Praise", negative: "− Complaint", neutral: "Mention" };
const percent = (share) => `${Math.round(share * 100)}%`;
let latest = 0;
let examplesShown = 0;

function showRating(rating) {
  byId("rating").replaceChildren();
  byId("chances").replaceChildren();
  if (!rating) return;
  const chances = Object.entries(rating.probabilities);
  const isStars = "5" in rating.probabilities && chances.every(([label]) => /^[1-5]$/.test(label));
  const shown = isStars
    ? element("strong", { role: "img", ariaLabel: `${rating.label} of 5 stars` }, "★".repeat(rating.label).padEnd(5, "☆"))
    : element("strong", {}, String(rating.label));
  const best = Math.max(...chances.map(([, chance]) => chance));
  byId("rating").append(shown, element("span", { className: "hint" }, `${percent(best)} likely`));
  for (const [label, chance] of chances) {
    const bar = element("i", {});
    bar.style.height = percent(chance / best);
    const tip = `${label}: ${percent(chance)}`;
    const className = chance === best ? "chance chosen" : "chance";
    byId("chances").append(element("span", { className, role: "img", title: tip }, bar, label));
  }
}

function markedText({ text, highlights, aspects }) {
  const points = Array.from(text); // offsets count code points, and JavaScript's strings do not
  const words = highlights ?? [];
  const terms = (aspects ?? []).map((aspect) => aspect.term).filter(Boolean);
  const edges = new Set([0, points.length, ...[...words, ...terms].flatMap((span) => [span.start, span.end])]);
  const strongest = Math.max(...words.map((word) => Math.abs(word.weight)));
  return [...edges].sort((one, other) => one - other).map((start, place, sorted) => {
    const covers = (span) => span.start <= start && start < span.end;
    const word = words.find(covers);
    const piece = element(word ? "mark" : "span", {}, points.slice(start, sorted[place + 1] ?? start).join(""));
    piece.classList.toggle("term", terms.some(covers));
    if (word) {
      piece.classList.add(word.weight > 0 ? "positive" : "negative");
      piece.style.setProperty("--strength", percent(0.1 + (0.25 * Math.abs(word.weight)) / strongest));
      piece.title = `${word.weight > 0 ? "+" : ""}${word.weight.toFixed(2)}`;
    }
    return piece;
  });
}

function aspectRow({ term, phrase, sentiment }) {
  const about = element("span", {}, term ? element("strong", {}, term.text) : "Overall", " ");
  if (phrase) about.append(element("q", {}, phrase.text));
  return element("li", { className: sentiment }, element("span", { className: "badge" }, SENTIMENTS[sentiment]), about);
}

function show(result) {
  showRating(result.rating);
  say("title", result.title);
  byId("marked").replaceChildren(...markedText(result));
  byId("legend").hidden = !result.highlights?.length;
  byId("aspects").replaceChildren(...(result.aspects ?? []).map(aspectRow));
  const unread = Object.keys(result.skipped).filter((task) => result.skipped[task] === "unreadable");
  const nothingFound = result.aspects?.length === 0 && "No particular praise or complaint was found.";
  say("remarks", unread.length ? `The model knows too few of these words to give: ${unread.join(", ")}.` : nothingFound || "");
}

async function analyze(event) {
  event.preventDefault();
  const turn = ++latest;
  const outcome = await ask("POST", "v1/analyze", { json: { texts: [byId("text").value] } }).catch((error) => ({ error }));
  if (turn !== latest) return;
  const result = outcome.results?.[0];
  const isRead = result?.status === "ok";
  byId("result").hidden = !isRead;
  say("review-problem", isRead ? "" : (outcome.error?.message ?? STATUSES[result.status] ?? "This could not be analyzed."));
  if (isRead) show(result);
}

byId("review-form").addEventListener("submit", analyze);
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("review-form").requestSubmit();
});
byId("example").addEventListener("click", () => {
  byId("text").value = EXAMPLES[examplesShown++ % EXAMPLES.length];
  byId("review-form").requestSubmit();
});
