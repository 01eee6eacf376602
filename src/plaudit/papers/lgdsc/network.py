"""LGDSC as the tables use it. Every baseline and ablation is this network with some blocks swapped."""

from torch import Tensor

from plaudit.networks.rating import RatingNetwork
from plaudit.papers.lgdsc.task import PaperTask
from plaudit.settings import RatingSettings


class Lgdsc(RatingNetwork):
    task: type[PaperTask] = PaperTask  # holds the loss
    copies = True

    def __init__(self, settings: RatingSettings, vocabulary_size: int, descriptions: Tensor) -> None:
        super().__init__(settings, vocabulary_size, descriptions)
        self.settings = settings
        self.swap_blocks(settings)

    def swap_blocks(self, settings: RatingSettings) -> None:
        """Replace `reader.encoder`, `decoder`, a view, or a view's `attention`."""

    def begin(self, common_words: Tensor) -> None:
        """Called before the first step, with the word table loaded. `common_words` are rows of it."""

    def judge(self, ids: Tensor, is_token: Tensor, slots: Tensor) -> Tensor:
        """The logits at test time, from the review alone. The inputs are (batch, token)."""
        return self.rate(self.encode(ids=ids, is_token=is_token), is_token)

    def attention_map(self, ids: Tensor, is_token: Tensor, slots: Tensor) -> Tensor:
        """Each token's share of the attention, as a mean over channels and labels: (batch, token)."""
        states = self.encode(ids=ids, is_token=is_token)
        # Eq. 23 as printed has no softmax, so its weights have signs and no scale.
        sizes = self.source_view.attention.weights(states, is_token, self.label_vectors()).abs()
        return (sizes / sizes.sum(dim=-1, keepdim=True).clamp(min=1e-12)).mean(dim=(1, 2))
