"""Decides which opinion phrase is about which term."""

from torch import Tensor, nn

from plaudit.networks.masking import take_tokens
from plaudit.text.targets import GAP_BUCKETS


class Linker(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.term = nn.Linear(2 * width, width)
        self.phrase = nn.Linear(2 * width, width)
        self.match = nn.Linear(width, width)
        self.gap = nn.Embedding(GAP_BUCKETS, width)
        self.score = nn.Linear(width, 1)
        nn.init.normal_(self.gap.weight, std=0.3)

    def forward(self, states: Tensor, term_ends: Tensor, phrase_ends: Tensor, gaps: Tensor) -> Tensor:
        """term_ends, phrase_ends: (pair, 2) flat positions. gaps: (pair, kind) buckets. Returns a logit a pair."""
        term = self.term(take_tokens(states, term_ends).flatten(1))
        phrase = self.phrase(take_tokens(states, phrase_ends).flatten(1))
        return self.score((term + phrase + self.match(term * phrase) + self.gap(gaps).sum(dim=1)).relu())[:, 0]
