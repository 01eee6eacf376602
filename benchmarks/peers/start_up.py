"""Seconds from a cold process to one answer."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.peers.systems import BERT

TASK = "text-classification"
REVIEW = "Lovely sound, but the battery died in a week."
COMMANDS = {
    "Plaudit": [str(Path(sys.executable).with_name("plaudit")), "analyze", "--text", REVIEW],
    "BERT": [sys.executable, "-c", f"import transformers; transformers.pipeline({TASK!r}, {BERT!r})({REVIEW!r})"],
}
TRIES = 3


def start_up_seconds() -> dict[str, float]:
    """The best of a few tries, with bytecode cached and BERT spared its calls to the Hub."""
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "PYTHONDONTWRITEBYTECODE": ""}

    def seconds(command: list[str]) -> float:
        began = time.perf_counter()
        subprocess.run(command, env=environment, check=True, capture_output=True)
        return time.perf_counter() - began

    return {name: min(seconds(command) for _ in range(TRIES)) for name, command in COMMANDS.items()}
