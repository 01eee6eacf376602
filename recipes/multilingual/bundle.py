"""The bundled multilingual model. Make it again whenever the statement encoder changes."""

import random
from pathlib import Path

import torch

from plaudit.networks.multilingual import Top, Trunk
from plaudit.runtime.encoder import StatementEncoder
from plaudit.runtime.folder import BUNDLED, EMBED_WEIGHTS, file_digest
from plaudit.runtime.multilingual.download import pretrained_files
from plaudit.runtime.multilingual.folder import (
    PRETRAINED_TOKENIZER,
    PRETRAINED_WEIGHTS,
    MultilingualManifest,
    PinnedFile,
    Pretrained,
)
from plaudit.text.units import Cutter
from plaudit.training.job import Job
from plaudit.training.multilingual import open_trunk, save_multilingual
from recipes.multilingual.embedder import fit_embedder, training_pairs
from recipes.multilingual.examples import windows_of
from recipes.multilingual.reader import fit_reader
from recipes.multilingual.reviews import training_examples
from recipes.multilingual.tuning import quickened

PRETRAINED = Pretrained(
    repository="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files={
        PRETRAINED_WEIGHTS: PinnedFile(
            size=470_641_600, sha256="eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
        ),
        PRETRAINED_TOKENIZER: PinnedFile(
            size=9_081_518, sha256="2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"
        ),
    },
)
SHAPE = {"heads": 12, "layers": 12, "frozen": 8}
LABEL_OFFSETS = [0.0, 0.0, 0.0, 0.0, 0.0]
STATEMENT_THRESHOLD, OPINION_THRESHOLD = 0.4, 0.4

CARD = f"""# The multilingual model

Gives ratings, highlights, aspects and statements in languages other than English, and puts their statements in the
English statement encoder's space. `docs/languages.md` has its scores.

It runs on the first {SHAPE["frozen"]} layers of {PRETRAINED.repository}
(Reimers and Gurevych 2020; Apache-2.0), which are downloaded and not changed. `trunk.onnx` is their graph, without
weights. `read` and `embed` are changed copies of the layers above them, tuned and quantised.

| It learned | From |
|---|---|
| Stars | Reviews of products and services in English, of apps in French and of restaurants in German |
| Highlights and aspects | The English models' answers, so model-labelled |
| Statements | The statements model's model-labelled reviews, of which about 1,000 are French or German |
| Vectors | The English statement encoder's, of English quotes and of the summaries of French and German ones |

Made-up phrases in 20 languages, written, translated and marked by a model, add to each; they are in
`recipes/multilingual/translations/`. The sources and their terms are in `NOTICE`. Most state none.
"""


def make(data: Path, output: Path, job: Job, command: str) -> None:
    files = pretrained_files(PRETRAINED)
    cutter, trunk = Cutter(files[PRETRAINED_TOKENIZER]), quickened(open_trunk(files[PRETRAINED_WEIGHTS], **SHAPE))
    generator = random.Random(job.seed)
    windows = [window for example in training_examples(data, generator) for window in windows_of(example, cutter)]
    generator.shuffle(windows)
    torch.manual_seed(job.seed)
    reader = fit_reader(trunk, windows, job.log)
    pairs, teacher = training_pairs(data, random.Random(job.seed)), StatementEncoder(BUNDLED / "statements")
    save(trunk, reader, fit_embedder(trunk, cutter, pairs, teacher, job.log), output, command)


def save(trunk: Trunk, reader: Top, embedder: Top, output: Path, command: str) -> None:
    manifest = MultilingualManifest(
        pretrained=PRETRAINED,
        frozen_layers=trunk.frozen,
        label_offsets=LABEL_OFFSETS,
        statement_threshold=STATEMENT_THRESHOLD,
        opinion_threshold=OPINION_THRESHOLD,
        statement_encoder=file_digest(BUNDLED / "statements" / EMBED_WEIGHTS),
    )
    save_multilingual(trunk, {"read": reader, "embed": embedder}, manifest, f"{CARD}\n{command}\n", output)
