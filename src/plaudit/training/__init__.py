"""Data sets, losses, fitting, export and model cards. Needs the `train` extra."""
