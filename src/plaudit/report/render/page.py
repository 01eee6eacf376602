"""The findings as one HTML file that needs no network."""

import json
from base64 import b64encode
from datetime import date
from hashlib import sha256
from importlib.resources import files
from pathlib import Path, PureWindowsPath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from plaudit.report.analysis import sentences, trends, wording
from plaudit.report.analysis.findings import Findings
from plaudit.report.analysis.values import Days
from plaudit.support.wording import counted

_SCRIPTS = ("basics.js", "quotes.js", "charts.js", "sections.js", "main.js")
_TOPICS_IN_PRODUCT = 15
_PRAISED_IN_PRODUCT = 8
_COMPARED_TOPICS = 6
_LONGEST_NAME = 200
_MOST_ALERTS = 400
_MOST_FILES_NAMED = 12


def write_page(findings: Findings, path: Path) -> None:
    path.write_text(render_page(findings), encoding="utf-8", errors="replace", newline="\n")


def render_page(findings: Findings) -> str:
    found = findings.document
    assets = files("plaudit.report.render").joinpath("assets")
    style = assets.joinpath("page.css").read_text(encoding="utf-8")
    script = "\n".join(assets.joinpath(name).read_text(encoding="utf-8") for name in _SCRIPTS)
    environment = Environment(
        loader=PackageLoader("plaudit.report.render", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=wording.percent,
        counted=counted,
        months=_months,
        number="{:,}".format,
        file_name=_file_name,
    )
    data = json.dumps(_page_data(found), ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return environment.get_template("page.html").render(
        found=found,
        sources=found["sources"][:_MOST_FILES_NAMED],
        reasons=sentences.REASONS,
        association=sentences.ASSOCIATION,
        trends=trends,
        style=style,
        script=script,
        # With no "<" in it, no review can close the element that holds the data.
        data=data.replace("<", "\\u003c"),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:",
    )


def _months(span: dict[str, Any]) -> str:
    return wording.months(Days(from_=date.fromisoformat(span["from"]), to=date.fromisoformat(span["to"])))


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _file_name(name: str) -> str:
    """A forwarded page should not show its maker's folders."""
    return "standard input" if name == "-" else PureWindowsPath(name).name or name


def _page_data(found: dict[str, Any]) -> dict[str, Any]:
    """The findings with products, topics and files as numbers, so that their names are stored once."""
    product_numbers = {product["name"]: number for number, product in enumerate(found["products"])}
    topic_numbers = {topic["name"]: number for number, topic in enumerate(found["topics"])}
    file_numbers: dict[str, int] = {}
    product_sets: dict[tuple[int, ...], int] = {}

    def pack(quote: dict[str, Any]) -> list[Any]:
        products = tuple(product_numbers[name] for name in quote["products"] if name in product_numbers)
        return [
            [number for span in quote["spans"] for number in (span["start"], span["end"], int(span["kind"] == "term"))],
            quote["text"],
            file_numbers.setdefault(quote["file"], len(file_numbers)),
            quote["row"],
            quote["stars"],
            quote["date"],
            product_sets.setdefault(products, len(product_sets)),
            topic_numbers.get(quote.get("topic")),
            int(quote.get("side") == "praise"),
            *([quote["predicted_stars"]] if "predicted_stars" in quote else []),
        ]

    compared = [topic["name"] for topic in found["topics"][:_COMPARED_TOPICS] if topic["complaints"]]
    alerts = [alert for alert in found["alerts"] if alert["product"] is None or alert["product"] in product_numbers]
    disagreements = found["disagreements"]
    return {
        "stars": found["stars"],
        "dated": found["dates"] is not None,
        "productCount": found["product_count"],
        "compared": compared,
        "overall": {
            "analyzed": found["reviews"]["analyzed"],
            **{key: found[key] for key in ("summary", "complaining", "mean_stars", "topics", "trend")},
        },
        "products": [_trimmed(product, compared) for product in found["products"]],
        "alerts": [
            {
                **alert,
                "product": product_numbers.get(alert["product"]),
                **{side: {**alert[side], "label": _months(alert[side])} for side in ("before", "after")},
            }
            for alert in alerts[:_MOST_ALERTS]
        ],
        "quotes": [pack(quote) for quote in found["quotes"]],
        "starWords": [
            {**star, "words": [{**word, "quotes": list(map(pack, word["quotes"]))} for word in star["words"]]}
            for star in found["star_words"]
        ],
        "disagreements": disagreements and {**disagreements, "quotes": list(map(pack, disagreements["quotes"]))},
        "files": list(map(_file_name, file_numbers)),
        "severalFiles": len(found["sources"]) > 1,
        "productSets": list(product_sets),
    }


def _trimmed(product: dict[str, Any], compared: list[str]) -> dict[str, Any]:
    topics = product["topics"]
    praised = sorted(topics, key=lambda topic: -topic["praise"])[:_PRAISED_IN_PRODUCT]
    wanted = {*compared, *(topic["name"] for topic in topics[:_TOPICS_IN_PRODUCT] + praised)}
    return {
        **product,
        "name": product["name"][:_LONGEST_NAME],
        "ranked": _TOPICS_IN_PRODUCT,
        "topics": [topic for topic in topics if topic["name"] in wanted or "series" in topic],
    }
