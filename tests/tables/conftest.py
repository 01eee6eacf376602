import pytest

from plaudit.tables.reader import open_tables
from plaudit.tables.rows import ReadOptions


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(save):
    """Save a file and return its rows, its first table and the reader's notes."""

    def run(name, content, **options):
        with open_tables(save(name, content), ReadOptions(**options)) as tables:
            rows = list(tables)
            assert len(rows) == tables.row_count
            return rows, tables.tables[0], "\n".join(tables.notes())

    return run
