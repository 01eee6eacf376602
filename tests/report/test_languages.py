"""Language as a slice of the report, and as a reason for leaving rows out."""

import pytest

import plaudit
from plaudit.runtime.english import language_of

ENGLISH = [f"The lid is loose after {days} days." for days in range(6)]
DANISH = [f"Pakken kom {days} dage for sent, og jeg fik ingen besked" for days in range(4)]


@pytest.fixture(autouse=True)
def reads_english(analyzer, monkeypatch):
    def read(text, tasks, read_any=analyzer.read):
        language = language_of(text)
        result = plaudit.Result(text, "unreadable") if language.is_foreign else read_any(text, tasks)
        result.language = language.code
        return result

    monkeypatch.setattr(analyzer, "read", read)


def test_the_first_screen_says_which_languages_were_left_out(export):
    findings = plaudit.make_report(export(ENGLISH + DANISH))
    assert findings.to_dict()["languages"] == {"analyzed": {"en": 6}, "unreadable": {"da": 4}}
    assert findings.limits[0].startswith("Left out for their language: 4 in Danish.")
    assert findings.limits[0] in findings.summary


def test_an_export_with_nothing_readable_names_its_language(findings):
    with pytest.raises(plaudit.DataError, match="4 in Danish"):
        findings(DANISH)


@pytest.mark.parametrize("where", ["language=en", "language=English"])
def test_language_is_a_slice(findings, where):
    counts = findings(ENGLISH + DANISH, where=where)["reviews"]
    assert (counts["analyzed"], counts["filtered"], counts["skipped"]) == (6, 4, {})


def test_a_column_named_language_does_not_hide_the_texts_own(findings):
    rows = [{"text": text, "language": "en"} for text in ENGLISH + DANISH]
    assert findings(rows, where="language=en")["reviews"]["filtered"] == 0
    assert findings(rows, where="plaudit_language=en")["reviews"]["filtered"] == 4
