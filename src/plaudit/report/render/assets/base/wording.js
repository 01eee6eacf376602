const NUMBERS = new Intl.NumberFormat("en-US");
const number = (value) => NUMBERS.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const verbFor = (count, verb) => (count === 1 ? `${verb}s` : verb);
const capitalised = (text) => text.replace(/^./u, (first) => first.toUpperCase());
const oneLine = (text) => text.trim().replace(/\s+/g, " ");

// The middle goes, since long names that differ often do so at the end.
function shorten(text, length) {
  const characters = [...text];
  if (characters.length <= length) return text;
  const tail = Math.floor(length / 3);
  return `${characters.slice(0, length - tail - 1).join("")}…${characters.slice(-tail).join("")}`;
}

function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

// The findings keep two decimals and show one, so the page rounds twice as well.
const oneDecimal = (value) => (Math.round(Math.round(Math.abs(value) * 100) / 10) / 10).toFixed(1);
const signed = (value) => `${oneDecimal(value) === "0.0" ? "" : value < 0 ? "−" : "+"}${oneDecimal(value)}`;
const shareOf = (count, total) => (total ? count / total : 0);
const outOf = (count, total) => `${number(count)} of ${counted(total, "review")}`;
