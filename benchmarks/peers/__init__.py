"""Accuracy, speed and memory of Plaudit and its peers. See docs/results.md."""
