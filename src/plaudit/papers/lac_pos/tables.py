"""The poster's tables and figures, and the harder tests of position that it does not have."""

from collections import Counter
from typing import Any

import torch

from plaudit.corpora.examples import AspectReview
from plaudit.errors import DataError
from plaudit.papers.dataset import find_file
from plaudit.papers.lac_pos.data import FILES, MAPPED_DATA, TargetData, load_targets, read_part
from plaudit.papers.lac_pos.network import TargetNetwork, Targets
from plaudit.papers.lac_pos.systems import BASELINES, LAC, SYSTEMS, VARIANTS
from plaudit.papers.lac_pos.task import cut_targets, stacked
from plaudit.papers.maps import checked_tokens, map_sheet
from plaudit.papers.request import Request, Table
from plaudit.papers.scoreboard import Published, Scoreboard
from plaudit.papers.sheet import Grid, Sheet
from plaudit.papers.study import Run, Study
from plaudit.results import SENTIMENTS, Aspect, Span
from plaudit.training.torch_graphs import as_tensors

_SEMEVAL = ("Laptop", "Restaurant")
_METRICS = ("accuracy", "macro_f1")
_TEXT, _TERM = "The food was delicious and fairly priced, but the service was painfully slow.", "service"

_PUBLISHED_COUNTS = {
    "Laptop training": (2328, 994, 870, 464),
    "Laptop test": (638, 341, 128, 169),
    "Restaurant training": (3608, 2164, 807, 637),
    "Restaurant test": (1120, 728, 196, 196),
}
_PUBLISHED: Published = {
    name: dict(zip(_SEMEVAL, figures, strict=True))
    for name, figures in {
        "SVM": ([70.49], [80.16]),
        "AE-LSTM": ([68.90], [76.60]),
        "ATAE-LSTM": ([68.70], [77.20]),
        "TD-LSTM": ([71.83, 68.43], [78.00, 66.73]),
        "IAN": ([72.10], [78.60]),
        "EAM": ([71.94, 69.23], [80.63, 71.32]),
        "MemNet": ([72.21], [80.95]),
        "PBAN": ([74.12], [81.16]),
        "LAC-Pos-N-AD": ([74.92, 70.67], [81.25, 71.64]),
        "LAC-Pos-N-KL": ([75.08, 70.73], [80.98, 71.71]),
        "LAC-Pos-N-JS": ([74.76, 70.21], [81.25, 71.73]),
        "LAC-Pos-G-AD": ([74.76, 70.50], [81.07, 70.76]),
        "LAC-Pos-G-KL": ([74.61, 70.30], [81.34, 71.91]),
        "LAC-Pos-G-JS": ([74.76, 70.76], [80.89, 70.65]),
    }.items()
}


def counts(study: Study, request: Request) -> Sheet:
    """The poster's Table 1: targets in SemEval 2014, by sentiment."""
    rows, numbers = [["Set", "Total", "Positive", "Negative", "Neutral", "Published", "Dropped"]], {}
    for name, published in _PUBLISHED_COUNTS.items():
        corpus = read_part(study.data, *name.split())
        found = Counter(aspect.sentiment for review in corpus.examples for aspect in review.aspects)
        ours = {"total": found.total()} | {key: found[key] for key in ("positive", "negative", "neutral")}
        numbers[name] = ours | {"dropped": dict(corpus.dropped)}
        beside = "the same" if tuple(ours.values()) == published else " / ".join(map(str, published))
        dropped = ", ".join(f"{count} {reason}" for reason, count in corpus.dropped.items())
        rows.append([name, *map(str, ours.values()), beside, dropped])
    return Sheet([Grid("SemEval 2014", rows)], numbers)


def _semeval(study: Study) -> list[TargetData]:
    return [study.load(load_targets, name) for name in _SEMEVAL]


