"""A run opens no connection, and writes nothing but its output."""

import os
import subprocess
import sys

import pytest

# Python runs this first in every process, workers too. ONNX Runtime's own connections are out of Python's sight, so
# it is not let in while its telemetry is on.
WATCH = """
import os
import sys

def watch(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"), event
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ.get("ORT_DISABLE_TELEMETRY") == "1"
        print("Watched.", file=sys.stderr)

sys.addaudithook(watch)
"""


@pytest.mark.parametrize(
    ("command", "rows"), [("report -o output", 5), ("analyze -o output/ --tasks statements --threads 2", 2001)]
)
def test_a_run_reaches_nothing_but_its_output(tmp_path, command, rows):
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    (tmp_path / "reviews.csv").write_text("text\n" + "".join(f"The lid leaks {row}\n" for row in range(rows)))
    (home := tmp_path / "home").mkdir()
    # Little is handed down, since ONNX Runtime keeps quiet of its own accord where it sees the variables of CI.
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"), str(home))
    environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path), *sys.path])
    arguments = [sys.executable, "-m", "plaudit", *command.split(), str(tmp_path / "reviews.csv")]
    run = subprocess.run(arguments, cwd=home, env=environment, capture_output=True, text=True, timeout=300)
    assert (run.returncode, "Watched." in run.stderr) == (0, True), run.stderr
    assert [path.name for path in home.iterdir()] == ["output"]
