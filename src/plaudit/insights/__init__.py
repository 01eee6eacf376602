"""Topics, their ranking and their trends: the numbers behind a report."""
