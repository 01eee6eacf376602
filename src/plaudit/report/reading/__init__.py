"""From the rows of an export to its distinct reviews, with what the models found in each."""
