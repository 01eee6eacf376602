"""A tiny encoder of the real one's shape, with random weights, and a model folder made on it."""

from pathlib import Path
from typing import NamedTuple

import pytest

import plaudit
from plaudit.runtime.encoder import open_encoder
from plaudit.runtime.folder import BUNDLED, EMBED_WEIGHTS, file_digest
from plaudit.runtime.multilingual import folder
from plaudit.runtime.multilingual.download import FOLDER_VARIABLE
from plaudit.runtime.multilingual.outputs import COLUMNS

torch = pytest.importorskip("torch")

WIDTH, HEADS, LAYERS, FROZEN = 32, 2, 3, 2
LETTERS = "▁abcdefghijklmnopqrstuvwxyzáéíñæøåLNP.,!?0123456789很差好。，แบตหมดเรว็배터리"
WORDS = "▁La ▁batería ▁es ▁muy ▁mala ▁calidad ▁No ▁funciona 电池 没电 客服"


class Tiny(NamedTuple):
    encoder: Path
    home: Path
    trunk: object
    tops: dict


def write_encoder(path):
    from safetensors.torch import save_file
    from tokenizers import Tokenizer, models, pre_tokenizers

    pieces = ["<s>", "<pad>", "</s>", "<unk>", *WORDS.split(), *LETTERS]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.save(str(path / folder.PRETRAINED_TOKENIZER))

    tables = {"word": len(pieces), "position": 128, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": torch.randn(rows, WIDTH) for name, rows in tables.items()}
    parts = {"embeddings.LayerNorm": torch.nn.LayerNorm(WIDTH)}
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            parts[f"{layer}.attention.{name}"] = torch.nn.Linear(WIDTH, WIDTH)
        parts[f"{layer}.intermediate.dense"] = torch.nn.Linear(WIDTH, 2 * WIDTH)
        parts[f"{layer}.output.dense"] = torch.nn.Linear(2 * WIDTH, WIDTH)
        parts |= {f"{layer}.{name}.LayerNorm": torch.nn.LayerNorm(WIDTH) for name in ("attention.output", "output")}
    weights |= {f"{name}.{end}": weight for name, part in parts.items() for end, weight in part.state_dict().items()}
    save_file(weights, path / folder.PRETRAINED_WEIGHTS)


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    from plaudit.networks.multilingual import Top
    from plaudit.training.multilingual import open_trunk, save_multilingual

    torch.manual_seed(0)
    write_encoder(encoder := tmp_path_factory.mktemp("encoder"))
    pins = {file.name: {"size": file.stat().st_size, "sha256": file_digest(file)} for file in encoder.iterdir()}
    manifest = folder.MultilingualManifest(
        pretrained={"repository": "me/encoder", "revision": "c0" * 20, "files": pins},
        frozen_layers=FROZEN,
        label_offsets=[0] * 5,
        statement_threshold=0.5,
        opinion_threshold=0.6,
        statement_encoder=file_digest(BUNDLED / "statements" / EMBED_WEIGHTS),
    )
    trunk = open_trunk(encoder / folder.PRETRAINED_WEIGHTS, heads=HEADS, layers=LAYERS, frozen=FROZEN)
    tops = {"read": Top(trunk, 1, COLUMNS), "embed": Top(trunk, 1, len(open_encoder([]).verdict))}
    save_multilingual(trunk, tops, manifest, "", home := tmp_path_factory.mktemp("models") / "multilingual")
    return Tiny(encoder, home, trunk, tops)


@pytest.fixture
def tiny(made, monkeypatch):
    """The tiny model stands for the bundled one, and its encoder is in a named folder."""
    monkeypatch.setattr(folder, "HOME", made.home)
    monkeypatch.setenv(FOLDER_VARIABLE, str(made.encoder))
    return made


@pytest.fixture(scope="session")
def analyzer(made):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folder, "HOME", made.home)
        return plaudit.load(threads=1, multilingual=made.encoder)
