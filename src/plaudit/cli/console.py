"""Messages for people. They go to standard error, and users' text in them stays text."""

import re
import sys

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Replace what a terminal would obey, one character for one so that offsets still fit."""
    return _CONTROLS.sub("\ufffd", text.replace("\r", " "))


def note(message: str) -> None:
    print(inert(message), file=sys.stderr)
