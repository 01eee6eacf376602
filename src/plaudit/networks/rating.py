"""LGDSC: the reader, the title decoder, and a label-guided classifier on each."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from plaudit.networks.label_attention import DualChannelAttention, LabelGuidedAttention, SelfAttention
from plaudit.networks.masking import masked_mean
from plaudit.networks.reader import Reader
from plaudit.networks.recurrent import final_states
from plaudit.networks.title_decoder import TitleDecoder, mix_copy
from plaudit.settings import RatingSettings
from plaudit.text.vocabulary import PAD


class TitleReading(NamedTuple):
    word_probs: Tensor  # (batch, step, title vocabulary + token)
    logits: Tensor  # (batch, label), from the summary view


def classifier(width: int, label_count: int, dropout: float) -> nn.Sequential:
    """Eqs. 34 and 36, with the second bias after the second matrix."""
    return nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Dropout(dropout), nn.Linear(width, label_count))


class View(nn.Module):
    """DLAN and a classifier, over the review's states or the title's."""

    def __init__(self, settings: RatingSettings, label_count: int) -> None:
        super().__init__()
        channels: list[nn.Module] = []
        if settings.channels != "self":
            channels.append(LabelGuidedAttention(settings.embedding_width, settings.width, settings.label_softmax))
        if settings.channels != "label":
            channels.append(SelfAttention(settings.width, settings.attention_width, label_count))
        self.attention = DualChannelAttention(channels, settings.width)
        self.classifier = classifier(settings.width, label_count, settings.classifier_dropout)

    def forward(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        return self.classifier(self.attention(states, is_token, labels))


class RatingNetwork(nn.Module):
    """`encode`, `rate`, `rate_without_each`, `start_title` and `extend_title` are each exported as a graph."""

    descriptions: Tensor

    def __init__(
        self, settings: RatingSettings, vocabulary_size: int, descriptions: Tensor, transformer: Any = None
    ) -> None:
        """descriptions: (label, word) rows of the word table, padded."""
        super().__init__()
        label_count = len(descriptions)
        self.register_buffer("descriptions", descriptions)
        self.reader = Reader(settings, vocabulary_size, transformer)
        self.source_view = View(settings, label_count)
        self.choices = settings.beam + 1
        self.rating_to_title = None
        if settings.titles:
            self.decoder = TitleDecoder(
                embedding_width=settings.embedding_width,
                width=settings.width,
                attention_width=settings.attention_width,
                output_width=settings.title_width,
                vocabulary_size=settings.title_vocabulary,
            )
            self.summary_view = View(settings, label_count)
            if settings.title_knows_rating:
                self.rating_to_title = nn.Linear(label_count, settings.width, bias=False)

    def described(self) -> Tensor:
        """The words that describe each label now."""
        return self.descriptions

    def label_vectors(self) -> Tensor:
        """Eq. 9. Returns (label, embedding width)."""
        words = self.described()
        return masked_mean(self.reader.words(words), words != PAD)

    def encode(self, **text: Tensor) -> Tensor:
        return self.reader(**text)

    def rate(self, states: Tensor, is_token: Tensor) -> Tensor:
        """The source view's logits: (batch, label)."""
        return self.source_view(states, is_token, self.label_vectors())

    def rate_without_each(self, states: Tensor, is_token: Tensor) -> Tensor:
        """The logits with each token left out of the pooling in turn: (batch, token, label)."""
        view = self.source_view
        return view.classifier(view.attention.without_each_token(states, is_token, self.label_vectors()))

    def start_title(self, states: Tensor, is_token: Tensor, logits: Tensor) -> tuple[Tensor, Tensor]:
        """The decoder's attention keys (batch, token, attention width) and first state (batch, width)."""
        state = final_states(states, is_token)
        if self.rating_to_title is not None:
            # Told the rating, the decoder does not write a stock "Great product" over a complaint.
            state = state + self.rating_to_title(logits.detach().softmax(dim=-1))
        return self.decoder.key(states), state

    def read_title(
        self, states: Tensor, is_token: Tensor, logits: Tensor, slots: Tensor, previous: Tensor, is_step: Tensor
    ) -> TitleReading:
        """Follow the gold titles. previous, is_step: (batch, step), starting with the start token."""
        keys, state = self.start_title(states, is_token, logits)
        embedded = self.reader.dropout(self.reader.words(previous))
        decoded = self.reader.dropout(self.decoder.advance(embedded, state))
        generated, copied = self.decoder(embedded, decoded, states, keys, is_token)
        return TitleReading(
            mix_copy(generated, copied, slots), self.summary_view(decoded, is_step, self.label_vectors())
        )

    def extend_title(
        self,
        states: Tensor,
        keys: Tensor,
        is_token: Tensor,
        slots: Tensor,
        previous: Tensor,
        state: Tensor,
        writable: Tensor,
        banned: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One step of beam search: each beam's best next probabilities and slots, and its new state.

        previous: (batch, beam) word rows. state: (batch, beam, width). writable: (title vocabulary), 0 for
        words that may only be copied. banned: (batch, beam, any) slots that this step may not choose.
        """
        embedded = self.reader.words(previous)
        state = self.decoder.advance(embedded.flatten(0, 1)[:, None], state.flatten(0, 1)).view_as(state)
        generated, copied = self.decoder(embedded, state, states, keys, is_token)
        probs = mix_copy(generated * writable, copied, slots)
        probs = probs.scatter(2, banned, torch.zeros_like(banned, dtype=probs.dtype))
        best = probs.topk(self.choices, dim=-1)
        return best.values, best.indices, state
