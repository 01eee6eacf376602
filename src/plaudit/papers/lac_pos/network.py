"""What every network of the poster's Table 2 reads and returns, and LAC-Pos itself."""

from typing import NamedTuple

from torch import Tensor, nn

from plaudit.networks.lac import Lac, Polarity
from plaudit.networks.position import PENALTIES, gaussian_position, normalised_position
from plaudit.networks.reader import Reader
from plaudit.results import SENTIMENTS
from plaudit.settings import AspectSettings
from plaudit.text.targets import CONTEXT


class Targets(NamedTuple):
    """A batch of targets in their sentences. All are (target, token)."""

    ids: Tensor
    in_window: Tensor
    role: Tensor
    distance: Tensor
    tree_distance: Tensor  # in the dependency tree; zeros unless the network sets `needs_parser`

    @property
    def is_term(self) -> Tensor:
        return self.role != CONTEXT


class TargetNetwork(nn.Module):
    """A word table. Subclasses add `forward(targets) -> Polarity`, and may add a penalty to the loss."""

    needs_parser = False

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.settings = settings
        self.reader = Reader(settings, vocabulary_size)
        del self.reader.encoder  # the tagger's, which no table needs

    def penalty(self, targets: Targets, polarity: Polarity) -> Tensor | float:
        return 0.0

    def output_layer(self, width: int) -> nn.Module:
        return nn.Sequential(nn.Dropout(self.settings.polarity_dropout), nn.Linear(width, len(SENTIMENTS)))


class LacPos(TargetNetwork):
    """The aspects network's own polarity block and penalties."""

    def __init__(self, settings: AspectSettings, vocabulary_size: int) -> None:
        super().__init__(settings, vocabulary_size)
        self.lac = Lac(
            input_width=settings.embedding_width,
            width=settings.head_width,
            filters=settings.filters,
            dropout=settings.polarity_dropout,
            own_lstm=True,
            distance_embedding=settings.distance_embedding,
            classifier_sees_target=settings.classifier_sees_target,
            bilinear_attention=settings.bilinear_attention,
        )

    def forward(self, targets: Targets) -> Polarity:
        return self.lac(self.reader.embed(targets.ids), targets.in_window, targets.role, targets.distance)

    def position(self, targets: Targets) -> Tensor:
        if self.settings.position == "gaussian":
            return gaussian_position(targets.distance, targets.in_window, self.settings.sigma)
        return normalised_position(targets.distance, targets.in_window)

    def penalty(self, targets: Targets, polarity: Polarity) -> Tensor:
        difference = PENALTIES[self.settings.penalty](polarity.attention, self.position(targets))
        return self.settings.penalty_weight * difference.mean()
