"""Bytes to records: one file for each format."""
