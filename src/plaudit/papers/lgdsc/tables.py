"""The paper's tables and figures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean
from typing import Any

import torch

from plaudit.corpora.examples import Corpus, RatedReview
from plaudit.papers.lgdsc import published, sweeps
from plaudit.papers.lgdsc.controls import draw_controls
from plaudit.papers.lgdsc.corpus import DOMAINS, POOLED, ended, load_reviews, read_parts
from plaudit.papers.lgdsc.data import ROUGES, ReviewData
from plaudit.papers.lgdsc.network import Lgdsc
from plaudit.papers.lgdsc.presets import PRESETS
from plaudit.papers.lgdsc.systems import (
    ABLATIONS,
    AS_PRINTED,
    BASELINES,
    FULL,
    LGDSC,
    STRATEGIES,
    TFIDF,
    WITH_SOFTMAX,
    paired,
)
from plaudit.papers.lgdsc.tuning import draw_trials
from plaudit.papers.maps import checked_tokens, map_sheet
from plaudit.papers.request import Request, Table
from plaudit.papers.scoreboard import Scoreboard
from plaudit.papers.sheet import Grid, Sheet, percent
from plaudit.papers.study import Run, Study
from plaudit.papers.system import System
from plaudit.training.torch_graphs import as_tensors

_STARS = range(1, 6)
_TEXT = (
    "We bought this kite for our daughter in April. It took ten minutes to put together and the string is a bit short, "
    "but it flies beautifully and she loves it. Great fun for the price."
)
_NOT_COMPARABLE = (
    "The published figures are means over the paper's four domains. The paper has other files and larger networks, "
    "so these scores are not comparable with it."
)


def _names(study: Study, domains: Sequence[str] = tuple(DOMAINS)) -> Sequence[str]:
    return domains if study.preset == "paper" else [POOLED]


def _datasets(study: Study, domains: Sequence[str] = tuple(DOMAINS)) -> list[ReviewData]:
    return [study.load(load_reviews, name) for name in _names(study, domains)]


def _statistics(corpus: Corpus[RatedReview]) -> dict[str, Any]:
    reviews, labels = corpus.examples, Counter(review.label for review in corpus.examples)
    lengths = {"review": [ended(r.text)[1] for r in reviews], "title": [ended(r.title or "")[1] for r in reviews]}
    return {
        "rows": len(reviews),
        **{f"{kind}_tokens": [min(found), round(mean(found), 1), max(found)] for kind, found in lengths.items()},
        "label_shares": [percent(labels[stars] / len(reviews)) for stars in _STARS],
        "dropped": dict(corpus.dropped),
    }


def counts(study: Study, request: Request) -> Sheet:
    """LGDSC's Table 1: the rows that pass the paper's filter, and those dropped, by reason."""
    rows = [["Set", "Rows", "Review tokens", "Title tokens", "1 to 5 stars, %", "Published rows"]]
    drops, numbers = [["Set", "Reason", "Rows"]], {}
    for name in _names(study):
        for place, (part, corpus) in enumerate(read_parts(study, name).items()):
            found = numbers[label := f"{name} {part}"] = _statistics(corpus)
            lengths = (" / ".join(map(str, found[key])) for key in ("review_tokens", "title_tokens"))
            shares = " / ".join(f"{share:.1f}" for share in found["label_shares"])
            theirs = sum(sizes[place] for domain, sizes in published.ROWS.items() if name in (domain, POOLED))
            rows.append([label, f"{found['rows']:,}", *lengths, shares, f"{theirs:,}"])
            drops += [[label, reason, f"{count:,}"] for reason, count in corpus.dropped.most_common()]
    return Sheet([Grid("Kept; lengths are least / mean / most.", rows), Grid("Dropped", drops)], numbers)


def _scores(study: Study, request: Request, systems: Sequence[System], **board: Any) -> Sheet:
    table = Scoreboard(
        systems=[*systems, *request.variants], metrics=sweeps.METRICS, published=published.SCORES, **board
    )
    sheet = table.draw(study, _datasets(study), request.seeds)
    sheet.notes += [_NOT_COMPARABLE] * (POOLED in _names(study))
    return sheet


def baselines(study: Study, request: Request) -> Sheet:
    """LGDSC's Table 2: TF-IDF, seven baselines and LGDSC, with ROUGE for those that write titles."""
    return _scores(study, request, [TFIDF, *BASELINES, LGDSC], rivals=[TFIDF, *BASELINES], title_metrics=ROUGES)


