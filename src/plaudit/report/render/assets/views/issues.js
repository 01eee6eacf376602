// The first screen: safety reports, then what to fix, with what is changing beside them.
const SAFETY_ROWS = 2;
const FIRST_ISSUES = 10;

// A single report of harm is worth a ticket, though it forms no issue.
function safetyActions(survey) {
  const reviews = survey.reviewsOfKind("safety");
  const copy = copyButton("all safety reports", () => safetyTicket(survey));
  return box(
    "actions",
    readLink(reviews.length > 1 ? `Read all ${number(reviews.length)}` : "Read it", "kind:safety"),
    copy,
  );
}

function safetyCard(survey) {
  const { length } = survey.reviewsOfKind("safety");
  const issues = ranked(survey.issuesOfKind("safety"), (issue) => issue.count);
  if (!length && !issues.length) return null;
  const draw = (issue) => issueCard(survey, issue, null);
  const loose = looseQuotes(survey, "safety", SAFETY_ROWS - issues.filter((issue) => issue.count).length);
  const heading = `${counted(length, "review")} ${verbFor(length, "report")} a safety risk`;
  return html(
    "section",
    { class: "card safety-card" },
    box("card-head", html("h2", {}, icon("warning"), heading), length > 0 && safetyActions(survey)),
    issues.length > 0 &&
      paged(html("ul", { class: "issues" }), issues, draw, { first: SAFETY_ROWS, noun: "safety issue" }),
    loose.length > 0 && box("loose", loose),
  );
}

function fixLead(survey, issues) {
  const { length } = survey.reviewsOfKind("problem");
  if (!length && !issues[0]?.count)
    return survey.inNoIssue().length ? "No review says what is wrong." : "No complaint was found.";
  const reporting = [
    countLink(length, "kind:problem", {}, counted(length, "review")),
    ` ${verbFor(length, "report")} a problem. `,
  ];
  if (!issues[0]?.count) return [reporting, "No issue stands out."];
  if (issues[0].count < facts.rules.fewestToRank) return [reporting, "That is too few to say what comes first."];
  return [reporting, facts.stars ? `Ranked by reviews and ${starNoun()}s lost.` : "Ranked by reviews."];
}

function fixCard(survey) {
  const issues = survey.issuesOfKind("problem");
  const loose = issues[0]?.count ? [] : looseQuotes(survey, "problem", 5);
  return html(
    "section",
    { class: "card fix-card" },
    box("card-head", html("h2", {}, "Fix first"), quiet(fixLead(survey, issues))),
    issues.length > 0 && issueList(survey, issues, FIRST_ISSUES, "issue"),
    loose.length > 0 && box("loose", loose),
  );
}

const issuesView = (survey) =>
  box("columns", box("stack", safetyCard(survey), fixCard(survey)), box("stack sidebar", sidebar(survey)));
