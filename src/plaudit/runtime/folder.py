"""A model folder: its manifest, and a strict reading of the files that the manifest lists."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError

from plaudit.errors import ModelError
from plaudit.results import SENTIMENTS, STATEMENT_KINDS, Label
from plaudit.settings import AspectSettings, RatingSettings, StatementSettings
from plaudit.text.indexing import Indexer
from plaudit.text.pieces import Pieces, PieceSettings
from plaudit.text.vocabulary import Vocabulary

MODEL_FORMAT = 1
BUNDLED = Path(__file__).parent.parent / "models"
MANIFEST, VOCABULARY, TOKENIZER, WEIGHTS = "manifest.json", "vocabulary.json", "tokenizer.json", "weights.safetensors"
MODEL_KINDS = ("rating", "aspects", "statements")
# The statement encoder, which a statements model may hold beside its tagger.
EMBED_GRAPH, EMBED_WEIGHTS, EMBED_TOKENIZER = "embed.onnx", "embed.safetensors", "embed_tokenizer.json"
ISSUE_NAMES, ISSUE_NAME_VECTORS = "issue_names.json", "issue_names.npy"


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class EncoderManifest(_Strict):
    """A pretrained encoder: where it came from, and enough to rebuild it for more training."""

    name: str
    pieces: PieceSettings
    config: dict[str, Any]


class _Manifest(_Strict):
    format: int = MODEL_FORMAT
    readable_share: float = 0.0  # a text with less of it known is unreadable
    encoder: EncoderManifest | None = None
    files: dict[Annotated[str, StringConstraints(pattern=r"^\w+\.\w+$")], str] = {}  # name to SHA-256


class RatingManifest(_Manifest):
    kind: Literal["rating"] = "rating"
    labels: list[Label]
    settings: RatingSettings
    descriptions: dict[str, list[str]]
    temperature: float = Field(default=1.0, gt=0)
    label_offsets: list[float]  # added to the tempered logits, against imbalance
    ordered_names: bool = False  # the labels are names, and were given lowest first

    def graph_names(self) -> list[str]:
        return ["encode", "rate", "rate_without_each", *(["start_title", "extend_title"] * self.settings.titles)]


class AspectManifest(_Manifest):
    kind: Literal["aspects"] = "aspects"
    labels: list[str]
    settings: AspectSettings
    term_threshold: float = 0.5
    phrase_threshold: float = 0.5

    def graph_names(self) -> list[str]:
        return ["encode", "link", "judge"]


class StatementManifest(_Manifest):
    kind: Literal["statements"] = "statements"
    labels: list[str]
    settings: StatementSettings
    threshold: float = 0.5  # the least probability of a statement
    embeds: bool = False  # without a statement encoder of its own, reports use the bundled one

    def graph_names(self) -> list[str]:
        return ["encode"]


Manifest = RatingManifest | AspectManifest | StatementManifest


@dataclass(frozen=True)
class Folder:
    path: Path
    manifest: Manifest
    indexer: Indexer

    @property
    def fingerprint(self) -> str:
        """Changes whenever anything that shapes a result does."""
        return hashlib.sha256(self.manifest.model_dump_json(exclude_unset=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def open_folder(path: Path) -> Folder:
    manifest = read_manifest(path)
    needed = [VOCABULARY, WEIGHTS, *(f"{graph}.onnx" for graph in manifest.graph_names())]
    if isinstance(manifest, StatementManifest) and manifest.embeds:
        needed += [EMBED_GRAPH, EMBED_WEIGHTS, EMBED_TOKENIZER, ISSUE_NAMES, ISSUE_NAME_VECTORS]
    for name in needed + [TOKENIZER] * bool(manifest.encoder):
        if not (path / name).is_file():
            raise ModelError(f"{path / name} is missing. Copy the whole model folder again.")
        if file_digest(path / name) != manifest.files.get(name):
            raise ModelError(f"{path / name} is damaged: it is not the file that was saved. Copy the folder again.")
    if (path / WEIGHTS).resolve().parent != (path / "encode.onnx").resolve().parent:
        # ONNX Runtime reads weights only from beside the graph.
        raise ModelError(f"{path / WEIGHTS} is a link into another folder. Copy the model with its links followed.")
    pieces = Pieces((path / TOKENIZER).read_text("utf-8"), manifest.encoder.pieces) if manifest.encoder else None
    vocabulary = Vocabulary(json.loads((path / VOCABULARY).read_bytes()))
    return Folder(path, manifest, Indexer(vocabulary, pieces, manifest.settings.respells))


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(f"{path} is missing, so {folder} is not a model folder. Give one that `plaudit train` wrote.")
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > MODEL_FORMAT:
            raise ModelError(
                f"{path} has format {stored['format']}, and this Plaudit reads {MODEL_FORMAT}. Upgrade it."
            )
        manifest: Manifest = TypeAdapter(Annotated[Manifest, Field(discriminator="kind")]).validate_python(stored)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"][1:])) or "kind"
        raise ModelError(f"{path} is damaged at {where}: {fault['msg']}. Copy the folder again.") from None
    except (ValueError, KeyError, TypeError):
        raise ModelError(f"{path} is damaged: it is not a Plaudit manifest. Copy the folder again.") from None
    named = SENTIMENTS if isinstance(manifest, AspectManifest) else STATEMENT_KINDS
    outputs = len(manifest.label_offsets if isinstance(manifest, RatingManifest) else named)
    if not len(manifest.labels) == len(set(map(str, manifest.labels))) == outputs:
        raise ModelError(f"{path} is damaged: its labels do not fit the network. Copy the folder again.")
    return manifest