def ablations(study: Study, request: Request) -> Sheet:
    """LGDSC's Table 3: the ablations, and the other reading of Eq. 23."""
    other = AS_PRINTED if PRESETS[study.preset].label_softmax else WITH_SOFTMAX
    return _scores(study, request, [*ABLATIONS, other], rivals=[FULL])


def strategies(study: Study, request: Request) -> Sheet:
    """LGDSC's Table 4: the paper's six ways to describe a label, and Plaudit's own."""
    systems = [paired(system, study.preset) for system in STRATEGIES.values()]
    request = replace(request, variants=[paired(system, study.preset) for system in request.variants])
    return _scores(study, request, systems, rivals=[STRATEGIES["TFIDF-ILE"]])


def descriptions(study: Study, request: Request) -> Sheet:
    """Beyond the paper: descriptions against random, shuffled, free and learned ones, on few rows and on all."""
    (data,) = _datasets(study, ["Toys"])
    return draw_controls(study, data, len(data.training), request.seeds, request.variants)


def tuning(study: Study, request: Request) -> Sheet:
    """Beyond the paper: three learning rates for each family of networks, on validation rows."""
    return draw_trials(study, *_datasets(study, ["Toys"]))


def case_study(study: Study, request: Request) -> Sheet:
    """LGDSC's Table 5: the attention of HSSC, Dual-view and LGDSC on one review."""
    tokens = checked_tokens(_TEXT if request.text is None else request.text)
    (data,), rows = _datasets(study, ["Toys"]), {}
    for run in (Run(system, data, 0) for system in data.mapped):
        weights = study.weights(run)
        task = data.prepare(run.system, run.seed)
        task.network.eval().load_state_dict(weights)
        ((_, inputs),) = batches = list(task.test_batches([tokens]))
        with torch.no_grad():
            attention = task.network.attention_map(**as_tensors(inputs))
        rows[f"{run.system.name}: rated {task.labels[task.answer(batches)[0]]}"] = attention[0].tolist()
    return map_sheet("Each token's share of the attention", tokens.words, rows)


def description_sweep(study: Study, request: Request) -> Sheet:
    """LGDSC's Figure 4: K, the number of words that describe a label."""
    return sweeps.draw_sweep(sweeps.description_words(study.preset), study, _datasets(study), request.seeds)


def weight_sweep(study: Study, request: Request) -> Sheet:
    """LGDSC's Figure 5: the four loss weights."""
    datasets = _datasets(study, ["Sports", "Toys"])
    return sweeps.draw_sweep(sweeps.loss_weights(study.preset), study, datasets, request.seeds)


def share_sweep(study: Study, request: Request) -> Sheet:
    """LGDSC's Figure 6: HSSC, Dual-view and LGDSC on shares of the training rows."""
    return sweeps.draw_sweep(sweeps.training_shares(study.preset), study, _datasets(study), request.seeds)


_SCORED = ("seeds", "variant")
TABLES = {
    "lgdsc-table-1": Table(counts),
    "lgdsc-table-2": Table(baselines, 3, _SCORED, Lgdsc),
    "lgdsc-table-3": Table(ablations, 2, _SCORED, Lgdsc, standard_seeds=3),
    "lgdsc-table-4": Table(strategies, 2, _SCORED, Lgdsc, standard_seeds=3),
    "lgdsc-table-5": Table(case_study, takes=("text",)),
    "lgdsc-figure-4": Table(description_sweep, takes=("seeds",), standard_seeds=3),
    "lgdsc-figure-5": Table(weight_sweep, takes=("seeds",)),
    "lgdsc-figure-6": Table(share_sweep, takes=("seeds",)),
    "lgdsc-descriptions": Table(descriptions, 3, _SCORED, Lgdsc),
    "lgdsc-tuning": Table(tuning),
}
