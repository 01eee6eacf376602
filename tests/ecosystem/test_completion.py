from importlib.metadata import version

import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("an", ["analyze"]),
        ("train r", ["rating"]),
        ("serve --po", ["--port"]),
        ("analyze --tasks t", ["title"]),
        ("analyze --tasks rating,", ["rating,title", "rating,highlights", "rating,aspects", "rating,statements"]),
        ("report --date-format d", ["day-first"]),
        ("analyze rev", []),  # so that the shell offers files
    ],
)
def test_the_shell_is_offered_what_fits(cli, monkeypatch, typed, offered):
    monkeypatch.setenv("_PLAUDIT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"plaudit {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert cli().out.split() == offered


def test_help_is_whole_and_the_version_is_given(cli):
    assert "..." not in cli("--help").out.partition("Commands:")[2]
    assert cli("--version").out == f"plaudit {version('plaudit')}\n"
