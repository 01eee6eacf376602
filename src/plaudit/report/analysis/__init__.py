"""Ranks, trends and comparisons, as typed findings."""
