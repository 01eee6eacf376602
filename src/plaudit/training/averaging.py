"""A moving average of a network's weights, which scores more steadily than any one step's."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import Tensor, nn


class MovingAverage:
    """Of the weights that train, over about the last `span` steps; of all steps while there are fewer."""

    def __init__(self, network: nn.Module, span: float) -> None:
        self._network, self._span = network, max(span, 1)
        self.means: dict[str, Tensor] = {}

    def _pairs(self) -> Iterator[tuple[Tensor, Tensor]]:
        for name, weight in self._network.named_parameters():
            if weight.requires_grad:
                mean = self.means[name].to(weight.device) if name in self.means else weight.detach().clone()
                self.means[name] = mean
                yield mean, weight.detach()

    def add(self, step: int) -> None:
        """`step` counts from 1."""
        for mean, weight in self._pairs():
            mean.lerp_(weight, 1 / min(step, self._span))

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """The network has the averages inside the block, and its own weights again after it."""
        own = [(weight, weight.clone(), mean) for mean, weight in self._pairs()]
        for weight, _, mean in own:
            weight.copy_(mean)
        try:
            yield
        finally:
            for weight, before, _ in own:
                weight.copy_(before)