def scores(study: Study, request: Request) -> Sheet:
    """The poster's Table 2: eight baselines, LAC and the six LAC-Pos variants, on Laptop and Restaurant."""
    board = Scoreboard(
        systems=[*SYSTEMS, *request.variants],
        rivals=BASELINES,
        metrics=_METRICS,
        published=_PUBLISHED,
        shows_test_choice=True,
    )
    return board.draw(study, _semeval(study), request.seeds)


def penalties(study: Study, request: Request) -> Sheet:
    """Beyond the poster: the LAC-Pos runs of Table 2 against LAC, which shows what the penalty adds."""
    board = Scoreboard(systems=[LAC, *VARIANTS.values(), *request.variants], rivals=[LAC], metrics=_METRICS)
    return board.draw(study, _semeval(study), request.seeds)


def arts(study: Study, request: Request) -> Sheet:
    """Beyond the poster: the runs of Table 2 on ARTS, where sentiments round the target are flipped or added."""
    for name in _SEMEVAL:
        find_file(study.data, FILES[name]["arts"], f"the {name} ARTS file")
    systems = [*SYSTEMS, *request.variants]
    board = Scoreboard(systems=systems, rivals=[LAC], metrics=("accuracy", "robustness"), test="arts")
    return board.draw(study, _semeval(study), request.seeds)


def mams(study: Study, request: Request) -> Sheet:
    """Beyond the poster: LAC and LAC-Pos on MAMS, where every sentence has mixed sentiments."""
    systems = [LAC, VARIANTS["N-AD"], VARIANTS["G-AD"], *request.variants]
    board = Scoreboard(systems=systems, rivals=[LAC], metrics=_METRICS)
    return board.draw(study, [study.load(load_targets, "MAMS")], request.seeds)


def _maps(study: Study, request: Request, with_position: bool) -> Sheet:
    if (request.text is None) != (request.term is None):
        raise DataError("A heat map needs a sentence and its target. Give both --text and --term.")
    text, term = (_TEXT, _TERM) if request.text is None or request.term is None else (request.text, request.term)
    if not (places := checked_tokens(text).occurrences(term)):
        raise DataError(f"--term {term!r} is not in the text. Give whole words of it.")
    start, end = places[0]
    review = AspectReview(text, (Aspect(Span(text[start:end], start, end), None, "neutral", {}),))
    data = study.load(load_targets, MAPPED_DATA)
    (target,) = cut_targets([review], data.start.indexer.vocabulary, data.settings, parsed=False)
    batch = Targets(**as_tensors(stacked([target])))
    rows: list[tuple[str, Any]] = []
    for run in (Run(system, data, 0) for system in data.mapped):
        network = data.build(run.system, run.settings, run.seed).eval()
        network.load_state_dict(study.weights(run))
        with torch.no_grad():
            logits, attention = network(batch)
        if with_position and rows:
            rows.append(("Position", network.position(batch)))
        rows.append((f"{run.system.name}: {SENTIMENTS[logits.argmax()]}", attention))
    return map_sheet(f"Target: {term}", target.words, {name: weights[0].tolist() for name, weights in rows})


def adjustment(study: Study, request: Request) -> Sheet:
    """The poster's Figure 1: attention, the position distribution, and attention adjusted by it."""
    return _maps(study, request, with_position=True)


def case_study(study: Study, request: Request) -> Sheet:
    """The poster's Figure 3: the attention of LAC and of LAC-Pos-N-AD."""
    return _maps(study, request, with_position=False)


_SCORED = ("seeds", "variant")
TABLES = {
    "lac-pos-table-1": Table(counts),
    "lac-pos-table-2": Table(scores, 3, _SCORED, TargetNetwork, standard_seeds=5),
    "lac-pos-figure-1": Table(adjustment, takes=("text", "term")),
    "lac-pos-figure-3": Table(case_study, takes=("text", "term")),
    "lac-pos-penalties": Table(penalties, 3, _SCORED, TargetNetwork, standard_seeds=5),
    "lac-pos-arts": Table(arts, 3, _SCORED, TargetNetwork, standard_seeds=5),
    "lac-pos-mams": Table(mams, 3, _SCORED, TargetNetwork),
}
