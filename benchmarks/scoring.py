"""Print an evaluation."""

from plaudit.cli.scores import evaluation_text
from plaudit.evaluation.scores import Evaluation


def show(name: str, evaluation: Evaluation) -> None:
    print(f"{name}\n{evaluation_text(evaluation)}\n", flush=True)
