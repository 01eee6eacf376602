"""What only a fresh process can show."""

import subprocess
import sys

OFFLINE = """
import sys

def refuse_sockets(event, arguments):
    assert not event.startswith("socket."), event

sys.addaudithook(refuse_sockets)
import plaudit

(result,) = plaudit.load().analyze(["Lovely sound, but the battery died in a week."])
assert result.rating and result.title and result.highlights and result.aspects, result
assert not {"torch", "lightning", "transformers"} & set(sys.modules)
"""

WITHOUT_TORCH = """
import sys

sys.modules["torch"] = None
from plaudit import *
from plaudit.cli.app import main

main()
"""

# Work that grew with the square of these lengths would need tens of gigabytes, or hours.
SLOW_INPUT = """
import re
from pathlib import Path

import plaudit

analyzer = plaudit.load(threads=1)
texts = ["\\U0001f60d" * 5_000, "\\U0001f60d" * 50_000, "ab" * 45_000, "a" * 90_000, "<a b=" * 4_000, "&amp" * 5_000]
texts += ["1," * 45_000, "a" + "\\u0301" * 90_000, "lid great " * 9_000]
assert {result.status for result in analyzer.analyze(texts)} == {"ok", "unreadable"}
status = Path("/proc/self/status")
if status.exists():
    assert int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]) < 1_000_000
"""


def python(program, *arguments, cwd=None):
    command = [sys.executable, "-c", program, *arguments]
    finished = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
    return finished.returncode, finished.stdout, finished.stderr


def test_inference_is_offline_silent_and_free_of_pytorch(tmp_path):
    tmp_path.chmod(0o555)
    assert python(OFFLINE, cwd=tmp_path) == (0, "", "")
    assert list(tmp_path.iterdir()) == []


def test_training_without_its_extra_prints_the_install_command(tmp_path):
    status, _, err = python(WITHOUT_TORCH, "train", "rating", "reviews.csv", "-o", "model", cwd=tmp_path)
    assert (status, err.count("\n")) == (2, 1)
    assert "pip install '.[train]'" in err


def test_very_long_odd_texts_finish_in_bounded_memory():
    assert python(SLOW_INPUT) == (0, "", "")
