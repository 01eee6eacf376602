"""The keys under which differently spelled targets and wordings meet."""

import re
from functools import lru_cache

import regex

Key = tuple[str, ...]

NOT = "not"

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_NEGATION = re.compile(
    r"\b(?:[a-z]{2,6} ?n ?['’`] ?t|(?:do|does|did|ca|wo|is|was|are|were|could|would|has|have)nt"
    r"|(?:do|does|did|will|would|could|has|have) not|can ?not|never|no longer|no"
    r"|unable to|(?:fail|refuse)(?:s|d|ed)? to)\b"
)
_POSSESSIVE = re.compile(r" ?['’`] ?s\b")
_IRREGULAR = {
    "knives": "knife",
    "shelves": "shelf",
    "feet": "foot",
    "teeth": "tooth",
    "children": "child",
    "quizzes": "quiz",
}
_SINGULAR_AS_IT_IS = frozenset({"lens", "series", "gps", "sms", "mms", "ios", "news", "canvas"})
_FILLER = frozenset(
    re.split(
        r"\s+",
        "a an the my its it this these very really so even just quite pretty extremely super bit somewhat rather kinda "
        "always still also be been being is are was were all totally completely absolutely way",
    )
)


def words(text: str) -> list[str]:
    """Lower-case words, with every form of negation as "not"."""
    return _WORD.findall(_POSSESSIVE.sub("", _NEGATION.sub(NOT, text.lower())))


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        if word in _SINGULAR_AS_IT_IS:
            return word
        word = word[:-2] if word.endswith(("sses", "shes", "tches", "nches", "xes", "lenses")) else word[:-1]
    # "batteries" and "cookies" are told apart only by a dictionary, so both endings become one.
    return word[:-2] + "y" if len(word) > 3 and word.endswith("ie") else word


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """One form for "leak", "leaks", "leaked" and "leaking". It need not be a word."""
    word = singular(word)
    for ending in ("ing", "ed", "e"):
        root = word.removesuffix(ending)
        if root != word and len(root) >= 3 and root != NOT:
            word = root
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


@lru_cache(maxsize=1 << 14)
def term_key(text: str) -> Key:
    """Targets keep their verb endings: a setting is not a set."""
    return tuple(singular(word) for word in words(text) if word not in _FILLER)


@lru_cache(maxsize=1 << 14)
def phrase_words(text: str) -> Key:
    return tuple(word for word in words(text) if word not in _FILLER)


@lru_cache(maxsize=1 << 14)
def phrase_key(text: str) -> Key:
    return tuple(map(stem, phrase_words(text)))
