import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from plaudit.errors import PlauditError
from plaudit.papers.catalog import TABLES
from plaudit.papers.lac_pos import syntax
from plaudit.papers.study import Run, Study
from plaudit.papers.system import System
from plaudit.settings import AspectSettings, RatingSettings

POSTER_BASELINES = ["SVM", "AE-LSTM", "ATAE-LSTM", "TD-LSTM", "IAN", "EAM", "MemNet", "PBAN"]
LACS = ["LAC", *(f"LAC-Pos-{shape}-{penalty}" for shape in "NG" for penalty in ("AD", "KL", "JS"))]
ROWS = {
    "lgdsc-table-2": [
        "TF-IDF",
        "BiGRU-Attention",
        "DARLM",
        "Max",
        "Max-copy",
        "HSSC",
        "HSSC-copy",
        "Dual-view",
        "LGDSC",
    ],
    "lgdsc-table-3": ["-SA", "-LGA", "-DLAN", "-DLANSource", "-DLANSummary", "Full", "Full, softmax in Eq. 23"],
    "lgdsc-table-4": ["TF", "TF-ILF", "TF-ILE", "TFIDF", "TFIDF-ILF", "TFIDF-ILE", "Distinctive"],
    "lac-pos-table-2": POSTER_BASELINES + LACS,
    "lac-pos-penalties": LACS,
    "lac-pos-arts": POSTER_BASELINES + LACS,
    "lac-pos-mams": ["LAC", "LAC-Pos-N-AD", "LAC-Pos-G-AD"],
}
POINTS = {"lgdsc-figure-4": 3, "lgdsc-figure-5": 12, "lgdsc-figure-6": 9}
MAPS = {
    "lgdsc-table-5": ["HSSC", "Dual-view", "LGDSC"],
    "lac-pos-figure-1": ["LAC", "Position", "LAC-Pos-N-AD"],
    "lac-pos-figure-3": ["LAC", "LAC-Pos-N-AD"],
}
DOCS = Path(__file__).parents[2] / "docs" / "papers.md"


@pytest.fixture
def numbers(reproduce, tmp_path):
    def run(table, *options):
        finished = reproduce(table, "-o", tmp_path, *options)
        assert finished.status == 0, finished.err
        return json.loads((tmp_path / f"{table}.json").read_text())

    return run


def is_png(path):
    return path.read_bytes().startswith(b"\x89PNG")


def test_the_list_names_every_table_and_all_are_tested(cli):
    listed = [line.split()[0] for line in cli("reproduce", "--list").out.splitlines()]
    assert listed == list(TABLES)
    assert set(listed) == {
        *ROWS,
        *POINTS,
        *MAPS,
        "lgdsc-table-1",
        "lac-pos-table-1",
        "lgdsc-descriptions",
        "lgdsc-tuning",
    }


def test_the_posters_counts_leave_out_conflicts(numbers):
    counts = numbers("lac-pos-table-1")
    dropped = counts["Laptop training"].pop("dropped")
    assert counts["Laptop training"] == {"total": 36, "positive": 12, "negative": 12, "neutral": 12}
    assert list(dropped.values()) == [1]
    assert counts["Restaurant test"]["total"] == 18


def test_the_papers_filter_counts_each_drop_by_reason(numbers):
    counts = numbers("lgdsc-table-1")
    assert [counts[f"Pooled {part}"]["rows"] for part in ("Train", "Valid", "Test")] == [40, 5, 10]
    assert counts["Pooled Train"]["label_shares"] == [20] * 5
    assert counts["Pooled Train"]["dropped"] == {
        "another domain": 1,
        "review under 16 tokens": 1,
        "review over 800 tokens": 1,  # 800 words, and the period that the filter adds
        "title under 4 tokens": 1,
    }


@pytest.mark.parametrize("table", ROWS)
def test_every_row_is_scored_and_compared(numbers, table):
    for found in numbers(table, "--seeds", 1)["datasets"].values():
        assert list(found["systems"]) == ROWS[table]
        compared = {name for name, row in found["systems"].items() if "difference" in row}
        assert compared == set(ROWS[table]) - {found["compared_with"]}


def test_systems_that_write_titles_get_rouge(numbers):
    systems = numbers("lgdsc-table-2", "--seeds", 1)["datasets"]["Pooled"]["systems"]
    assert [name for name, row in systems.items() if "rougeL" not in row] == ["TF-IDF", "BiGRU-Attention", "DARLM"]


def test_published_figures_stand_beside_ours(reproduce):
    assert re.search(r"\| LAC-Pos-N-AD .*\| 74.92 / 70.67 ", reproduce("lac-pos-table-2", "--no-train").out)
    assert "not comparable" in reproduce("lgdsc-table-2", "--no-train").out


@pytest.mark.parametrize("figure", POINTS)
def test_a_sweep_scores_every_point_and_draws_them(numbers, tmp_path, figure):
    points = numbers(figure)["datasets"]["Pooled"]["points"]
    assert [len(point["macro_f1"]) for point in points] == [1] * POINTS[figure]
    assert sum("difference" not in point for point in points) == {3: 1, 12: 4, 9: 3}[len(points)]  # LGDSC's own
    assert is_png(tmp_path / f"{figure}.png")


@pytest.mark.parametrize("figure", MAPS)
def test_a_heat_map_shares_attention_among_any_sentences_words(numbers, tmp_path, figure):
    term = ["--term", "Wine list"] if figure.startswith("lac") else []
    found = numbers(figure, "--text", "A $5 wine list, at $9 | superb", *term)
    assert found["words"] == ["a", "$", "5", "wine", "list", ",", "at", "$", "9", "|", "superb"]
    assert [name.split(":")[0] for name in found["weights"]] == MAPS[figure]
    assert [sum(row) for row in found["weights"].values()] == pytest.approx([1] * len(MAPS[figure]), abs=0.01)
    assert is_png(tmp_path / f"{figure}.png")


