"""Hide HTML and shop placeholders without moving any other character."""

import html
import re

# An invisible format character: tokens may hold it, and normalising removes it.
FILLER = "\u2060"

_LINE_TAGS = "br|p|div|li|ul|ol|tr|td|table|hr|h[1-6]|blockquote"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|input|sup|sub|small|video|source"
_ATTRIBUTES = r"(?:\s+[\w-]+=[^<>]{0,2000})?\s{0,9}/?>"
_MARKUP = re.compile(
    rf"(?P<line></?(?:{_LINE_TAGS}){_ATTRIBUTES})"
    rf"|</?(?:{_INLINE_TAGS}){_ATTRIBUTES}"
    r"|\[\[(?:VIDEOID|ASIN):\w{0,64}(?:\]\])?|\]\]"
    r"|(?-i:READ MORE)\s{0,9}\Z"
    # UTF-8's curly quotes, dashes and ellipsis, once read as Windows-1252.
    r"|(?P<garbled>(?-i:â€[™˜œ\x9d“”¦]))"
    r"|(?P<entity>&(?:amp;){0,3}(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,9});)",
    re.IGNORECASE,
)
_ESCAPED_AMPERSAND = re.compile("&(?:amp;)+(?=.)", re.IGNORECASE)


def _hide(match: re.Match[str]) -> str:
    found = match[0]
    if match.lastgroup == "entity":
        character = html.unescape(_ESCAPED_AMPERSAND.sub("&", found))
        return found if len(character) > 2 else character.ljust(len(found), FILLER)
    if match.lastgroup == "garbled":
        return found.encode("cp1252", "ignore").ljust(3, b"\x9d").decode().ljust(len(found), FILLER)
    return ("\n" if match.lastgroup == "line" else "").ljust(len(found))


def mask_markup(text: str) -> str:
    """Return a text of the same length, with tags blanked and entities decoded."""
    may_have_any = "<" in text or "&" in text or "[[" in text or "READ MORE" in text or "â€" in text
    return _MARKUP.sub(_hide, text) if may_have_any else text


def plain(text: str) -> str:
    """The text as a person would read it, on one line."""
    return " ".join(mask_markup(text).replace(FILLER, "").split())
