"""Kill a `plaudit analyze` job with SIGKILL at random moments, and compare its rows with an unbroken run's.

python -m benchmarks.kill_resume reviews.parquet --rows 1000000 --kills 5
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.repeated_rows import analyze_command, parser_for, write_repeated
from plaudit.results import TASKS


def parts_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("part-*.parquet"))


def kill_after(command: list[str], folder: Path, part_count: int, delay: float) -> None:
    """Wait for that many parts, and then `delay` seconds more, so that the kill lands anywhere within a part."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        while job.poll() is None and len(parts_in(folder)) < part_count:
            time.sleep(0.01)
        time.sleep(delay)
        job.kill()
        said = job.communicate()[1]
    if job.returncode != -9:
        sys.exit(f"The job ended with status {job.returncode} before it could be killed. Try more rows.\n{said}")
    print(f"Killed with {len(parts_in(folder))} parts written", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.set_defaults(tasks=",".join(TASKS))
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--kills", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        source = write_repeated(arguments.data, arguments.rows, Path(folder, "reviews.csv"))
        unbroken, killed = Path(folder, "unbroken"), Path(folder, "killed")
        started = time.monotonic()
        subprocess.run(analyze_command(arguments, source, f"{unbroken}/"), check=True)
        seconds, expected = time.monotonic() - started, parts_in(unbroken)
        print(f"Unbroken: {arguments.rows:,} rows in {seconds:.1f} s, {arguments.rows / seconds:,.0f} rows/s")

        command = analyze_command(arguments, source, f"{killed}/")
        for share in sorted(chance.uniform(0, 0.8) for _ in range(arguments.kills)):
            kill_after(command, killed, int(share * len(expected)), chance.uniform(0, seconds / len(expected)))
        subprocess.run(command, check=True)

        rows = pq.read_table(killed, columns=["row"])["row"].to_pylist()
        lost, doubled = len(set(range(arguments.rows)) - set(rows)), len(rows) - len(set(rows))
        differing = sum(not pq.read_table(part).equals(pq.read_table(killed / part.name)) for part in expected)
    print(f"Resumed: {lost} rows lost, {doubled} doubled, {differing} of {len(expected)} parts differ")
    sys.exit(bool(lost or doubled or differing))


if __name__ == "__main__":
    main()