def test_a_table_resumes_and_is_redrawn_without_training(reproduce, tmp_path):
    command = ("lac-pos-mams", "--runs", tmp_path, "--seeds", 2)
    assert reproduce(*command, "--no-train").out.count("not run") == 3
    whole = reproduce(*command)
    assert " ± " in whole.out.splitlines()[4]
    lost = sorted(tmp_path.glob("MAMS/*seed1.json"))[0]
    record = json.loads(lost.read_text())
    assert record.keys() >= {"settings", "data_hash", "predictions", "scores"}
    lost.unlink()

    resumed = reproduce(*command)
    assert (resumed.err.count("Run "), resumed.out) == (1, whole.out)
    assert json.loads(lost.read_text()) | {"cpu_seconds": 0} == record | {"cpu_seconds": 0}
    redrawn = reproduce(*command)
    assert (redrawn.err.count("Run "), redrawn.out) == (0, whole.out)

    lost.write_text("{")
    assert f"{lost} is damaged" in reproduce(*command).err


def test_runs_are_not_reused_for_other_data_or_settings(reproduce, data, tmp_path):
    def missing(*options):
        return reproduce("lac-pos-mams", "--no-train", *options).out.count("not run")

    reproduce("lac-pos-mams", "--seeds", 1)
    moved = shutil.copytree(data, tmp_path / "moved")
    assert missing("--data", moved) == 0
    assert missing("--set", "filters=3") == 3
    shutil.copy(moved / "mams-valid.jsonl", moved / "mams-test.jsonl")
    assert missing("--data", moved) == 3


def test_lost_weights_are_trained_again(reproduce, shared_runs):
    first = reproduce("lac-pos-figure-3")
    next(shared_runs.glob("Restaurant/*.safetensors")).unlink()
    assert "Leave out --no-train" in reproduce("lac-pos-figure-3", "--no-train").err
    assert reproduce("lac-pos-figure-3").out == first.out


def test_systems_that_lack_the_parser_are_named_and_left_out(reproduce, shared_runs, tmp_path, monkeypatch):
    def no_parser():
        raise PlauditError("This needs the parser.")

    reproduce("lac-pos-table-2", "--seeds", 1)
    runs = shutil.copytree(shared_runs, tmp_path / "runs", ignore=shutil.ignore_patterns("Svm-*", "Eam-*"))
    monkeypatch.setattr(syntax, "load_parser", no_parser)
    finished = reproduce("lac-pos-table-2", "--seeds", 1, "--runs", runs)
    assert "Left out: EAM on Laptop, seed 0. This needs the parser." in finished.err
    assert re.findall(r"\| (\S+) +\| not run", finished.out) == ["SVM", "EAM"] * 2


def test_the_variants_in_the_docs_become_rows(numbers, reproduce, tmp_path):
    rating, target = re.findall(r"```python\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)
    file = tmp_path / "variant.py"
    file.write_text(rating)
    found = numbers("lgdsc-table-2", "--seeds", 1, "--variant", file)["datasets"]["Pooled"]["systems"]
    assert list(found)[9:] == ["Mean pooling", "LGDSC, K = 5"]
    assert "rouge1" in found["Mean pooling"]
    assert "does not fit this table" in reproduce("lac-pos-mams", "--variant", file).err

    file.write_text(target)
    command = ("lac-pos-mams", "--seeds", 1, "--variant", file)
    assert "With distances" in numbers(*command)["datasets"]["MAMS"]["systems"]
    assert "2 rows named 'With distances'" in reproduce(*command, "--variant", file).err
    file.write_text(target + "# edited\n")
    assert re.search(r"With distances +\| not run", reproduce(*command, "--no-train").out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["table-9"], "There is no table 'table-9'. Choose one of: lgdsc-table-1"),
        (["lgdsc-table-1", "--preset", "huge"], "There is no preset 'huge'"),
        (["lgdsc-table-1", "--seeds", 2], "has no use for --seeds"),
        (["lgdsc-table-1", "--data", "nowhere"], "There is no folder nowhere"),
        (["lgdsc-table-1", "--data", "."], "There is no train*.parquet under ."),
        (["lgdsc-table-2", "--set", "width"], "NAME=VALUE"),
        (["lgdsc-table-2", "--set", "depth=2"], "There is no setting 'depth'"),
        (["lgdsc-table-2", "--variant", "missing.py"], "There is no file missing.py"),
        (["lgdsc-table-2", "--variant", "empty.py"], "must define SYSTEMS"),
        (["lgdsc-table-5", "--text", " "], "--text has 0 tokens"),
        (["lac-pos-figure-1", "--text", "Fine soup."], "Give both --text and --term"),
        (["lac-pos-figure-1", "--text", "Fine soup.", "--term", "sou"], "'sou' is not in the text"),
    ],
)
def test_a_mistake_gives_one_message(reproduce, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("empty.py").touch()
    finished = reproduce(*arguments)
    assert (finished.status, finished.out, len(finished.err.splitlines())) == (2, "", 1)
    assert message in finished.err


@pytest.mark.parametrize(
    ("settings", "key"), [(RatingSettings(), "dfd72adbe28e478e"), (AspectSettings(), "6ec3f35f46d4d09c")]
)
def test_kept_runs_keep_their_names_as_settings_are_added(settings, key):
    dataset = SimpleNamespace(name="Set", settings_of=lambda system: settings, data_hash="0")
    assert Study().path(Run(System("Any", object), dataset, 0)).name == f"object-{key}-seed0.json"
