"""The bundled multilingual folder: the tuned layers, and which pretrained files belong under them."""

import hashlib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from plaudit.errors import ModelError
from plaudit.runtime.folder import BUNDLED, MANIFEST, file_digest

HOME = BUNDLED / "multilingual"
PRETRAINED_WEIGHTS, PRETRAINED_TOKENIZER = "model.safetensors", "tokenizer.json"


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class PinnedFile(_Strict):
    size: int
    sha256: str


class Pretrained(_Strict):
    repository: str
    revision: str
    files: dict[str, PinnedFile]


class MultilingualManifest(_Strict):
    pretrained: Pretrained
    frozen_layers: int
    label_offsets: list[float]
    statement_threshold: float
    opinion_threshold: float
    statement_encoder: str  # the SHA-256 of the English encoder's weights, in whose space the vectors lie
    files: dict[str, str] = {}

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]


def read_multilingual(folder: Path) -> MultilingualManifest:
    try:
        manifest = MultilingualManifest.model_validate_json((folder / MANIFEST).read_bytes())
        if all(file_digest(folder / name) == digest for name, digest in manifest.files.items()):
            return manifest
    except (OSError, ValidationError):
        pass
    raise ModelError(f"{folder} is damaged or incomplete. Install Plaudit again.")
