"""Keeps e-mail addresses and phone numbers out of a report."""

import re

# Private-use characters stand in for what is hidden, one for one, so that the spans' offsets still fit.
_EMAIL_MARK, _NUMBER_MARK = "\ue000", "\ue001"
_RESERVED = re.compile("[\ue000-\ue00f\ud800-\udfff]")
_AT = re.compile(r"[@＠]|&#0*64;|&#x0*40;|&commat;|[(\[]at[)\]]", re.IGNORECASE)
_EMAIL = re.compile(
    rf"[\w.+%'-]{{1,64}}+(?:{_AT.pattern}| (?:[@＠]|[(\[]at[)\]]) )"
    r"[\w-]{1,63}+(?:(?:\.| ?[(\[]dot[)\]] ?)[\w-]{2,63}+)+",
    re.IGNORECASE,
)
_GAP = r"(?:[ \u00a0\u2009\u202f\u2010-\u2015.()-]|&nbsp;)"
_NUMBER = re.compile(rf"[+(]{{0,2}}\d(?:{_GAP}{{0,3}}\d){{6,}}+|\b0\d{{2,4}}/\d{{5,}}")
_DIGIT = re.compile(r"\d")
_NOT_A_PHONE = re.compile(
    r"\(?(?:(?:19|20)\d\d[-.]\d\d?[-.]\d\d?(?: \d\d?)?|\d\d?[-.]\d\d?[-.](?:19|20)\d\d(?: \d\d?)?"  # a date
    r"|(?:19|20)\d\d ?[-–] ?(?:19|20)\d\d|\d{2,4}0 ?[-–] ?\d{1,3}00"  # a range of years or of round numbers
    r"|\d+\.\d\d ?[-–]? ?\(?\d+\.\d\d)"  # two prices
)
HIDDEN = re.compile(f"({_EMAIL_MARK}+)|{_NUMBER_MARK}+")
_EMAIL_NAME, _NUMBER_NAME = "[e-mail]", "[phone]"


def hide_contacts(text: str) -> str:
    """Blank out contact details, keeping the text's length. `name_hidden` makes the result fit to show."""
    text = _hide_emails(_RESERVED.sub("\ufffd", text))
    if not _DIGIT.search(text):
        return text
    return _NUMBER.sub(
        lambda found: found[0] if _NOT_A_PHONE.fullmatch(found[0]) else _NUMBER_MARK * len(found[0]), text
    )


def _hide_emails(text: str) -> str:
    return _EMAIL.sub(lambda found: _EMAIL_MARK * len(found[0]), text) if _AT.search(text) else text


def name_hidden(text: str) -> str:
    return HIDDEN.sub(lambda found: _EMAIL_NAME if found[1] else _NUMBER_NAME, text)


def has_hidden(text: str) -> bool:
    return _EMAIL_NAME in text or _NUMBER_NAME in text


def safe_name(name: str) -> str:
    """A product's or a file's name. Its digits stay, since they are usually a product code."""
    return name_hidden(_hide_emails(_RESERVED.sub("\ufffd", name)))
