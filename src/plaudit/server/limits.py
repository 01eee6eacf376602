"""How much the service takes on."""

from dataclasses import dataclass

MEGABYTE = 1_000_000
MOST_TERMS_PER_TEXT = 100
MOST_MENTIONS_PER_REQUEST = 20_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """In `queued_texts`, a text counts once more for each thousand characters, and for each term given with it."""

    body_bytes: int = 8 * MEGABYTE
    texts_per_request: int = 1000
    queued_texts: int = 4000
    upload_bytes: int = 1000 * MEGABYTE
    uploads: int = 8
    upload_idle_seconds: float = 1800


def as_megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,g} MB"
