function requestsView(survey) {
  const [{ length }, issues] = [survey.reviewsOfKind("request"), survey.issuesOfKind("request")];
  const asking = [
    countLink(length, "kind:request", {}, counted(length, "review")),
    ` ${verbFor(length, "ask")} for something.`,
  ];
  const loose = looseQuotes(survey, "request", 5);
  return html(
    "section",
    { class: "card requests-card" },
    box("card-head", html("h2", {}, "What people ask for"), quiet(length ? asking : "No review asks for anything.")),
    issues.length > 0 && issueList(survey, issues, FIRST_ISSUES, "request"),
    loose.length > 0 && box("loose", html("h3", {}, "A few that are in no group"), loose),
  );
}
