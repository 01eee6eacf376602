const wordlessNotice = () =>
  wordless() > 0 &&
  `To keep this file small, the words of ${outOf(wordless(), columns.day.length)} are left out. They are in every ` +
    "count, but cannot be searched or read here. A report on part of the export would hold them all.";

function aboutView(survey) {
  const { sources, read, association } = facts.about;
  const dated = calendarOf(everyReview())?.dated.length;
  const undated = dated != null && columns.day.length - dated;
  const entries = {
    Source: [
      ...sources,
      "Row numbers are those that a spreadsheet shows. E-mail addresses and phone numbers are hidden.",
    ],
    "What was read": [
      read.join(" "),
      undated > 0 &&
        `Left out of trends only: ${counted(undated, "review")} with no date, or one far from all the others.`,
      wordlessNotice(),
    ],
    Issues: [
      "A model marks each stretch of a review that reports a problem or a safety risk, or asks for something. Those " +
        "that mean the same form an issue. A review counts once in an issue, and may be in several. The model misses " +
        "some and misreads others, so read the quotes before you act.",
    ],
    Stars: [
      facts.stars &&
        `An issue’s stars are its star gap: how far its reviews lie from the same product’s others. ${association}`,
    ],
    Trends: [
      facts.dates &&
        "The latest weeks or months are compared with the time before, within each product, so more reviews or another " +
          `mix of products is no change. This view makes ${counted(survey.issueTrends().tests, "comparison")} and ` +
          `corrects for them: at most 1 view in ${Math.round(1 / facts.rules.falseAlarmRate)} should show a change that ` +
          "is only chance. If you try many filters, expect a few.",
    ],
    Corrections: [
      "Open an issue to rename, merge or drop it, or to take a review out of it. The page’s address keeps your " +
        "corrections. To make them last, download the topics file and give it to whoever makes the next report.",
    ],
  };
  const drawn = Object.entries(entries).map(([term, texts]) => {
    const paragraphs = texts.filter(Boolean).map((text) => paragraph(text));
    return paragraphs.length > 0 && [html("dt", {}, term), html("dd", {}, paragraphs)];
  });
  return card("About this report", html("dl", {}, drawn), quiet("Made with Plaudit."));
}
