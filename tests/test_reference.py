import re
import runpy
from pathlib import Path
from pkgutil import resolve_name

import plaudit

DOCS = Path(__file__).parents[1] / "docs"
PAGE = (DOCS / "reference.md").read_text("utf-8")
PUBLIC = set(re.findall(r"`(plaudit\.[\w.]+)`", PAGE))


def test_the_reference_is_current():
    assert runpy.run_path(DOCS / "make_reference.py")["page"]() == PAGE, "Run: python docs/make_reference.py"


def test_what_the_package_exports_or_the_manual_imports_is_public_and_exists():
    manual = "".join(path.read_text("utf-8") for path in [*DOCS.glob("*.md"), DOCS.parent / "README.md"])
    imports = re.findall(r"^from (plaudit\S*) import (.+)", manual, re.MULTILINE)
    used = {f"{module}.{name}" for module, names in imports for name in names.split(", ")}
    assert (used | {f"plaudit.{name}" for name in plaudit.__all__}) - PUBLIC == set()
    assert all(map(resolve_name, PUBLIC))
