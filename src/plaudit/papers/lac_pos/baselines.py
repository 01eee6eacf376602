"""The poster's neural baselines. Each has states of `head_width`, as LAC has."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, normalize

from plaudit.networks.lac import Polarity
from plaudit.networks.masking import masked_mean, masked_softmax
from plaudit.networks.recurrent import Bidirectional
from plaudit.papers.lac_pos.network import TargetNetwork, Targets
from plaudit.settings import AspectSettings


def pooled(attention: Tensor, states: Tensor) -> Tensor:
    """attention: (target, token). states: (target, token, width). Returns (target, width)."""
    return (attention[:, None] @ states)[:, 0]


def only(states: Tensor, keep: Tensor) -> tuple[Tensor, Tensor]:
    """Move the kept tokens to the front of each row and cut the rest. Returns them with their mask."""
    order = (~keep).long().argsort(dim=1, stable=True)[:, : int(keep.sum(dim=1).max())]
    return states.take_along_dim(order[:, :, None], dim=1), keep.gather(1, order)


def last(is_token: Tensor) -> Tensor:
    """Weights that pick each row's last marked token."""
    return (is_token & (is_token.cumsum(dim=1) == is_token.sum(dim=1, keepdim=True))).float()


class TdLstm(TargetNetwork):
    """Tang et al. 2016. A BiLSTM's states at the target's far ends are those of its two LSTMs."""

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__(settings, vocabulary_size)
        self.lstm = Bidirectional(nn.LSTM, settings.embedding_width, settings.head_width)
        self.output = self.output_layer(settings.head_width)

    def forward(self, targets: Targets) -> Polarity:
        forwards, backwards = self.lstm(self.reader.embed(targets.ids), targets.in_window).chunk(2, dim=-1)
        end, start = last(targets.is_term), last(targets.is_term.flip(1)).flip(1)
        features = torch.cat([pooled(end, forwards), pooled(start, backwards)], dim=-1)
        return Polarity(self.output(features), (start + end) / 2)


class AeLstm(TargetNetwork):
    """Wang et al. 2016: an LSTM over each word joined with the aspect."""

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__(settings, vocabulary_size)
        self.lstm = nn.LSTM(2 * settings.embedding_width, settings.head_width, batch_first=True)
        self.output = self.output_layer(settings.head_width)

    def forward(self, targets: Targets) -> Polarity:
        words = self.reader.embed(targets.ids)
        aspect = masked_mean(words, targets.is_term)
        states = self.lstm(torch.cat([words, aspect[:, None].expand_as(words)], dim=-1))[0]
        features, attention = self.pool(states, aspect, targets.in_window)
        return Polarity(self.output(features), attention)

    def pool(self, states: Tensor, aspect: Tensor, in_window: Tensor) -> tuple[Tensor, Tensor]:
        end = last(in_window)
        return pooled(end, states), end


class AtaeLstm(AeLstm):
    """AE-LSTM with attention."""

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__(settings, vocabulary_size)
        width = settings.head_width
        # The paper also scores tanh(W_v v_a), which is the same for every word and so cancels in the softmax.
        self.score = nn.Sequential(nn.Linear(width, width, bias=False), nn.Tanh(), nn.Linear(width, 1, bias=False))
        self.mix = nn.Linear(2 * width, width, bias=False)

    def pool(self, states: Tensor, aspect: Tensor, in_window: Tensor) -> tuple[Tensor, Tensor]:
        attention = masked_softmax(self.score(states)[..., 0], in_window)
        both = torch.cat([pooled(attention, states), pooled(last(in_window), states)], dim=-1)
        return torch.tanh(self.mix(both)), attention


class BilinearAttention(nn.Module):
    """softmax(tanh(h W q + b))."""

    def __init__(self, query_width: int, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_width, width, bias=False)
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, queries: Tensor, states: Tensor, is_token: Tensor) -> Tensor:
        """queries: (target, query, query width). Returns (target, query, token)."""
        return masked_softmax(torch.tanh(self.query(queries) @ states.transpose(1, 2) + self.bias), is_token[:, None])

    def of_one(self, query: Tensor, states: Tensor, is_token: Tensor) -> Tensor:
        return self(query[:, None], states, is_token)[:, 0]


class Ian(TargetNetwork):
    """Ma et al. 2017: the sentence and the target each attend with the other's mean."""

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__(settings, vocabulary_size)
        width = settings.head_width
        self.context_lstm = nn.LSTM(settings.embedding_width, width, batch_first=True)
        self.term_lstm = nn.LSTM(settings.embedding_width, width, batch_first=True)
        self.over_context, self.over_term = BilinearAttention(width, width), BilinearAttention(width, width)
        self.output = self.output_layer(2 * width)

    def forward(self, targets: Targets) -> Polarity:
        words = self.reader.embed(targets.ids)
        term_words, in_term = only(words, targets.is_term)
        context, term = self.context_lstm(words)[0], self.term_lstm(term_words)[0]
        attention = self.over_context.of_one(masked_mean(term, in_term), context, targets.in_window)
        term_attention = self.over_term.of_one(masked_mean(context, targets.in_window), term, in_term)
        features = torch.cat([pooled(attention, context), pooled(term_attention, term)], dim=-1)
        return Polarity(self.output(features), attention)


