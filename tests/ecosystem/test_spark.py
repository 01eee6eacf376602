import json
import shutil
import subprocess
import sys
from datetime import date

import pytest

import plaudit
from plaudit.report import make_report
from plaudit.runtime.folder import BUNDLED

sql = pytest.importorskip("pyspark.sql")
pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Java is not installed")

from plaudit.spark import _Model, _worker_analyzer, analyze  # noqa: E402

TEXTS = ["Good fit.\r\nBad zip.", None, " ", "😍 The terrace is lovely", "x" * 100_001, "zxqv blorp", "The lid leaks."]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Two executor processes, on loopback."""
    scratch = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
        patch.setenv("SPARK_WORKER_DIR", str(scratch))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")  # a quicker start
        settings = {"spark.ui.enabled": "false", "spark.scheduler.minRegisteredResourcesRatio": "1"}
        settings |= {"spark.cores.max": "2", "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s"}
        session = sql.SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
        yield session
        session.stop()


@pytest.fixture(scope="module")
def reviews(spark):
    rows = [(f"00{number}", text, 3, date(2025, 1, 1 + number)) for number, text in enumerate(TEXTS)]
    return spark.createDataFrame(rows, "review_id string, `review.text` string, stars int, date date")


def test_results_equal_the_librarys_and_report_reads_them(spark, reviews, tmp_path):
    analyze(reviews, "review.text").write.parquet(str(tmp_path / "out"))
    rows = spark.read.parquet(str(tmp_path / "out")).collect()
    rows = sorted((row.asDict(recursive=True) for row in rows), key=lambda row: row["review_id"])
    results = plaudit.load().analyze(TEXTS)
    saved = json.dumps([result.to_dict() for result in results])
    assert [row.pop("plaudit") for row in rows] == json.loads(
        saved, parse_float=lambda number: pytest.approx(float(number), abs=1e-4)
    )
    assert rows == [row.asDict() for row in reviews.collect()]
    assert results[-1].statements

    counts = make_report(tmp_path / "out").to_dict()["reviews"]
    assert (counts["total"], counts["analyzed"]) == (len(TEXTS), sum(result.status == "ok" for result in results))


def test_a_custom_model_is_shipped_to_the_executors(spark, tmp_path):
    folder = shutil.copytree(BUNDLED / "rating", tmp_path / "my model")
    manifest = json.loads((folder / "manifest.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"labels": list("abcde")}))
    texts = spark.range(8, numPartitions=8).selectExpr("'Good lid.' as text")
    analyze(spark.newSession().sql("select 'Bad lid.' as text"), "text", models=folder)
    scored = analyze(texts, "TEXT", tasks=["rating"], models=[folder], output_column="mine")
    shutil.rmtree(folder)

    rows = scored.collect()
    assert len(rows) == 8
    assert all(row.mine.rating.label in "abcde" and row.mine.aspects is None for row in rows)


def test_a_worker_keeps_its_models_and_refuses_ones_that_are_not_the_drivers():
    model = _Model("rating", plaudit.load().describe_models()[0]["fingerprint"], None)
    assert _worker_analyzer((model,)) is _worker_analyzer((model,))
    with pytest.raises(plaudit.ModelError, match="same Plaudit"):
        _worker_analyzer((model._replace(fingerprint="other"),))


def test_a_spark_connect_client_can_import_it():
    # The pyspark-client package is PySpark without these two.
    program = "import sys; sys.modules['pyspark.core'] = sys.modules['py4j'] = None; import plaudit.spark"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_damaged_bytes_and_doubled_columns_do_not_fail_the_job(spark):
    frame = spark.sql("select 1 as a, 2 as a, cast(X'476f6f6420ff' as string) as text")
    (row,) = analyze(frame, "text", tasks=["rating"]).drop("text").collect()
    assert (row[:2], row.plaudit.text) == ((1, 2), "Good \ufffd")


@pytest.mark.parametrize(
    ("column", "more", "cause"),
    [
        ("body", {}, "no column 'body'. Its columns are: 'review_id'"),
        ("stars", {}, "holds int, not text"),
        ("review.text", {"tasks": ["stars"]}, "no task 'stars'"),
        ("review.text", {"output_column": "Date"}, "already"),
    ],
)
def test_a_mistake_is_refused_on_the_driver(reviews, column, more, cause):
    with pytest.raises(plaudit.DataError, match=cause):
        analyze(reviews, column, **more)


def test_the_multilingual_encoder_is_shipped_to_the_executors(spark):
    texts = spark.range(1, numPartitions=1).selectExpr("'La calidad es muy mala.' as text")
    (row,) = analyze(texts, "text", tasks=["rating"], multilingual=True).collect()
    assert (row.plaudit.language, row.plaudit.rating.label <= 2) == ("es", True)
