"""How often a comparison of two versions finds a planted difference and no other, and how often it invents one.

    python -m benchmarks.versions uber.csv

Real reviews are dealt at random to two versions, and a complaint is planted in varied words.
"""

import random
import sys

from benchmarks.planting import Planter, Slot

REVIEWS_A_VERSION = 600
LEAST_FOUND, MOST_FALSE = 18 / 20, 2 / 20


def main() -> None:
    planter = Planter(__doc__)

    def differences(rates: dict[str, float], seed: int) -> tuple[list[bool], bool]:
        """For each clear difference, whether it is the planted one; and whether its jump was told unasked."""
        slots = [Slot({"appVersion": name}, rate) for name, rate in rates.items() for _ in range(REVIEWS_A_VERSION)]
        report, planted = planter.report(slots, seed, random.Random(f"{rates} {seed}"), compare="appVersion=2.9,2.10")
        assert report.comparison
        clear = [difference.issue in planted for difference in report.comparison.differences if difference.clear]
        return clear, any(jump.issue in planted and jump.version == "2.10" for jump in report.version_jumps)

    runs = len(planter.seeds)
    planted = [differences({"2.9": 0.02, "2.10": 0.15}, seed) for seed in planter.seeds]
    alone = sum(clear == [True] for clear, _ in planted)
    split = sum(len(clear) > 1 and all(clear) for clear, _ in planted)
    print(
        f"2% against 15%: the only clear difference in {alone} of {runs} reports, and split in two or more in {split}"
    )
    print(f"Its version is named unasked in {sum(jumped for _, jumped in planted)} of {runs}", flush=True)
    false = sum(bool(differences({"2.9": 0, "2.10": 0}, seed)[0]) for seed in planter.seeds)
    print(f"None planted: a clear difference in {false} of {runs} reports")
    sys.exit(alone < LEAST_FOUND * runs or false > MOST_FALSE * runs)


if __name__ == "__main__":
    main()