class MemNet(TargetNetwork):
    """Tang, Qin and Liu 2016: hops with shared weights over word vectors that fade with distance."""

    hops = 9

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__(settings, vocabulary_size)
        width = settings.embedding_width
        self.key, self.query = nn.Linear(width, 1, bias=False), nn.Linear(width, 1)
        self.carry = nn.Linear(width, width)
        self.output = self.output_layer(width)

    def forward(self, targets: Targets) -> Polarity:
        words = self.reader.embed(targets.ids)
        is_context = targets.in_window & ~targets.is_term
        nearness = 1 - targets.distance / targets.in_window.sum(dim=1, keepdim=True)
        memory = words * (nearness * is_context)[:, :, None]
        keys, query = self.key(memory)[..., 0], masked_mean(words, targets.is_term)
        for _ in range(self.hops):
            attention = masked_softmax(torch.tanh(keys + self.query(query)), is_context) * is_context
            query = pooled(attention, memory) + self.carry(query)
        return Polarity(self.output(query), attention)


class Eam(TargetNetwork):
    """He et al. 2018: the target as a mix of learned aspects, and attention that fades along the dependency tree."""

    needs_parser = True
    aspect_count, farthest, orthogonality_weight = 8, 5, 0.1

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__(settings, vocabulary_size)
        self.lstm = nn.LSTM(settings.embedding_width, settings.head_width, batch_first=True)
        self.aspects = nn.Parameter(0.1 * torch.randn(self.aspect_count, settings.embedding_width))
        self.choose = nn.Linear(settings.embedding_width, self.aspect_count)
        self.query = nn.Linear(settings.embedding_width, settings.head_width, bias=False)
        self.output = self.output_layer(settings.head_width)

    def _target(self, words: Tensor, targets: Targets) -> tuple[Tensor, Tensor]:
        """The target's vector, and the mean embedding that it is to rebuild."""
        mean = (masked_mean(words, targets.is_term) + masked_mean(words, targets.in_window)) / 2
        return self.choose(mean).softmax(dim=-1) @ self.aspects, mean

    def forward(self, targets: Targets) -> Polarity:
        words, steps = self.reader.embed(targets.ids), targets.tree_distance
        states = self.lstm(words)[0]
        scores = torch.tanh(states @ self.query(self._target(words, targets)[0])[:, :, None])[..., 0]
        weights = scores.exp() * 0.5 ** (steps - 1) * ((steps >= 1) & (steps <= self.farthest))
        attention = weights / weights.sum(dim=1, keepdim=True).clamp(min=1e-9)
        return Polarity(self.output(pooled(attention, states)), attention)

    def penalty(self, targets: Targets, polarity: Polarity) -> Tensor:
        likeness = cosine_similarity(*self._target(self.reader.words(targets.ids), targets))
        directions = normalize(self.aspects, dim=1)
        overlap = directions @ directions.T - torch.eye(self.aspect_count, device=directions.device)
        return -likeness.clamp(min=1e-4).log().mean() + self.orthogonality_weight * overlap.square().sum()


class Pban(TargetNetwork):
    """Gu et al. 2018: distance embeddings, and attention from each of the target's words and back."""

    farthest = 50

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__(settings, vocabulary_size)
        width, place_width = settings.head_width, max(settings.embedding_width // 3, 1)
        self.place = nn.Embedding(2 * self.farthest + 1, place_width)
        nn.init.uniform_(self.place.weight, -0.1, 0.1)
        self.context_gru = Bidirectional(nn.GRU, settings.embedding_width + place_width, width)
        self.term_gru = Bidirectional(nn.GRU, settings.embedding_width, width)
        self.over_context, self.over_term = BilinearAttention(width, width), BilinearAttention(width, width)
        self.output = nn.Sequential(nn.Linear(width, width), nn.Tanh(), self.output_layer(width))

    def forward(self, targets: Targets) -> Polarity:
        words = self.reader.embed(targets.ids)
        side = torch.where(targets.is_term.cumsum(dim=1) > 0, 1, -1)
        places = self.place(side * targets.distance.clamp(max=self.farthest) + self.farthest)
        context = self.context_gru(torch.cat([words, places], dim=-1), targets.in_window)
        term_words, in_term = only(words, targets.is_term)
        term = self.term_gru(term_words, in_term)
        term_attention = self.over_term.of_one(masked_mean(context, targets.in_window), term, in_term)
        attention = pooled(term_attention, self.over_context(term, context, targets.in_window))
        return Polarity(self.output(pooled(attention, context)), attention)
