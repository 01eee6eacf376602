"""The findings as one HTML file that needs no network."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from plaudit.report.analysis import wording
from plaudit.report.analysis.findings import Findings
from plaudit.report.render.payload import build_payload
from plaudit.report.render.payload.facts import source_name

MOST_PAGE_BYTES = 15_000_000
_BYTES_BESIDE_PAYLOAD = 300_000
# Scripts share one scope. Only those in "start" do anything as they load, so the order within a folder is free.
_SCRIPT_FOLDERS = ("base", "model", "parts", "views", "start")


def write_page(findings: Findings, path: Path) -> None:
    path.write_text(render_page(findings), encoding="utf-8", errors="replace", newline="\n")


def render_page(findings: Findings) -> str:
    style, script = _joined("styles"), '"use strict";\n' + _joined(*_SCRIPT_FOLDERS)
    environment = Environment(
        loader=PackageLoader("plaudit.report.render", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=wording.percent, number="{:,}".format)
    return environment.get_template("page.html").render(
        report=findings.report,
        source=source_name(findings),
        style=style,
        script=script,
        # It is all Base64, so no review can close the element that holds it.
        payload=json.dumps(build_payload(findings, MOST_PAGE_BYTES - _BYTES_BESIDE_PAYLOAD)),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:",
    )


def _joined(*folders: str) -> str:
    assets = files("plaudit.report.render") / "assets"
    found = (file for folder in folders for file in sorted((assets / folder).iterdir(), key=lambda file: file.name))
    return "\n".join(file.read_text(encoding="utf-8") for file in found if file.name.endswith((".js", ".css")))


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
