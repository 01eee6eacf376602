"""Scores for a model's answers, each with a bootstrap interval and the majority baseline."""
