"""The bundled statements model: its labels, its tagger and its statement encoder."""
