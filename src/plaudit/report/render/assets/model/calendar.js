// The periods of some reviews, as in analysis/periods.py. Weeks end on their last day, so the latest is whole.
const MONTHS_IN = { month: 1, quarter: 3, year: 12 };
const MOST_BARS = 36;
const USUAL_IN_BAR = 40;
const EARLY_SHARE = 0.01;
const TRICKLE_SHARE = 0.15;

// Dates such as "Feb 2021" stand for their whole month.
const hasDays = once(() => columns.day.some((day) => day !== UNDATED && !startsMonth(day)));

function calendarOf(reviews) {
  const dated = facts.dates ? between(reviews, facts.dates.first, facts.dates.last) : [];
  if (!dated.length) return null;
  const [first, early, latest] = [0, Math.floor(dated.length * EARLY_SHARE), -1].map(
    (place) => columns.day[dated.at(place)],
  );
  const last = hasDays() ? latest : monthStart(monthOf(latest) + 1) - 1;
  const numberOf = (unit, day) =>
    unit in MONTHS_IN
      ? Math.floor(monthOf(day) / MONTHS_IN[unit])
      : Math.ceil((day - last) / (unit === "week" ? 7 : 1));
  const startOf = (unit, number) =>
    unit in MONTHS_IN ? monthStart(number * MONTHS_IN[unit]) : last + (unit === "week" ? 7 * number - 6 : number);

  // From the start of period `from` to the end of period `to`. Reviews need not lie on its very first and last days.
  function span(unit, from, to = from) {
    const [start, end] = [startOf(unit, from), startOf(unit, to + 1) - 1];
    const slack = unit in MONTHS_IN ? Math.min(Math.floor((end - start) / 10), 6) : 0;
    const lateStart = slack && dateOf(first).getUTCDate() <= 4 ? monthStart(monthOf(first)) : first;
    return { since: first - start > slack ? lateStart : start, until: end - last > slack ? last : end };
  }

  // Those of `some` that fall in the periods from `from` to `to`.
  const during = (some, unit, from, to = from) =>
    between(some, Math.max(first, startOf(unit, from)), Math.min(last, startOf(unit, to + 1) - 1));
  return { dated, first, early, last, numberOf, span, during };
}

// The periods from `from` to `to` in which the calendar has days, and a way to count any reviews by them.
function axisOf(calendar, reviews, unit, wantedFrom, to) {
  const from = Math.max(wantedFrom, calendar.numberOf(unit, calendar.first));
  const count = (some) => range(to - from + 1, from).map((number) => calendar.during(some, unit, number).length);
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
