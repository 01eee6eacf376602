"""What a folder holds, as its user sees it."""

from pathlib import Path

_CLUTTER = (".ds_store", "thumbs.db", "desktop.ini", ".directory")


def names_in(folder: Path) -> list[str]:
    """Leaves out what a file manager puts in any folder that it shows. A missing folder is empty."""
    names = [path.name for path in folder.iterdir()] if folder.is_dir() else []
    return [name for name in names if name.lower() not in _CLUTTER and not name.startswith("._")]
