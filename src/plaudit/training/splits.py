"""Which rows train and which validate."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from plaudit.corpora.examples import Corpus, Example
from plaudit.errors import DataError
from plaudit.runtime.analyzer import MAX_CHARACTERS
from plaudit.text.tokens import is_word, tokenize

_VALIDATION_SHARE = 0.1
_MOST_VALIDATION_ROWS = 5_000


@dataclass
class Split(Generic[Example]):
    training: list[Example]
    words: list[list[str]]  # of each training row
    validation: list[Example]
    dropped: Counter[str]

    def summary(self) -> list[str]:
        lines = [f"Rows: {len(self.training):,} to train on, {len(self.validation):,} to validate on."]
        if self.validation is self.training:
            lines.append(
                "Warning: too few distinct texts to hold any out, so the scores are those of the training rows."
            )
        return lines + [f"Dropped: {count:,} ({reason})." for reason, count in self.dropped.most_common()]


def split_corpus(
    corpus: Corpus[Example], validation: Corpus[Example] | None, stratum: Callable[[Example], Hashable], seed: int
) -> Split[Example]:
    """Rows with the same words stay on one side, whatever their case, spacing or punctuation."""
    dropped = corpus.dropped + (validation.dropped if validation else Counter())
    rows = _usable(corpus.examples, dropped)
    if validation is None:
        keys = [_wording(words) for _, words in rows]
        held_keys = _hold_out(keys, [stratum(example) for example, _ in rows], seed)
        held = [example for (example, _), key in zip(rows, keys, strict=True) if key in held_keys]
        kept = [row for row, key in zip(rows, keys, strict=True) if key not in held_keys]
    else:
        held_rows = _usable(validation.examples, dropped)
        if not held_rows:
            raise DataError("The validation data has no usable row. Check its columns, or leave out --valid.")
        held, held_keys = [example for example, _ in held_rows], {_wording(words) for _, words in held_rows}
        kept = [row for row in rows if _wording(row[1]) not in held_keys]
        dropped += Counter({"also in the validation data": len(rows) - len(kept)})
    if not kept:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items()) or "the data is empty"
        raise DataError(f"No row is left to train on ({reasons}). Check the files and their columns.")
    training = [example for example, _ in kept]
    return Split(training, [words for _, words in kept], held or training, dropped)


def _usable(examples: Sequence[Example], dropped: Counter[str]) -> list[tuple[Example, list[str]]]:
    rows = []
    for example in examples:
        if len(example.text) > MAX_CHARACTERS:
            dropped[f"over {MAX_CHARACTERS:,} characters"] += 1
        elif words := tokenize(example.text).words:
            rows.append((example, words))
        else:
            dropped["no words"] += 1
    return rows


def _wording(words: list[str]) -> str:
    return " ".join(filter(is_word, words))


def _hold_out(keys: list[str], strata: list[Hashable], seed: int) -> set[str]:
    """About a tenth of each stratum's distinct texts, always leaving it one to train on."""
    stratum_of = dict(zip(keys, strata, strict=True))
    members: defaultdict[Hashable, list[str]] = defaultdict(list)
    for key, stratum in stratum_of.items():
        members[stratum].append(key)
    share = min(_VALIDATION_SHARE, _MOST_VALIDATION_ROWS / max(len(stratum_of), 1))
    generator = np.random.default_rng(seed)
    held = {
        texts[place]
        for texts in members.values()
        for place in generator.permutation(len(texts))[: min(max(round(share * len(texts)), 1), len(texts) - 1)]
    }
    # A rare stratum's only text may have been held out as another's.
    trained = {stratum for key, stratum in zip(keys, strata, strict=True) if key not in held}
    return held - {key for stratum, key in dict(zip(strata, keys, strict=True)).items() if stratum not in trained}
