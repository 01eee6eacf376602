"""The bundled aspects model, distilled from a RoBERTa that is fine-tuned on the marked corpora."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from plaudit.examples import AspectReview, Corpus
from plaudit.results import Aspect, Span
from plaudit.tables.corpora import read_aspects
from plaudit.text.tokens import tokenize
from plaudit.training.aspects import fit_aspects, split_aspects
from plaudit.training.job import Fitted, Job
from recipes.texts import sentences_of

TEACHER = {"epochs": 4, "batch_size": 32, "encoder_rate": 5e-5, "check_every": 10_000}
STUDENT = {"epochs": 6, "batch_size": 256, "learning_rate": 3e-3, "dropout": 0.15, "check_every": 10_000}

_REVIEWS_A_DOMAIN = 9_000
_LONGEST_REVIEW = 1_200
_SENTENCES, _CONTRASTS = 130_000, 70_000
# The corpora draw spans differently. The teacher sees this word before the others, and so answers as DMASTE would.
_OTHER_STYLE = "¶"

ABOUT = """Finds aspect terms and opinion phrases in English reviews, pairs them, and gives each pair a sentiment.

Trained on these corpora, which their authors labelled: DMASTE (Xu et al. 2023; MIT), OATS (Chebolu et al. 2024),
ACOS laptops (Cai et al. 2021), MAMS (Jiang et al. 2019; Apache-2.0) and T-shirt reviews (Mukherjee et al. 2021).
OATS, ACOS and the T-shirt set state no licence. No SemEval file was used to train or choose it, and sentences of
MAMS that stand in SemEval-14's test sets were removed.

