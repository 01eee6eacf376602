"""Peak memory of `plaudit analyze` as its input grows. Linux only.

python -m benchmarks.memory reviews.parquet --rows 50000 500000
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.repeated_rows import analyze_command, parser_for, write_repeated

MOST_MEGABYTES, MOST_GROWTH = 1000, 1.2


def record_peaks(pid: int, peaks: dict[int, int]) -> None:
    """Note the kernel's high-water mark, in bytes, for a process and its descendants."""
    with suppress(OSError, IndexError):  # it may end at any moment
        peaks[pid] = 1024 * int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                record_peaks(int(child), peaks)


def measure(command: list[str]) -> tuple[float, float]:
    """The sum of every process's peak in MB, and the seconds taken."""
    peaks: dict[int, int] = {}
    started = time.monotonic()
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            record_peaks(process.pid, peaks)
            time.sleep(0.02)
    if process.returncode:
        sys.exit(f"The command failed with status {process.returncode}.")
    return sum(peaks.values()) / 1e6, time.monotonic() - started


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[50_000, 500_000])
    parser.add_argument("--output", default="out.jsonl", help="a name whose ending picks the format, or out/")
    arguments = parser.parse_args()
    peaks = []
    for count in sorted(arguments.rows):
        with tempfile.TemporaryDirectory() as folder:
            source = write_repeated(arguments.data, count, Path(folder, "reviews.csv"))
            peak, seconds = measure(analyze_command(arguments, source, f"{folder}/{arguments.output}"))
        peaks.append(peak)
        print(f"{count:,} rows: {peak:.0f} MB, {seconds:.1f} s, {count / seconds:,.0f} rows/s", flush=True)
    growth = peaks[-1] / peaks[0]
    print(f"Peak {max(peaks):.0f} MB (limit {MOST_MEGABYTES}); growth {growth:.2f} times (limit {MOST_GROWTH})")
    sys.exit(max(peaks) >= MOST_MEGABYTES or growth > MOST_GROWTH)


if __name__ == "__main__":
    main()
