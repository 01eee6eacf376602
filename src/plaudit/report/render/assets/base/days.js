// A day is a number, counted from 1970.
const UNDATED = -(2 ** 31);
const DAY_MS = 86_400_000;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const dateOf = (day) => new Date(day * DAY_MS);
const isoDay = (day) => dateOf(day).toISOString().slice(0, 10);
const dayFromIso = (text) => (/^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) / DAY_MS : NaN);
const monthStart = (month) => Date.UTC(1970, month) / DAY_MS;
const startsMonth = (day) => dateOf(day).getUTCDate() === 1;

function monthOf(day) {
  const date = dateOf(day);
  return (date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth();
}

function dayParts(day) {
  const date = dateOf(day);
  return [date.getUTCDate(), MONTHS[date.getUTCMonth()], date.getUTCFullYear()];
}

const dayName = (day) => dayParts(day).join(" ");

// "Oct–Dec 2025", or "1 Oct–12 Dec 2025" where the span holds part of a month.
function spanName({ since, until }) {
  const areWholeMonths = startsMonth(since) && startsMonth(until + 1);
  const [first, last] = [since, until].map((day) => dayParts(day).slice(areWholeMonths ? 1 : 0));
  if (first.at(-1) !== last.at(-1)) return `${first.join(" ")} to ${last.join(" ")}`;
  const differing = first.slice(0, first.findLastIndex((part, place) => part !== last[place]) + 1);
  return differing.length ? `${differing.join(" ")}–${last.join(" ")}` : last.join(" ");
}

function periodLabel({ since }, unit) {
  const [day, month, year] = dayParts(since);
  if (unit === "year") return `${year}`;
  if (unit === "quarter") return `Q${Math.floor(MONTHS.indexOf(month) / 3) + 1} ${year}`;
  return unit === "month" ? `${month} ${year}` : `${day} ${month}`;
}
