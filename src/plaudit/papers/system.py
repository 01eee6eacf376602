"""A row of a table: a network, and how its settings differ from its rivals'."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class System:
    """`network` is a subclass of `RatingNetwork` or of `TargetNetwork`. Systems alike but for the name share runs."""

    name: str
    network: type[Any]
    settings: Mapping[str, Any] = field(default_factory=dict)
    share: float = 1.0  # of the training rows
    revision: str = ""  # of a variant's source, so that an edited file is trained anew
    family: str = ""  # systems of one family share the settings that a preset tunes
    rows: int | None = None  # a count of training rows, in place of a share
    start: "System | None" = None  # whose run with the same seed lends its reader and its decoder

    def but(self, name: str, **settings: Any) -> "System":
        """The same network under another name, with some settings changed."""
        return replace(self, name=name, settings={**self.settings, **settings})
