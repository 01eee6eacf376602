"""DARLM (Zhou, Wang and Dong 2018): a second attention for the texts that the first gets wrong."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from plaudit.networks.dropout import Dropout
from plaudit.networks.masking import masked_mean
from plaudit.papers.lgdsc.glimpse import AdditiveAttention
from plaudit.papers.lgdsc.network import Lgdsc
from plaudit.papers.lgdsc.task import PaperTask
from plaudit.settings import RatingSettings

_SPANS, _FILTERS, _DROPOUT = (3, 4, 5), 100, 0.5
_BETA, _ENTROPY_WEIGHT = 2.5, -0.7


class Branches(NamedTuple):
    log_probs: Tensor  # (batch, branch, label)
    log_choice: Tensor  # (batch, branch), from the discriminator

    @property
    def chosen(self) -> Tensor:
        return self.log_probs.take_along_dim(self.log_choice.argmax(dim=1)[:, None, None], dim=1)[:, 0]


def differentiated_loss(branches: Branches, wanted: Tensor) -> Tensor:
    """wanted: (batch, label), one-hot. The weights that come from the branches' probabilities carry no gradient."""
    log_gold = (branches.log_probs * wanted[:, None]).sum(dim=-1)
    first = branches.log_probs[:, 0]
    difficulty = _BETA * (1 - log_gold[:, 0].detach().exp()) ** (_BETA - 1)  # the density of Beta(1, 2.5)
    entropy = -(first.exp() * first).sum(dim=-1)
    choosing = (log_gold.detach().softmax(dim=1) * branches.log_choice).sum(dim=1)
    return (-log_gold[:, 0] - difficulty * log_gold[:, 1] - _ENTROPY_WEIGHT * entropy - choosing / 2).mean()


class ConvolutionalMemory(nn.Module):
    def __init__(self, embedding_width: int) -> None:
        super().__init__()
        # Convolutions as matrix products, which need no plan for each new shape.
        self.filters = nn.ModuleList(nn.Linear(span * embedding_width, _FILTERS) for span in _SPANS)
        self.dropout = Dropout(_DROPOUT)

    def forward(self, embedded: Tensor, is_token: Tensor) -> Tensor:
        embedded = embedded * is_token[:, :, None]
        grams = (pad(embedded, (0, 0, (span - 1) // 2, span // 2)).unfold(1, span, 1).flatten(2) for span in _SPANS)
        features = [filters(gram) for filters, gram in zip(self.filters, grams, strict=True)]
        return self.dropout(torch.cat(features, dim=-1).relu())


class TwoBranches(nn.Module):
    def __init__(self, settings: RatingSettings, label_count: int) -> None:
        super().__init__()
        width, memory_width = settings.width, len(_SPANS) * _FILTERS
        self.first_query = nn.Linear(memory_width, width)
        self.attention = AdditiveAttention(memory_width, width + memory_width, settings.attention_width)
        self.cell = nn.LSTMCell(memory_width, width)
        self.outputs = nn.ModuleList(nn.Linear(width, label_count) for _ in range(2))
        self.discriminator = nn.Linear(2 * width, 2)

    def branches(self, memory: Tensor, is_token: Tensor) -> Branches:
        query, read, state = self.first_query(masked_mean(memory, is_token)), torch.zeros_like(memory[:, 0]), None
        logits, cells = [], []
        for output in self.outputs:
            read = (self.attention(torch.cat([query, read], dim=-1)[:, None], memory, is_token) @ memory)[:, 0]
            state = hidden, query = self.cell(read, state)
            logits.append(output(hidden))
            cells.append(query)
        choice = self.discriminator(torch.cat(cells, dim=-1))
        return Branches(torch.stack(logits, dim=1).log_softmax(dim=-1), choice.log_softmax(dim=-1))

    def forward(self, memory: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        return self.branches(memory, is_token).chosen


class DarlmTask(PaperTask):
    def _forward(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor]:
        branches = self.network.source_view.branches(self.network.encode(**batch["text"]), batch["text"]["is_token"])
        return branches.chosen, differentiated_loss(branches, batch["wanted"])


class Darlm(Lgdsc):
    task = DarlmTask

    def swap_blocks(self: Any, settings: RatingSettings) -> None:
        self.reader.encoder = ConvolutionalMemory(settings.embedding_width)
        self.source_view = TwoBranches(settings, len(self.descriptions))
