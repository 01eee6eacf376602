"""Attention with a glimpse, and the systems that pool with it: BiGRU-Attention, Dual-view and the -DLAN ablations."""

from typing import Any

import torch
from torch import Tensor, nn

from plaudit.networks.masking import masked_softmax
from plaudit.papers.lgdsc.network import Lgdsc
from plaudit.papers.lgdsc.task import PaperTask
from plaudit.settings import RatingSettings
from plaudit.training.rating_task import inconsistency


class AdditiveAttention(nn.Module):
    """softmax(vᵀ tanh(W h + U q + b))."""

    def __init__(self, width: int, query_width: int, attention_width: int) -> None:
        super().__init__()
        self.key = nn.Linear(width, attention_width, bias=False)
        self.query = nn.Linear(query_width, attention_width)
        self.score = nn.Linear(attention_width, 1, bias=False)

    def forward(self, queries: Tensor, states: Tensor, is_token: Tensor) -> Tensor:
        """queries: (batch, query, query width). states: (batch, token, width). Returns (batch, query, token)."""
        energy = torch.tanh(self.key(states)[:, None] + self.query(queries)[:, :, None])
        return masked_softmax(self.score(energy)[..., 0], is_token[:, None])


class Glimpse(nn.Module):
    """Vinyals et al. 2016: what a learned query finds is the query of a second look. Stands in for DLAN."""

    def __init__(self, settings: RatingSettings) -> None:
        super().__init__()
        self.query = nn.Parameter(torch.randn(1, 1, settings.width) * settings.width**-0.5)
        self.first, self.second = (
            AdditiveAttention(settings.width, settings.width, settings.attention_width) for _ in range(2)
        )

    def weights(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        """Returns (batch, 1, 1, token)."""
        return self.second(self.first(self.query, states, is_token) @ states, states, is_token)[:, None]

    def forward(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        return (self.weights(states, is_token, labels)[:, 0] @ states)[:, 0]


class SourceGlimpse(Lgdsc):
    def swap_blocks(self: Any, settings: RatingSettings) -> None:
        self.source_view.attention = Glimpse(settings)


class SummaryGlimpse(Lgdsc):
    def swap_blocks(self: Any, settings: RatingSettings) -> None:
        self.summary_view.attention = Glimpse(settings)


class BothGlimpses(Lgdsc):
    def swap_blocks(self: Any, settings: RatingSettings) -> None:
        self.source_view.attention, self.summary_view.attention = Glimpse(settings), Glimpse(settings)


class DualViewTask(PaperTask):
    @staticmethod
    def divergence(source_logits: Tensor, summary_logits: Tensor) -> Tensor:
        """Dual-view's KL runs opposite to Eq. 38."""
        return inconsistency(summary_logits, source_logits)


class DualView(BothGlimpses):
    """Chan, Chen and King 2020."""

    task = DualViewTask
