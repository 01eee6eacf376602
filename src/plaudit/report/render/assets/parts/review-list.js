const FIRST_REVIEWS = 20;

function drawStars(review) {
  if (!starsOf(review)) return null;
  const filled = wholeStars(review);
  const attributes = { class: "stars", role: "img", "aria-label": starsOf(review) };
  const stars = html("span", attributes, "★".repeat(filled), "☆".repeat(5 - filled));
  return html("span", {}, stars, facts.stars === "predicted" && " predicted");
}

function drawWords(review, spans) {
  if (!hasWords(review)) return quiet("This review’s words are left out, to keep the file small. Its row has them.");
  const [text, titleLength] = [textOf(review), columns.titleLength[review]];
  return [
    titleLength > 0 && html("p", { class: "title", dir: "auto" }, marked(text, spans, 0, titleLength)),
    html("p", { class: "words", dir: "auto" }, marked(text, spans, titleLength + 1, text.length)),
  ];
}

function issueChips(survey, review, openIssue) {
  const places = union(statementsOf(review).map((statement) => survey.book.issueOf[statement]));
  const issues = places.filter((place) => place >= 0 && place !== openIssue?.place).map((p) => survey.book.issues[p]);
  return issues.map(({ name, id, kind }) => readLink(isolated(name), `issue:${id}`, {}, { class: `chip ${kind}` }));
}

function excludeButton({ issue, wanted }, review) {
  const edits = () => wanted(review).map((statement) => ["exclude", issue.id, quoteOf(statement)]);
  return button("Not this issue", () => goInDrawer({ edits: [...state.edits, ...edits()] }), { class: "subtle" });
}

function drawReview(survey, selection, review) {
  const spans = [...selection.spansOf(review), ...matchSpans(review, searchTerms(survey.filter.q ?? ""))];
  const details = [drawStars(review), ...detailsOf(review).map(isolated), isolated(rowName(review))];
  const chips = issueChips(survey, review, selection.issue);
  return html(
    "li",
    { class: "review" },
    box(
      "about",
      small(joined(details, " · ")),
      selection.issue && hasWords(review) && excludeButton(selection, review),
    ),
    drawWords(review, spans),
    chips.length > 0 && box("chips", small(selection.issue ? "Also in" : "In"), chips),
  );
}

function reviewList(survey, selection, reviews = selection.reviews, first = FIRST_REVIEWS) {
  const draw = (review) => drawReview(survey, selection, review);
  return paged(html("ul", { class: "reviews" }), reviews, draw, {
    first,
    step: 50,
    noun: "review",
    printsWhole: false,
  });
}