Most training rows are model-labelled: a RoBERTa-base (Liu et al. 2019; MIT), fine-tuned on those corpora, marked raw
reviews from the rating model's training data, whose sources and terms are in that model's card. Some neutral mentions
were labelled by a rule. Word vectors start from GloVe 840B (Pennington, Socher and Manning 2014; PDDL)."""

Corpora = dict[str, list[AspectReview]]


def read_corpora(folder: Path) -> Corpora:
    corpora = {
        f"{name}-{part}": read_aspects(folder / "spans" / f"{name}-{part}.jsonl").examples
        for name in ("dmaste", "oats", "acos", "mams")
        for part in ("train", "valid")
    }
    corpora["shirts-train"] = read_aspects(folder / "three-line" / "Menstshirt_Train.xml.seg").examples
    tests = read_aspects(sorted((folder / "semeval14").glob("*_Test.xml"))).examples
    off_limits = {tuple(tokenize(review.text).words) for review in tests}
    return {
        name: [review for review in reviews if tuple(tokenize(review.text).words) not in off_limits]
        for name, reviews in corpora.items()
    }


def validation_rows(corpora: Corpora) -> list[AspectReview]:
    return [*corpora["dmaste-valid"], *_for_polarity([*corpora["mams-valid"], *corpora["acos-valid"]])]


def fit_teacher(corpora: Corpora, encoder: str, job: Job) -> Fitted:
    oats = random.Random(job.seed).sample(corpora["oats-train"], len(corpora["oats-train"]))
    groups = [oats[at : at + 4] for at in range(0, len(oats), 4)] + [[review] for review in corpora["acos-train"]]
    restyled = [_joined([AspectReview(_OTHER_STYLE, ()), *group]) for group in groups]
    rows = [*corpora["dmaste-train"] * 2, *restyled, *_polarity_rows(corpora)]
    split = split_aspects(Corpus(rows), Corpus(validation_rows(corpora)), job.seed)
    return fit_aspects(split, replace(job, encoder=encoder, vectors=None, settings={**TEACHER, **job.settings}))


def teach(teacher: Fitted, reviews: list[dict[str, Any]], seed: int) -> list[AspectReview]:
    """Raw reviews marked in full; then sentences, alone and joined, with a sentiment for each thing they mention."""
    generator = random.Random(seed)
    by_domain = defaultdict(list)
    # Low ratings go first, since complaints are what users look for and the corpora have few.
    for row in sorted(generator.sample(reviews, len(reviews)), key=lambda row: row["rating"] > 3):
        if len(row["text"]) <= _LONGEST_REVIEW:
            by_domain[row["domain"]].append(row["text"])
    texts = [text for domain in by_domain.values() for text in domain[:_REVIEWS_A_DOMAIN]]
    analyzer = teacher.analyzer()
    marked = [
        AspectReview(result.text or "", tuple(result.aspects))
        for result in analyzer.analyze(texts, ["aspects"])
        if result.aspects is not None
    ]

    things = _common_terms(marked, least=15)
    sentences = [
        sentence
        for text in generator.sample(texts, len(texts) // 2)
        for sentence in sentences_of(text)
        if len(sentence) < 250 and not things.isdisjoint(tokenize(sentence).words)
    ]
    short = [sentence.rstrip(".!") for sentence in sentences if len(sentence) < 70]
    contrasts = [
        generator.choice((", but ", ", and ", " but ", ", ")).join(generator.sample(short, generator.choice((2, 2, 3))))
        + "."
        for _ in range(min(_CONTRASTS, len(short)))
    ]
    mentioning = sentences[:_SENTENCES] + contrasts
    terms = [[(span.start, span.end) for span in _mentions(text, things)] for text in mentioning]
    judged = analyzer.analyze(mentioning, ["aspects"], terms)
    return marked + _for_polarity(AspectReview(r.text or "", tuple(r.aspects)) for r in judged if r.aspects)


def fit_student(corpora: Corpora, taught: list[AspectReview], job: Job) -> Fitted:
    polarity = _polarity_rows(corpora) + _for_polarity([*corpora["oats-train"], *corpora["acos-train"]])
    rows = [*taught, *corpora["dmaste-train"] * 3, *polarity]
    split = split_aspects(Corpus(rows), Corpus(validation_rows(corpora)), job.seed)
    return fit_aspects(split, replace(job, settings={**STUDENT, **job.settings}))


def _polarity_rows(corpora: Corpora) -> list[AspectReview]:
    """MAMS and the T-shirts, and neutral mentions of products: things named in sentences that have no opinion."""
    marked = [*corpora["dmaste-train"], *corpora["oats-train"], *corpora["acos-train"]]
    things = _common_terms(marked, least=8)
    plain = [review.text for review in corpora["oats-train"] if not review.aspects]
    for review in corpora["dmaste-train"]:
        spans = [span.text for aspect in review.aspects for span in (aspect.term, aspect.phrase) if span]
        plain += [sentence for sentence in sentences_of(review.text) if not any(span in sentence for span in spans)]
    # Some opinions went unmarked, so a sentence must also be free of the words that phrases are made of.
    phrases = [{aspect.phrase for aspect in review.aspects} for review in marked]
    in_phrase = Counter(word for found in phrases for span in found if span for word in tokenize(span.text).words)
    uses = Counter(word for review in marked for word in tokenize(review.text).words)
    loaded = {word for word, count in in_phrase.items() if count > 1 and 3 * count >= uses[word]}
    neutral = [
        AspectReview(text, tuple(Aspect(span, None, "neutral") for span in _mentions(text, things)))
        for text in plain
        if loaded.isdisjoint(tokenize(text).words)
    ]
    return _for_polarity([*corpora["mams-train"], *corpora["shirts-train"], *neutral])


def _for_polarity(reviews: Iterable[AspectReview]) -> list[AspectReview]:
    return [replace(review, marks_terms=False, marks_phrases=False) for review in reviews if review.aspects]


def _common_terms(reviews: Sequence[AspectReview], least: int) -> set[str]:
    """Words that are a term in at least a tenth of their uses."""
    as_term = Counter(
        term.text.lower() for review in reviews for term in {aspect.term for aspect in review.aspects} if term
    )
    uses = Counter(word for review in reviews for word in tokenize(review.text).words)
    return {word for word, count in as_term.items() if count >= least and 0 < uses[word] <= 10 * count}


def _mentions(text: str, things: set[str]) -> list[Span]:
    """Each run of words that name things, such as "battery" or "keyboard cover"."""
    tokens = tokenize(text)
    runs: list[tuple[int, int]] = []
    for position, word in enumerate(tokens.words):
        if word in things:
            start, end = tokens.spans[position]
            runs.append((runs.pop()[0] if position and tokens.words[position - 1] in things else start, end))
    return [Span(text[start:end], start, end) for start, end in runs]


def _joined(reviews: Sequence[AspectReview]) -> AspectReview:
    def moved(span: Span | None, by: int) -> Span | None:
        return span and Span(span.text, span.start + by, span.end + by)

    text, aspects = "", []
    for review in reviews:
        aspects += [
            replace(aspect, term=moved(aspect.term, len(text)), phrase=moved(aspect.phrase, len(text)))
            for aspect in review.aspects
            if aspect.term or aspect.phrase
        ]
        text += review.text + " "
    return AspectReview(text, tuple(aspects))
