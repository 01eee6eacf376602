"""A direct path from each label's description to that label's own logit, which LGDSC lacks."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from plaudit.networks.masking import masked_softmax

_SHARPNESS = 5.0
_FIRST_LOG_WEIGHT = 2.0


def likeness(words: Tensor, labels: Tensor) -> Tensor:
    """The cosine of each word's vector with what sets each label's apart. Returns (batch, token, label)."""
    return normalize(words, dim=-1) @ normalize(labels - labels.mean(dim=0), dim=-1).T


class DescriptionMatch(nn.Module):
    """A label gains by the review's words that are most like its description."""

    def __init__(self) -> None:
        super().__init__()
        self.log_weight = nn.Parameter(torch.full((1,), _FIRST_LOG_WEIGHT))

    def forward(self, likenesses: Tensor, is_token: Tensor) -> Tensor:
        """What each token adds to each label's logit: (batch, token, label)."""
        by_label = likenesses.transpose(1, 2)
        shares = masked_softmax(_SHARPNESS * by_label, is_token[:, None, :])
        return self.log_weight.exp() * (shares * by_label).transpose(1, 2)
