"""What counts as English: the words of the bundled rating model."""

import json
from functools import cache

from plaudit.runtime.folder import BUNDLED, VOCABULARY
from plaudit.text.language import Language, LanguageJudge
from plaudit.text.tokens import tokenize
from plaudit.text.vocabulary import UNKNOWN, Vocabulary

_BORROWED_RANK = 20_000


@cache
def language_judge() -> LanguageJudge:
    return LanguageJudge(Vocabulary(json.loads((BUNDLED / "rating" / VOCABULARY).read_bytes())))


def language_of(text: str) -> Language:
    return language_judge().judge(tokenize(text).words)


def is_english(text: str) -> bool:
    """For a term or a quote. A lone word must be a common one, since English has borrowed many, such as "prix"."""
    judge, words = language_judge(), [word for word in tokenize(text).words if word[0].isalpha()]
    if len(words) == 1:
        return UNKNOWN < judge.english.ids(words)[0] < _BORROWED_RANK and not judge.judge(words).is_foreign
    return not judge.judge(words).is_foreign
