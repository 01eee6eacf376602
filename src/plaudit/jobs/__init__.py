"""Run an analyzer over files: as one stream, or as a job that can be resumed."""
