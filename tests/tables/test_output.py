import datetime as dt
import os
import subprocess
import sys

from python_calamine import CalamineWorkbook

from plaudit.results import Aspect, Result, Span, Statement
from plaudit.tables.output.flat import flat_rows, write_xlsx


def test_a_workbook_has_real_dates_and_no_formulas(tmp_path):
    texts = ["=SUM(A1)", "- poor battery", "{=x}", "2024-13-45", "2024-03-15 was a bad day"]
    write_xlsx(tmp_path / "a.xlsx", [["2024-03-15", "2024-03-15T23:30:00-02:00", dt.date(2024, 1, 2), *texts]])
    (cells,) = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()
    assert cells == [dt.date(2024, 3, 15), dt.datetime(2024, 3, 16, 1, 30), dt.date(2024, 1, 2), *texts]


def test_a_pipe_in_a_legacy_encoding_gets_what_it_can_hold(save):
    path = save("a.csv", "text,label\n" + "Lovely sound,良\nAwful strap,bad\n" * 5)
    command = [sys.executable, "-m", "plaudit", "describe", str(path)]
    assert b"?: " in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})


def test_words_inside_a_statement_are_not_also_praise():
    def liked(text, start):
        return Aspect(None, Span(text, start, start + len(text)), "positive", {})

    text = "Lovely, but it logs me out."
    said = Statement("problem", "it logs me out", 12, 26)
    result = Result(text, aspects=[liked("Lovely", 0), liked("logs me out", 15)], statements=[said])
    cells = dict(zip(*flat_rows([(None, result)], []), strict=True))
    assert (cells["plaudit_praise"], cells["plaudit_problems"]) == ("Lovely", "it logs me out")
