"""The file in which users name and edit issues and topics."""

import re
import tomllib
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from plaudit.errors import DataError

TOPICS_FORMAT = 2

_HEADER = """\
# Issues and topics for `plaudit report --topics`. Edit this file, and keep it for the next export.
#   rename an issue   change its name
#   merge two         move the examples of one into the other, and delete the emptied one
#   split one         move some of its examples into a new [[issue]]
#   drop one          delete it, or add drop = true; it will not return under another name
#   add one           write [[issue]], a name and, if you like, a description
#   a wrong quote     add it to that issue's not_examples
# discover = false reports only what is named here. A topic's terms say what an opinion is about,
# and ignore lists the words that are no topic.

"""
_MEMORY = """
# Leave the rest as it is. It records what was written above, so that an issue that you delete stays dropped.
"""
_SEAL = "# as written: "
_HINTS = {
    "issue": 'An issue is [[issue]], then name = "Charged twice" and, if you like, description and examples.',
    "topic": 'A topic is [[topic]], then name = "battery" and terms = ["battery"].',
}


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    name: str = Field(min_length=1)


class TopicEntry(_Entry):
    terms: list[str] = []
    phrases: list[str] = []
    praise: list[str] = []


class IssueEntry(_Entry):
    id: str | None = Field(default=None, min_length=1)
    kind: Literal["problem", "safety", "request"] | None = None
    description: str = ""
    examples: list[str] = []
    not_examples: list[str] = []
    drop: bool = False


class TopicSet(BaseModel):
    """`written` holds the issues as `--write-topics` wrote them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format: int = TOPICS_FORMAT
    discover: bool = True
    ignore: list[str] = []
    issues: list[IssueEntry] = Field(default=[], alias="issue")
    topics: list[TopicEntry] = Field(default=[], alias="topic")
    written: list[IssueEntry] = []

    @property
    def discovers_issues(self) -> bool:
        """A file of format 1 speaks of topics alone."""
        return self.discover or (self.format == 1 and not self.issues)

    @property
    def dropped(self) -> list[IssueEntry]:
        """The issues marked `drop`, and those deleted outright: a renamed or merged one leaves a trace."""
        traces = {trace for issue in self.issues for trace in traces_of(issue)}
        deleted = [issue for issue in self.written if traces.isdisjoint(traces_of(issue))]
        return [issue for issue in self.issues if issue.drop] + [i.model_copy(update={"drop": True}) for i in deleted]

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.model_dump(include={"format", "discover", "ignore"}),
            "issue": [issue.model_dump(exclude_defaults=True) for issue in self.issues],
            "topic": [topic.model_dump(exclude_defaults=True) for topic in self.topics],
        }


def traces_of(issue: IssueEntry) -> set[tuple[str, str]]:
    """What marks two entries as one issue."""
    ids = {("id", issue.id)} if issue.id else set()
    return ids | {("name", issue.name.casefold()), *(("example", example) for example in issue.examples)}


def read_topics(path: Path) -> TopicSet:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise DataError(f"{path} is not UTF-8 text, which TOML requires. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise DataError(
            f"{path} is not valid TOML: {error}. Correct that line; words go in straight quotes."
        ) from error
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. --write-topics makes a topics file.") from error
    if not document:
        raise DataError(f"{path} is empty. --write-topics makes a topics file to edit.")
    if isinstance(document.get("format"), int) and document["format"] > TOPICS_FORMAT:
        raise DataError(f"{path} has format {document['format']}; this Plaudit reads {TOPICS_FORMAT}. Upgrade Plaudit.")
    try:
        topics = TopicSet.model_validate({"format": 1} | document)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(step + 1) if isinstance(step, int) else step for step in fault["loc"])
        hint = _HINTS.get(str(fault["loc"][0]), " ".join(_HINTS.values()))
        raise DataError(f"{path}, {place}: {fault['msg']}. {hint}") from error
    _refuse_twins(path, "issues", [issue for issue in topics.issues if not issue.drop])
    _refuse_twins(path, "topics", topics.topics)
    _refuse_clashes(path, topics.topics)
    return topics


def _refuse_twins(path: Path, what: str, entries: list[IssueEntry] | list[TopicEntry]) -> None:
    names: set[str] = set()
    for entry in entries:
        if entry.name.casefold() in names:
            raise DataError(f"{path}: two {what} are named {entry.name!r}. Merge them or rename one.")
        names.add(entry.name.casefold())


def _refuse_clashes(path: Path, topics: list[TopicEntry]) -> None:
    owners: dict[tuple[str, str], str] = {}
    for topic in topics:
        for kind in ("terms", "phrases", "praise"):
            for entry in getattr(topic, kind):
                if not re.search(r"[^\W_]", entry):
                    raise DataError(f"{path}: {entry!r} in topic {topic.name!r} has no word to match. Delete it.")
                owner = owners.setdefault((kind, entry.casefold().removesuffix("s")), topic.name)
                if owner != topic.name:
                    raise DataError(f"{path}: {entry!r} is in both {owner!r} and {topic.name!r}. Keep it in one.")
        if not (topic.terms or topic.phrases or topic.praise):
            raise DataError(f"{path}: topic {topic.name!r} has no terms or phrases. Give it some or delete it.")


def format_topics(topics: TopicSet) -> str:
    document = topics.to_dict()
    tables = {name: document.pop(name) for name in ("issue", "topic")}
    text = _HEADER + tomli_w.dumps(document) + "".join(_tables(name, entries) for name, entries in tables.items())
    if kept := [issue for issue in tables["issue"] if not issue.get("drop")]:
        text += _MEMORY + _tables("written", kept)
    return text + _seal(text)


def _tables(name: str, entries: list[dict[str, Any]]) -> str:
    return "".join(f"\n[[{name}]]\n{tomli_w.dumps(entry)}" for entry in entries)


def _seal(text: str) -> str:
    return f"\n{_SEAL}{sha256(text.encode(errors='replace')).hexdigest()[:16]}\n"


def refuse_to_lose_edits(path: Path) -> None:
    """Only a file that is empty, or still as it was written, may be replaced."""
    if not path.is_file() or not (text := path.read_text(encoding="utf-8-sig", errors="replace")):
        return
    body = text.rpartition(f"\n{_SEAL}")[0]
    if text != body + _seal(body):
        raise DataError(
            f"{path} may hold your edits, so --write-topics will not replace it. "
            f"Name another file, or delete this one. To follow it, use --topics {path}."
        )
