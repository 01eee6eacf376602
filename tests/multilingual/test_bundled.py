"""The bundled multilingual model on the real encoder, which the first run of this file downloads."""

import plaudit
from plaudit.runtime.english import is_english

LATE = [
    "The parcel arrived two weeks late.",
    "My order came ten days later than promised.",
    "Pakken kom to uger for sent, og det er ikke godt nok.",
    "Mon colis est arrivé avec dix jours de retard.",
    "Das Paket ist erst zwei Wochen zu spät angekommen.",
    "택배가 열흘이나 늦게 도착했습니다.",
]
CRASHES = [
    "The app crashes whenever I open it.",
    "La aplicación se cierra sola cada vez que la abro.",
    "L'application plante à chaque démarrage.",
    "アプリを起動するとすぐにクラッシュします。",
]
QUALITY = ["La calidad es terrible.", "La calidad del producto es muy mala.", "The quality is terrible."]
HAPPY = ["Excelente producto, me encanta.", "Sehr gute Qualität, bin begeistert!", "非常好用，很满意！"]


def test_reviews_of_many_languages_are_rated_and_share_issues_and_topics(tmp_path):
    analyzer = plaudit.load(threads=1, multilingual=True)
    assert min(result.rating.label for result in analyzer.analyze(HAPPY, ["rating"])) >= 4
    assert max(result.rating.label for result in analyzer.analyze(QUALITY, ["rating"])) <= 2

    texts = [*LATE, *CRASHES, *QUALITY, *HAPPY]
    (tmp_path / "in.csv").write_text("\n".join(["text", *(f'"{text}"' for text in texts)]), "utf-8")
    report = plaudit.make_report(tmp_path / "in.csv", analyzer=analyzer).report
    issues = {issue.name: {texts[origin.row] for origin in issue.rows} for issue in report.issues}
    assert {*LATE} in issues.values()
    assert any(rows <= {*CRASHES} and len(rows) >= len(CRASHES) - 1 for rows in issues.values())
    assert all(map(is_english, issues))
    assert any({"calidad", "quality"} <= set(topic.terms) for topic in report.topics)

    (tmp_path / "topics.toml").write_text('format = 2\ndiscover = false\n[[issue]]\nname = "Late delivery"\n')
    (described,) = plaudit.make_report(
        tmp_path / "in.csv", analyzer=analyzer, topics=tmp_path / "topics.toml"
    ).report.issues
    assert {texts[origin.row] for origin in described.rows} == {*LATE}
