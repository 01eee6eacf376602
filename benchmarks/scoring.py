"""Print an evaluation."""

from plaudit.evaluation.scores import Evaluation


def show(name: str, evaluation: Evaluation) -> None:
    print(f"{name}, on {evaluation.rows:,} rows:")
    for score, value, interval, baseline in evaluation.table():
        print(f"  {score} {value} ({interval}){baseline and f'; baseline {baseline}'}", flush=True)
