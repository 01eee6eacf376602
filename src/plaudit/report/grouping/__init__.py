"""Which statements are one issue, and which opinions are about one topic."""
