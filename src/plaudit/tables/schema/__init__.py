"""Which column is what, and what its cells mean."""
