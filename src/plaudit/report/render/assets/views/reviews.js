const ISSUES_BESIDE_REVIEWS = 12;

function reviewsView(survey) {
  const order = quiet(facts.dates && "Newest first. ", "Problems, safety risks and requests are marked.");
  const head = box("card-head", html("h2", {}, counted(survey.total, "review")), order);
  const reading = html("section", { class: "card" }, head, reviewList(survey, selectionOf(survey, "all")));
  const every = facts.kinds.flatMap(survey.issuesOfKind).filter((issue) => issue.count);
  const draw = (issue) => html("li", {}, issueRow(issue));
  const list = paged(
    sideList([]),
    ranked(every, (issue) => issue.count),
    draw,
    { first: ISSUES_BESIDE_REVIEWS, noun: "issue" },
  );
  return box(
    "columns",
    reading,
    box("stack sidebar", every.length > 0 && card("Issues in these reviews", list), starsCard(survey)),
  );
}
