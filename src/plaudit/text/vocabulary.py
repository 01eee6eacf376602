"""Words to embedding rows."""

import re
from collections.abc import Iterable, Sequence

SPECIALS = ("<pad>", "<unknown>", "<number>", "<start>", "<end>")
PAD, UNKNOWN, NUMBER, START, END = range(len(SPECIALS))

_STRETCHED = re.compile(r"(\D)\1{2,}")
_DIGIT = re.compile(r"\d")


class _Rows(dict[str, int]):
    def __missing__(self, word: str) -> int:
        """An unlisted word borrows the row of its plain form: "lid's", "goood" and "sooo" are all known."""
        forms = [word.removesuffix("'s")]
        if _STRETCHED.search(word):
            forms += [_STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)]
        for form in forms:
            if form in self:
                return self[form]
        return NUMBER if _DIGIT.search(word) else UNKNOWN


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        """The special rows come first, whether or not `words` lists them."""
        self.words = list(dict.fromkeys([*SPECIALS, *words]))
        self._rows = _Rows(zip(self.words, range(len(self.words)), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def ids(self, words: Sequence[str]) -> list[int]:
        return list(map(self._rows.__getitem__, words))
