"""One row for each target, cut out of its review as the aspects model cuts it, and the loss over such rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from plaudit.corpora.examples import AspectReview
from plaudit.papers.lac_pos import syntax
from plaudit.papers.lac_pos.network import TargetNetwork, Targets
from plaudit.results import SENTIMENTS
from plaudit.settings import AspectSettings
from plaudit.text.indexing import batches_by_length, pad
from plaudit.text.targets import CONTEXT, sentence_numbers, windows
from plaudit.text.tokens import tokenize
from plaudit.text.vocabulary import Vocabulary
from plaudit.training.torch_graphs import as_tensors


class Target(NamedTuple):
    words: list[str]
    ids: np.ndarray
    role: np.ndarray
    distance: np.ndarray
    tree_distance: np.ndarray
    sentiment: int
    group: str | None


def cut_targets(
    reviews: Sequence[AspectReview], vocabulary: Vocabulary, settings: AspectSettings, parsed: bool
) -> list[Target]:
    reviews = [review for review in reviews if review.aspects]
    trees = syntax.parse(review.text for review in reviews) if parsed else None
    targets = []
    for number, review in enumerate(reviews):
        tokens = tokenize(review.text)
        is_token = np.ones((1, len(tokens.words)), bool)
        sentences = sentence_numbers([tokens.sentence_starts], is_token)
        for aspect in review.aspects:
            if aspect.term is None:
                continue
            place = np.array([(0, *tokens.covering(aspect.term.start, aspect.term.end), 0, 0)])
            cut = windows(
                place, sentences, is_token, reach=settings.reach, context_sentences=settings.context_sentences
            )
            window, role, distance = cut["window"][0], cut["role"][0], cut["distance"][0]
            words, steps = [tokens.words[position] for position in window], np.zeros_like(distance)
            if trees:
                steps = syntax.tree_distances(trees[number], [tokens.spans[at] for at in window], role != CONTEXT)
            ids, sentiment = np.array(vocabulary.ids(words)), SENTIMENTS.index(aspect.sentiment)
            targets.append(Target(words, ids, role, distance, steps, sentiment, review.group))
    return targets


def stacked(targets: Sequence[Target]) -> dict[str, np.ndarray]:
    """The fields of `Targets`."""
    arrays = {name: pad([getattr(t, name) for t in targets])[0] for name in ("role", "distance", "tree_distance")}
    ids, in_window = pad([target.ids for target in targets])
    return arrays | {"ids": ids, "in_window": in_window}


@dataclass
class TargetTask:
    network: TargetNetwork
    examples: Sequence[Target]
    validation: Sequence[Target]
    chooses_by_loss: bool = False
    watched: Sequence[Target] = ()  # answered at every validation too, with no say in what is kept
    watched_answers: list[list[int]] = field(default_factory=list)

    @property
    def lengths(self) -> list[int]:
        return [len(target.words) for target in self.examples]

    def batch(self, rows: Sequence[int]) -> dict[str, Any]:
        targets = [self.examples[row] for row in rows]
        return {"targets": stacked(targets), "wanted": np.array([target.sentiment for target in targets])}

    def loss(self, batch: dict[str, Any]) -> Tensor:
        targets = Targets(**batch["targets"])
        polarity = self.network(targets)
        return cross_entropy(polarity.logits, batch["wanted"]) + self.network.penalty(targets, polarity)

    @torch.no_grad()
    def logits(self, targets: Sequence[Target]) -> np.ndarray:
        device = self.network.reader.words.weight.device
        logits = np.zeros((len(targets), len(SENTIMENTS)), np.float32)
        for rows in batches_by_length([len(target.words) for target in targets], 4_096, 256):
            batch = Targets(**as_tensors(stacked([targets[row] for row in rows]), device))
            logits[rows] = self.network(batch).logits.cpu().numpy()
        return logits

    def answer(self, targets: Sequence[Target]) -> list[int]:
        return self.logits(targets).argmax(axis=1).tolist()

    def validate(self) -> tuple[float, str]:
        if self.watched:
            self.watched_answers.append(self.answer(self.watched))
        logits, truth = self.logits(self.validation), np.array([target.sentiment for target in self.validation])
        accuracy = float((logits.argmax(axis=1) == truth).mean())
        loss = float(cross_entropy(torch.from_numpy(logits), torch.from_numpy(truth)))
        return -loss if self.chooses_by_loss else accuracy, f"loss {loss:.3f}, accuracy {100 * accuracy:.1f}"
