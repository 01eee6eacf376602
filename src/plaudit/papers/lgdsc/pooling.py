"""Max and HSSC (Ma et al. 2018), each with and without copying."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from plaudit.networks.masking import masked_max, masked_mean
from plaudit.networks.title_decoder import mix_copy
from plaudit.papers.lgdsc.glimpse import AdditiveAttention
from plaudit.papers.lgdsc.network import Lgdsc
from plaudit.papers.lgdsc.task import PaperTask
from plaudit.settings import RatingSettings
from plaudit.text.vocabulary import END, START
from plaudit.training.rating_task import title_loss


class MaxPool(nn.Module):
    def forward(self, states: Tensor, is_token: Tensor, labels: Tensor) -> Tensor:
        return masked_max(states, is_token)


class NeverCopy(nn.Module):
    """In place of Eq. 20: p_gen is 1."""

    def forward(self, features: Tensor) -> Tensor:
        return torch.full_like(features[..., :1], torch.inf)


class OneViewTask(PaperTask):
    """The title loss and one classifier's."""

    def _forward(self, batch: dict[str, Any]) -> tuple[Tensor, Tensor]:
        network, settings, is_token = self.network, self.settings, batch["text"]["is_token"]
        states = network.encode(**batch["text"])
        features, loss = masked_max(states, is_token), states.new_zeros(())
        if "title" in batch:
            rows, title = batch["titled"], batch["title"]
            word_probs, pooled = network.follow_title(states[rows], is_token[rows], **title)
            features = features.index_put((rows,), pooled)
            written = title_loss(word_probs, batch["title_targets"], title["is_step"], not settings.sum_title_loss)
            loss = settings.title_weight * len(rows) / len(features) * written
        logits = network.source_view.classifier(features)
        return logits, loss + settings.source_weight * cross_entropy(logits, batch["wanted"])


class MaxCopy(Lgdsc):
    """The decoder only shares the encoder."""

    task = OneViewTask

    def swap_blocks(self: Any, settings: RatingSettings) -> None:
        self.source_view.attention = MaxPool()
        del self.summary_view
        if not self.copies:
            self.decoder.switch = NeverCopy()

    def first_state(self, states: Tensor, is_token: Tensor) -> tuple[Tensor, Tensor]:
        return self.start_title(states, is_token, self.rate(states, is_token))

    def follow_title(
        self, states: Tensor, is_token: Tensor, slots: Tensor, previous: Tensor, is_step: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The word probabilities along the gold titles, and the classifier's features."""
        keys, state = self.first_state(states, is_token)
        embedded = self.reader.dropout(self.reader.words(previous))
        decoded = self.reader.dropout(self.decoder.advance(embedded, state))
        generated, copied = self.decoder(embedded, decoded, states, keys, is_token)
        return mix_copy(generated, copied, slots), self.pool(states, is_token, embedded, decoded, is_step)

    def pool(self, states: Tensor, is_token: Tensor, embedded: Tensor, decoded: Tensor, is_step: Tensor) -> Tensor:
        return masked_max(states, is_token)


class Max(MaxCopy):
    copies = False


class HsscCopy(MaxCopy):
    """Max, with a sentiment vector from each of the decoder's steps in the pool."""

    def swap_blocks(self, settings: RatingSettings) -> None:
        super().swap_blocks(settings)
        self.sentiment_attention = AdditiveAttention(settings.width, settings.width, settings.attention_width)
        self.sentiment = nn.Linear(2 * settings.width + settings.embedding_width, settings.width)

    def pool(self, states: Tensor, is_token: Tensor, embedded: Tensor, decoded: Tensor, is_step: Tensor) -> Tensor:
        context = self.sentiment_attention(decoded, states, is_token) @ states
        sentiments = torch.tanh(self.sentiment(torch.cat([context, decoded, embedded], dim=-1)))
        return torch.maximum(masked_max(states, is_token), masked_max(sentiments, is_step))

    def _own_title(self, states: Tensor, ids: Tensor, is_token: Tensor, slots: Tensor) -> list[Tensor]:
        """A test row's title would give its rating away, so decode greedily. Returns `pool`'s last three inputs."""
        size, (keys, state) = self.settings.title_vocabulary, self.first_state(states, is_token)
        previous, is_step = torch.full_like(ids[:, :1], START), torch.ones_like(is_token[:, :1])
        steps: list[tuple[Tensor, Tensor, Tensor]] = []
        while len(steps) <= self.settings.title_tokens and is_step.any():
            embedded = self.reader.words(previous)
            decoded = self.decoder.advance(embedded, state)
            steps.append((embedded, decoded, is_step))
            generated, copied = self.decoder(embedded, decoded, states, keys, is_token)
            slot = mix_copy(generated, copied, slots).argmax(dim=-1)
            previous = torch.where(slot < size, slot, ids.gather(1, (slot - size).clamp(min=0)))
            state, is_step = decoded[:, 0], is_step & (slot != END)
        return [torch.cat(parts, dim=1) for parts in zip(*steps, strict=True)]

    def judge(self, ids: Tensor, is_token: Tensor, slots: Tensor) -> Tensor:
        states = self.encode(ids=ids, is_token=is_token)
        return self.source_view.classifier(self.pool(states, is_token, *self._own_title(states, ids, is_token, slots)))

    def attention_map(self, ids: Tensor, is_token: Tensor, slots: Tensor) -> Tensor:
        states = self.encode(ids=ids, is_token=is_token)
        _, decoded, is_step = self._own_title(states, ids, is_token, slots)
        return masked_mean(self.sentiment_attention(decoded, states, is_token), is_step)


class Hssc(HsscCopy):
    copies = False
