"""What a topic is, and the file in which users edit topics."""

import tomllib
from pathlib import Path

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from plaudit.errors import DataError
from plaudit.report.grouping.wording import phrase_key, term_key

TOPICS_FORMAT = 1

_HEADER = """\
# Topics for `plaudit report --topics`. Rename, merge or add topics here and keep the file for the next export.
#   terms     what an opinion is about: "battery" also takes "batteries" and "battery cover"
#   phrases   wording that places an opinion with no target: "stop working" also takes "stopped working"
#   praise    the same, for positive opinions only
#   ignore    words and topic names that are not things to fix
#   discover  whether opinions that fit none of these topics may form new ones

"""


class Topic(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    name: str = Field(min_length=1)
    terms: list[str] = []
    phrases: list[str] = []
    praise: list[str] = []


class TopicSet(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: int = TOPICS_FORMAT
    discover: bool = True
    ignore: list[str] = []
    topics: list[Topic] = Field(default=[], alias="topic")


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
        topics = TopicSet.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(step + 1) if isinstance(step, int) else step for step in fault["loc"])
        raise DataError(
            f'{path}, {place}: {fault["msg"]}. A topic is [[topic]], then name = "battery" and terms = ["battery"].'
        ) from error
    _refuse_clashes(path, topics.topics)
    return topics


def _refuse_clashes(path: Path, topics: list[Topic]) -> None:
    names: set[str] = set()
    owners: dict[tuple[str, tuple[str, ...]], str] = {}
    for topic in topics:
        if topic.name.casefold() in names:
            raise DataError(f"{path}: two topics are named {topic.name!r}. Merge them or rename one.")
        names.add(topic.name.casefold())
        if not (topic.terms or topic.phrases or topic.praise):
            raise DataError(f"{path}: topic {topic.name!r} has no terms or phrases. Give it some or delete it.")
        for kind, key_of in (("terms", term_key), ("phrases", phrase_key), ("praise", phrase_key)):
            for entry in getattr(topic, kind):
                if not key_of(entry):
                    raise DataError(f"{path}: {entry!r} in topic {topic.name!r} has no word to match. Delete it.")
                owner = owners.setdefault((kind, key_of(entry)), topic.name)
                if owner != topic.name:
                    raise DataError(f"{path}: {entry!r} is in both {owner!r} and {topic.name!r}. Keep it in one.")


def format_topics(topics: TopicSet) -> str:
    settings = tomli_w.dumps(topics.model_dump(exclude={"topics"}))
    tables = (f"\n[[topic]]\n{tomli_w.dumps(topic.model_dump(exclude_defaults=True))}" for topic in topics.topics)
    return _HEADER + settings + "".join(tables)
