const TICKET_QUOTES = 5;
const TICKET_SAFETY_QUOTES = 20;

// Trackers read Markdown, call people by "@" and link "#12". A customer's words must do none of that.
const inert = (text) =>
  oneLine(text)
    .replace(/[\\`*_[\]<>|~$&]/g, "\\$&")
    .replace(/[@#]/g, "$&\u2060");

function ticketText(survey, { title, count, points, quotes, id }) {
  const period = survey.calendar && spanName({ since: survey.calendar.first, until: survey.calendar.last });
  const source = [facts.source, ...filterPhrases(without(without(survey.filter, "since"), "until")), period, id];
  const extent = `${outOf(count, survey.total)} (${percent(shareOf(count, survey.total))}).`;
  const quoted = quotes.map((quote) => {
    const about = [starsOf(quote.review), ...detailsOf(quote.review, 80), rowName(quote.review)].filter(Boolean);
    return `> “${inert(excerptText(quote))}” (${inert(about.join(", "))})`;
  });
  const blocks = [
    `## ${inert(title)}`,
    [extent, ...points]
      .filter(Boolean)
      .map((point) => `- ${inert(point)}`)
      .join("\n"),
    ...quoted,
    `Source: ${inert(source.filter(Boolean).join("; "))}.`,
  ];
  return `${blocks.join("\n\n")}\n`;
}

function issueTicket(survey, issue) {
  const signals = signalsOf(survey, issue).map((signal) => signal.sentence);
  const isTested = survey.issueTrends().tested.has(issue.place);
  return ticketText(survey, {
    title: ({ safety: "Safety: ", request: "Request: " }[issue.kind] ?? "") + capitalised(issue.name),
    count: issue.count,
    points: [
      issue.description && `Meaning: ${issue.description}`,
      issue.cost && costSentence(issue.cost),
      ...(signals.length || !isTested ? signals : ["No clear rise or fall."]),
    ],
    quotes: issueQuotes(survey, issue, TICKET_QUOTES),
    id: `Plaudit issue ${issue.id}`,
  });
}

function safetyTicket(survey) {
  const reviews = survey.reviewsOfKind("safety");
  const statements = rankedStatements(reviews.filter(hasWords), (statement) => kindOf(statement) === "safety");
  const quotes = repeatsLast(statements, wordingOf).slice(0, TICKET_SAFETY_QUOTES).map(statementQuote);
  const points = [quotes.length < reviews.length && `${quotes.length} are quoted here. The report has them all.`];
  return ticketText(survey, {
    title: "Safety: reviews that report harm or a risk of it",
    count: reviews.length,
    points,
    quotes,
  });
}

// For a browser that does not let the page write to the clipboard.
function showTicket(text) {
  const field = html("textarea", { readonly: true, rows: 14, "aria-label": "The ticket" }, text);
  const close = button("Close", () => byId("ticket").close());
  refill(byId("ticket"), paragraph("The browser would not copy the ticket. Copy it from here."), field, close);
  byId("ticket").showModal();
  field.select();
}

function copyButton(subject, write, look = "") {
  const label = html("span", { "aria-live": "polite" }, "Copy ticket");
  async function copy() {
    const text = write();
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return showTicket(text);
    }
    label.textContent = "Copied";
    setTimeout(() => (label.textContent = "Copy ticket"), 2000);
  }
  return button([icon("copy"), label, unseen(`: ${subject}`)], copy, { class: `ticket ${look}` });
}

const ticketButton = (survey, issue, look) => copyButton(issue.name, () => issueTicket(survey, issue), look);
