"""The statements network: which tokens lie in a statement, and of what kind it is."""

from typing import Any, NamedTuple

from torch import Tensor, nn

from plaudit.networks.reader import Reader
from plaudit.results import STATEMENT_KINDS
from plaudit.settings import StatementSettings


class Marks(NamedTuple):
    tag_logits: Tensor  # (batch, token, outside or begin or inside)
    kind_logits: Tensor  # (batch, token, kind), given that the token is in a statement


class StatementNetwork(nn.Module):
    def __init__(self, settings: StatementSettings, vocabulary_size: int, transformer: Any = None) -> None:
        super().__init__()
        self.reader = Reader(settings, vocabulary_size, transformer)
        self.span_states = nn.Sequential(nn.Linear(settings.width, settings.head_width), nn.GELU())
        self.tagger = nn.Linear(settings.head_width, 3)
        self.kinds = nn.Linear(settings.head_width, len(STATEMENT_KINDS))
        if transformer is not None and settings.encoder_dropout is not None:
            for module in transformer.modules():
                if isinstance(module, nn.Dropout):
                    module.p = settings.encoder_dropout

    def encode(self, **text: Tensor) -> Marks:
        states = self.span_states(self.reader(**text))
        return Marks(self.tagger(states), self.kinds(states))
