"""The languages that Plaudit tells apart, by ISO 639-1 code."""

from collections import Counter
from collections.abc import Mapping

ENGLISH = "en"
NAMES = {
    "af": "Afrikaans", "am": "Amharic", "ar": "Arabic", "az": "Azerbaijani", "bg": "Bulgarian", "bn": "Bengali",
    "ca": "Catalan", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "et": "Estonian", "fa": "Persian", "fi": "Finnish", "fr": "French", "gu": "Gujarati", "he": "Hebrew", "hi": "Hindi",
    "hr": "Croatian", "hu": "Hungarian", "hy": "Armenian", "id": "Indonesian", "is": "Icelandic", "it": "Italian",
    "ja": "Japanese", "ka": "Georgian", "kk": "Kazakh", "km": "Khmer", "kn": "Kannada", "ko": "Korean", "lo": "Lao",
    "lt": "Lithuanian", "lv": "Latvian", "mk": "Macedonian", "ml": "Malayalam", "mn": "Mongolian", "mr": "Marathi",
    "ms": "Malay", "my": "Burmese", "ne": "Nepali", "nl": "Dutch", "no": "Norwegian", "pa": "Punjabi", "pl": "Polish",
    "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "si": "Sinhala", "sk": "Slovak", "sl": "Slovene",
    "sq": "Albanian", "sr": "Serbian", "sv": "Swedish", "sw": "Swahili", "ta": "Tamil", "te": "Telugu", "th": "Thai",
    "tl": "Tagalog", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
_NAMED = 3
_MANY = 0.02


def name_of(code: str) -> str:
    return NAMES.get(code, code)


def are_many(counts: Mapping[str, int], rows: int) -> bool:
    """Whether those of `counts`, by code, that are not English are enough of the `rows` to mention."""
    return sum(count for code, count in counts.items() if code != ENGLISH) >= max(1, _MANY * rows)


def many_in_other_languages(unreadable: Mapping[str, int], rows: int) -> list[str]:
    """A sentence, if many of the `rows` were left out for their language. `unreadable` counts rows by code."""
    if not are_many(unreadable, rows):
        return []
    others = Counter({code: count for code, count in sorted(unreadable.items()) if code != ENGLISH})
    parts = [f"{count:,} in {name_of(code)}" for code, count in others.most_common(_NAMED)]
    if rest := others.most_common()[_NAMED:]:
        parts.append(f"{sum(count for _, count in rest):,} in {name_of(rest[0][0]) if len(rest) == 1 else 'others'}")
    listing = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    return [f"Left out for their language: {listing}. Add --multilingual to include them."]
