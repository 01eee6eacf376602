// One side of a change: its share, and the counts behind it, which open their reviews.
function tally(test, side, label, open, within) {
  const counts = [countLink(test.counts[side], open, within), " of ", countLink(test.totals[side], "all", within)];
  return box(
    `tally ${side ? "latest" : ""}`,
    html("strong", {}, percent(test.shares[side])),
    small(counts),
    small(label),
  );
}

// The chart holds the very periods that were compared, so its bars add up to the counts above it.
function alertPanel(alert, heading, open, reviews) {
  const within = alert.product ? { product: [alert.product] } : {};
  const tallies = alert.spans().map((span, side) => tally(alert, side, spanName(span), open, { ...within, ...span }));
  return html(
    "li",
    { class: `panel-item alert ${alert.isRising ? "bad" : "good"}` },
    box("headline", html("h3", {}, heading), signalBadge(alertSignal({ ...alert, product: null }))),
    hasChoice(facets().product) && quiet(alert.product ? isolated(alert.product) : "Across products"),
    box("tallies", tallies),
    barChart(alert.axis(), reviews.filter(among(alert.reviews)), { open, within, latest: alert.latest }),
  );
}

const panels = (items, draw, noun) => paged(html("ul", { class: "panels" }), items, draw, { first: 6, step: 12, noun });

function alertsCard(survey) {
  const { alerts } = survey.issueTrends();
  const draw = (alert) => {
    const issue = survey.issue(alert.place);
    return alertPanel(alert, issueLink(issue), issueKey(issue), issue.reviews);
  };
  const lead = alerts[0]?.isRising
    ? "Changes too large for chance, allowing for how many were looked at. A bar’s height is its share, and its number counts reviews."
    : noTrendSentence(survey);
  return card("Rising and falling issues", quiet(lead), alerts.length > 0 && panels(alerts, draw, "change"));
}

function jumpsCard(survey) {
  if (!hasChoice(facets().version)) return null;
  const draw = (jump) => {
    const issue = survey.issue(jump.place);
    const before = tally(jump, 0, "the versions just before", issueKey(issue), { version: jump.earlier });
    const after = tally(jump, 1, `version ${jump.version}`, issueKey(issue), { version: [jump.version] });
    return html(
      "li",
      { class: "panel-item jump bad" },
      html("h3", {}, issueLink(issue)),
      box("tallies", before, after),
    );
  };
  const none = quiet("No issue is clearly commoner in any version than in those before it.");
  return card("Jumps between versions", survey.jumps().length ? panels(survey.jumps(), draw, "jump") : none);
}

function changesCard(survey) {
  if (!facts.changes) return null;
  const told = (...content) => card("Since the previous report", content);
  if (!facts.changes.comparable)
    return told(quiet("The previous findings hold no issues, so issues can be compared from the next report on."));
  if (!changesApply(survey))
    return told(
      quiet(
        "The previous report’s reviews are not in this file, so they cannot be filtered or merged. Clear the filters and merges to compare.",
      ),
    );
  const changes = ranked(changesOf(survey), ({ status }) => -Object.keys(STATUS_LABELS).indexOf(status));
  const draw = ({ now, issue, status, reviews, shares }) => {
    const count = now ? survey.issue(now.place).count : 0;
    return tableRow(
      now ? issueLink(now) : isolated(issue),
      badge(STATUS_LABELS[status], isBad(status) ? "bad" : "good"),
      [percent(shares[0]), " ", small(number(reviews[0]))],
      [percent(count / survey.total), " ", small(countLink(count, now && issueKey(now)))],
    );
  };
  const [before, now] = facts.changes.reviews;
  return told(
    quiet(
      `${counted(before, "review")} then, and ${number(now)} now. `,
      `Issues that did not clearly change, or have under ${facts.rules.fewestToTell} reviews, are not listed.`,
    ),
    changes.length > 0 &&
      pagedTable("changes", ["Issue", "Change", "Then", "Now"], changes, draw, { first: 15, noun: "change" }),
  );
}

function courseCard(survey) {
  const [axis, issues] = [survey.axis(), survey.issuesOfKind("problem").filter((issue) => issue.count)];
  if (!axis) return null;
  const every = { heading: "Any problem", open: "kind:problem", reviews: survey.reviewsOfKind("problem") };
  const charts = [
    every,
    ...issues.map((one) => ({ heading: issueLink(one), open: issueKey(one), reviews: one.reviews })),
  ];
  const draw = ({ heading, open, reviews }) =>
    html("li", { class: "panel-item" }, html("h3", {}, heading), barChart(axis, reviews, { open }));
  const list = paged(html("ul", { class: "panels" }), charts, draw, {
    first: 6,
    step: 12,
    noun: "chart",
    printsWhole: false,
  });
  return card("The leading issues over time", quiet(chartNote(axis, survey.reviews)), list);
}

const trendsView = (survey) =>
  box(
    "stack",
    [changesCard, alertsCard, jumpsCard, courseCard].map((draw) => draw(survey)),
  );
