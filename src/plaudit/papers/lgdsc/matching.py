"""A direct path from each label's description to that label's own logit, which LGDSC lacks."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from plaudit.networks.masking import masked_softmax
from plaudit.networks.rating import TitleReading
from plaudit.papers.lgdsc.network import Lgdsc
from plaudit.papers.lgdsc.queries import RandomWords
from plaudit.settings import RatingSettings

_SHARPNESS = 5.0
_FIRST_LOG_WEIGHT = 2.0


class Matched(Lgdsc):
    """A label gains by the review's words that are most like its description."""

    def swap_blocks(self, settings: RatingSettings) -> None:
        self.log_weight = nn.Parameter(torch.full((1,), _FIRST_LOG_WEIGHT))

    def encode(self, **text: Tensor) -> Tensor:
        """Each token's state, and after it the cosine of its word's vector with what sets each label's apart."""
        states, labels = super().encode(**text), self.label_vectors()
        likeness = normalize(self.reader.words(text["ids"]), dim=-1) @ normalize(labels - labels.mean(dim=0), dim=-1).T
        return torch.cat([states, likeness], dim=-1)

    def rate(self, states: Tensor, is_token: Tensor) -> Tensor:
        logits = super().rate(states[..., : self.settings.width], is_token)
        likeness = states[..., self.settings.width :].mT
        shares = masked_softmax(_SHARPNESS * likeness, is_token[:, None, :])
        return logits + (self.log_weight.exp() * (shares * likeness).mT).sum(dim=1)

    def read_title(self, states: Tensor, *others: Any, **title: Any) -> TitleReading:
        return super().read_title(states[..., : self.settings.width], *others, **title)


class MatchedRandomWords(Matched, RandomWords):
    """Tells what the descriptions add from what any direct path from the words does."""
