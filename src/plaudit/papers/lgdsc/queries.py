"""Other sources of Eq. 9's label vectors: three controls, and descriptions that are learned."""

import torch
from torch import Tensor, nn

from plaudit.papers.lgdsc.network import Lgdsc
from plaudit.settings import RatingSettings
from plaudit.text.vocabulary import PAD

_HEAD_START = 0.1  # of the words that the strategy chose; a score moves by about the learning rate at each step


class RandomWords(Lgdsc):
    def begin(self, common_words: Tensor) -> None:
        drawn = common_words[torch.randint(len(common_words), self.descriptions.shape)]
        self.descriptions = drawn.where(self.descriptions != PAD, PAD)


class ShuffledDescriptions(Lgdsc):
    """Every label gets another's description."""

    def begin(self, common_words: Tensor) -> None:
        order = torch.randperm(len(self.descriptions))
        self.descriptions[order] = self.descriptions[order.roll(1)]


class FreeQueries(Lgdsc):
    """No words: a vector for each label, which starts at random at the size of a description's."""

    def swap_blocks(self, settings: RatingSettings) -> None:
        self.queries = nn.Parameter(torch.randn(len(self.descriptions), settings.embedding_width))

    def begin(self, common_words: Tensor) -> None:
        self.queries.detach().mul_(super().label_vectors().detach().std())
        self.descriptions.fill_(PAD)

    def label_vectors(self) -> Tensor:
        return self.queries


class LearnedDescriptions(Lgdsc):
    """Each label scores every common word, and at every step is described by the K that it scores highest.

    A score learns as if it were its word's weight in the description (a straight-through gradient).
    """

    candidates: Tensor

    def swap_blocks(self, settings: RatingSettings) -> None:
        self.begin(self.descriptions.flatten())

    def begin(self, common_words: Tensor) -> None:
        words = torch.cat([common_words, self.descriptions.flatten()]).unique()
        self.register_buffer("candidates", words[words != PAD])
        is_chosen = (self.descriptions[:, :, None] == self.candidates).any(dim=1)
        self.scores = nn.Parameter(_HEAD_START * is_chosen)

    def described(self) -> Tensor:
        best = self.scores.topk(self.descriptions.shape[1]).indices
        return self.candidates[best].where(self.descriptions != PAD, PAD)

    def label_vectors(self) -> Tensor:
        vectors = self.reader.words(self.candidates).detach()
        mix = self.scores @ (vectors - vectors.mean(dim=0)) / self.descriptions.shape[1]
        return super().label_vectors() + (mix - mix.detach())
