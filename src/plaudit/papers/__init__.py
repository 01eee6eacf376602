"""The systems, tables and figures of the two papers. `catalog.reproduce` is the way in."""
