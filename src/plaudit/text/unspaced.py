"""Words of the scripts that put no spaces between them. `Tokens` gives each of their characters alone."""

import threading
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import Any

import regex

from plaudit.text.tokens import Tokens, is_unspaced

_KANA, _THAI = regex.compile(r"[\p{Hiragana}\p{Katakana}]"), regex.compile(r"\p{Thai}")
# These marks belong to no script, and stand only within Japanese words.
_WITHIN_WORDS = frozenset("ー〆")
_CHINESE = "simplified_chinese"

_loading = threading.Lock()


def word_ranges(review: Tokens) -> list[tuple[int, int]]:
    """Each word as a range of tokens. A Japanese word keeps its particle."""
    words = review.words
    if review.text.isascii():
        return [(place, place + 1) for place in range(len(words))]
    spans = review.spans
    joins = [is_unspaced(word) or word in _WITHIN_WORDS for word in words]
    follows = (at and joins[at] and joins[at - 1] and spans[at - 1][1] == spans[at][0] for at in range(len(words)))
    runs = list(accumulate(not joined for joined in follows))
    han = "japanese" if _KANA.search(review.text) else _CHINESE
    starts: list[int] = []
    for _, run in groupby(range(len(words)), runs.__getitem__):
        first, *others = run
        starts.append(first)
        if others:
            written = review.text[spans[first][0] : spans[others[-1]][1]]
            language = "thai" if _THAI.search(written) else han
            with _loading:
                parser = _parser(language)
            cuts = set(accumulate(map(len, parser.parse(written)), initial=spans[first][0]))
            found = [first, *(place for place in others if spans[place][0] in cuts)]
            starts += (_paired(found, others[-1] + 1) if language == _CHINESE else found)[1:]
    return list(zip(starts, [*starts[1:], len(words)], strict=False))


def whole_words(review: Tokens) -> list[str]:
    """As `review.words`, with the characters of one word joined."""
    if review.text.isascii():
        return review.words
    # Normalising parts Thai's sara am in two, which is not how anyone types it.
    return ["".join(review.words[first:end]).replace("\u0e4d\u0e32", "\u0e33") for first, end in word_ranges(review)]


def _paired(starts: list[int], end: int) -> list[int]:
    """Join lone characters in twos. The segmenter parts 不 from 错, and "not bad" is neither of its halves."""
    kept, is_open = [], False
    for start, stop in pairwise([*starts, end]):
        is_lone = stop - start == 1
        if not (is_lone and is_open):
            kept.append(start)
        is_open = is_lone and not is_open
    return kept


@cache
def _parser(language: str) -> Any:
    import budoux

    return getattr(budoux, f"load_default_{language}_parser")()
