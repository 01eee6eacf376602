"""The order of batches, fixed by the seed alone, so that a resumed run goes on as an unbroken one would."""

import math
from collections.abc import Sequence

import numpy as np

from plaudit.settings import Settings
from plaudit.text.indexing import batches_by_length

_TOKENS_A_ROW = 400  # batches of longer rows hold fewer
_FEWEST_EPOCHS, _MOST_EPOCHS, _ENOUGH_STEPS = 4, 20, 1_500
_SHORTEST_ROUND = 10


class Schedule:
    """Training runs in rounds. Each ends with a validation and a checkpoint."""

    def __init__(self, lengths: Sequence[int], settings: Settings, seed: int) -> None:
        self._lengths, self._seed = np.array(lengths), seed
        batches = batches_by_length(lengths, settings.batch_size * _TOKENS_A_ROW, settings.batch_size)
        self._ends = np.cumsum([len(batch) for batch in batches])
        self.steps_an_epoch = len(self._ends)
        epochs = settings.epochs or min(max(_ENOUGH_STEPS / self.steps_an_epoch, _FEWEST_EPOCHS), _MOST_EPOCHS)
        self.steps = math.ceil(epochs * self.steps_an_epoch)
        self.rounds = math.ceil(self.steps / min(max(self.steps_an_epoch, _SHORTEST_ROUND), settings.check_every))

    def batches(self, round_number: int) -> list[list[int]]:
        """The rows of each batch of one round."""
        start, end = (number * self.steps // self.rounds for number in (round_number, round_number + 1))
        first, skipped = divmod(start, self.steps_an_epoch)
        epochs = range(first, math.ceil(end / self.steps_an_epoch))
        return [batch.tolist() for epoch in epochs for batch in self._epoch(epoch)][skipped : skipped + end - start]

    def _epoch(self, number: int) -> list[np.ndarray]:
        generator = np.random.default_rng([self._seed, number])
        # Rows of like length share a batch, and the noise gives them new neighbours each epoch.
        order = np.argsort(self._lengths * generator.uniform(0.9, 1.1, len(self._lengths)))
        batches = np.split(order, self._ends[:-1])
        return [batches[place] for place in generator.permutation(len(batches))]
