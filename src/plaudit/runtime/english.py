"""What counts as English: the words of the bundled rating model."""

import json
from functools import cache

from plaudit.runtime.folder import BUNDLED, VOCABULARY
from plaudit.text.language import Language, LanguageJudge
from plaudit.text.tokens import tokenize
from plaudit.text.vocabulary import Vocabulary


@cache
def language_judge() -> LanguageJudge:
    return LanguageJudge(Vocabulary(json.loads((BUNDLED / "rating" / VOCABULARY).read_bytes())))


def language_of(text: str) -> Language:
    return language_judge().judge(tokenize(text).words)
