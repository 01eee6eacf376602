"""An evaluation as plain tables."""

from collections.abc import Sequence

from plaudit.cli.console import inert
from plaudit.evaluation.scores import Evaluation


def evaluation_text(evaluation: Evaluation) -> str:
    counts = {"rows": evaluation.rows, **evaluation.counts, "unanswered": evaluation.unanswered}
    names = [inert(str(label)) for label in evaluation.labels]
    confusion = [[name, *map(str, row)] for name, row in zip(names, evaluation.confusion, strict=True)]
    parts = [
        ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items()),
        _aligned([("score", "value", "95% interval", "baseline"), *evaluation.table()]),
    ]
    if any(map(any, evaluation.confusion)):
        parts.append(_aligned([["true \\ answer", *names, "none"], *confusion]))
    return "\n\n".join(parts)


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip() for name, *cells in rows)
