// The periods of some reviews, as in analysis/periods.py. Weeks end on their last day, so the latest is whole.
const MONTHS_IN = { month: 1, quarter: 3, year: 12 };
const MOST_BARS = 36;
const USUAL_IN_BAR = 40;
const EARLY_SHARE = 0.01;
const TRICKLE_SHARE = 0.15;

const isCharted = (review) => columns.day[review] >= facts.dates.first && columns.day[review] <= facts.dates.last;
const monthColumn = once(() => columns.day.map((day) => (day === UNDATED ? UNDATED : monthOf(day))));
// Dates such as "Feb 2021" stand for their whole month.
const hasDays = once(() => columns.day.some((day) => day !== UNDATED && !startsMonth(day)));

function calendarOf(reviews) {
  const dated = facts.dates ? reviews.filter(isCharted) : [];
  if (!dated.length) return null;
  const [{ day }, month] = [columns, monthColumn()];
  const days = dated.map((review) => day[review]).sort();
  const [first, last] = [days[0], hasDays() ? days.at(-1) : monthStart(monthOf(days.at(-1)) + 1) - 1];
  const numberOf = (unit, itsDay, itsMonth = monthOf(itsDay)) =>
    unit in MONTHS_IN ? Math.floor(itsMonth / MONTHS_IN[unit]) : Math.ceil((itsDay - last) / (unit === "week" ? 7 : 1));
  const startOf = (unit, number) =>
    unit in MONTHS_IN ? monthStart(number * MONTHS_IN[unit]) : last + (unit === "week" ? 7 * number - 6 : number);

  // From the start of period `from` to the end of period `to`. Reviews need not lie on its very first and last days.
  function span(unit, from, to = from) {
    const [start, end] = [startOf(unit, from), startOf(unit, to + 1) - 1];
    const slack = unit in MONTHS_IN ? Math.min(Math.floor((end - start) / 10), 6) : 0;
    const lateStart = slack && dateOf(first).getUTCDate() <= 4 ? monthStart(monthOf(first)) : first;
    return { since: first - start > slack ? lateStart : start, until: end - last > slack ? last : end };
  }

  // Those of `some` that fall in each period from `from` to `to`.
  function split(some, unit, from, to) {
    const parts = emptyLists(to - from + 1);
    for (const review of some) {
      if (isCharted(review)) parts[numberOf(unit, day[review], month[review]) - from]?.push(review);
    }
    return parts;
  }
  return { dated, first, last, early: days[Math.floor(days.length * EARLY_SHARE)], numberOf, span, split };
}

// The periods from `from` to `to` in which the calendar has days, and a way to count any reviews by them.
function axisOf(calendar, reviews, unit, wantedFrom, to) {
  const from = Math.max(wantedFrom, calendar.numberOf(unit, calendar.first));
  const count = (some) => calendar.split(some, unit, from, to).map((part) => part.length);
  const periods = count(reviews).map((total, place) => ({ ...calendar.span(unit, from + place), total }));
  return { unit, from, periods, count };
}

// An export often starts with a trickle of reviews, whose shares would be noise.
function filledAxis(calendar, unit) {
  const [first, early, to] = [calendar.first, calendar.early, calendar.last].map((day) => calendar.numberOf(unit, day));
  if (to - early > 3 * MOST_BARS) return null;
  const whole = axisOf(calendar, calendar.dated, unit, Math.max(first, to - 3 * MOST_BARS), to);
  const thin = whole.periods.findIndex((period) => period.total >= facts.rules.fewestInPeriod);
  const isTrickle =
    thin > 0 && sumOf(whole.periods.slice(0, thin), (period) => period.total) < TRICKLE_SHARE * calendar.dated.length;
  const from = isTrickle ? whole.from + thin : whole.periods.length > MOST_BARS ? early : whole.from;
  return to > from && to - from < MOST_BARS ? axisOf(calendar, calendar.dated, unit, from, to) : null;
}

// The shortest unit that the reviews fill, or failing that the longest that still shows a course.
function chartAxis(calendar) {
  const axes = [];
  for (const unit of [...(hasDays() ? ["day", "week"] : []), ...Object.keys(MONTHS_IN)]) {
    const axis = filledAxis(calendar, unit);
    if (!axis) continue;
    const totals = Int32Array.from(axis.periods, (period) => period.total).sort();
    if (totals.length > 2 && totals[totals.length >> 1] >= USUAL_IN_BAR) return axis;
    axes.push(axis);
  }
  return axes.findLast((axis) => axis.periods.length > 3) ?? axes[0] ?? null;
}
