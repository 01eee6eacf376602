"""The aspects network: a tagger finds terms and phrases, a linker pairs them, and LAC-Pos gives the sentiment."""

from typing import Any, NamedTuple

from torch import Tensor, nn

from plaudit.networks.lac import Lac, Polarity
from plaudit.networks.linker import Linker
from plaudit.networks.masking import take_tokens
from plaudit.networks.reader import Reader
from plaudit.settings import AspectSettings


class Reading(NamedTuple):
    tag_logits: Tensor  # (batch, token, term or phrase, outside or begin or inside)
    link_states: Tensor  # (batch, token, head width)
    polarity_inputs: Tensor  # (batch, token, any)


class AspectNetwork(nn.Module):
    """`encode`, `link` and `judge` are each exported as a graph."""

    def __init__(self, settings: AspectSettings, vocabulary_size: int, transformer: Any = None) -> None:
        super().__init__()
        head = settings.head_width
        self.reader = Reader(settings, vocabulary_size, transformer)
        self.span_states = nn.Sequential(nn.Linear(settings.width, head), nn.ReLU())
        self.tagger = nn.Linear(head, 2 * 3)
        self.linker = Linker(head)
        # A pretrained encoder is there to do the reading, so it takes the LSTM's place.
        own_lstm = settings.own_lstm and transformer is None
        self.polarity_states = None if own_lstm else nn.Linear(settings.width, head)
        self.lac = Lac(
            input_width=settings.embedding_width if own_lstm else head,
            width=head,
            filters=settings.filters,
            dropout=settings.polarity_dropout,
            own_lstm=own_lstm,
            distance_embedding=settings.distance_embedding,
            classifier_sees_target=settings.classifier_sees_target,
            bilinear_attention=settings.bilinear_attention,
        )

    def encode(self, **text: Tensor) -> Reading:
        states = self.reader(**text)
        span_states = self.span_states(states)
        tag_logits = self.tagger(span_states).view(states.shape[0], states.shape[1], 2, 3)
        inputs = self.reader.embed(text["ids"]) if self.polarity_states is None else self.polarity_states(states)
        return Reading(tag_logits, span_states, inputs)

    def link(self, link_states: Tensor, term_ends: Tensor, phrase_ends: Tensor, gaps: Tensor) -> Tensor:
        return self.linker(link_states, term_ends, phrase_ends, gaps)

    def judge(
        self, polarity_inputs: Tensor, window: Tensor, in_window: Tensor, role: Tensor, distance: Tensor
    ) -> Polarity:
        return self.lac(take_tokens(polarity_inputs, window), in_window, role, distance)
