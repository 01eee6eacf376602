"""What a network starts from: word vectors, a pretrained encoder, or an earlier model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Generic

import numpy as np
import torch
from torch import Tensor, nn

from plaudit.errors import DataError
from plaudit.runtime.folder import BUNDLED, WEIGHTS, EncoderManifest, Folder, open_folder
from plaudit.runtime.hub import open_model
from plaudit.settings import Kind, changed, preset_named
from plaudit.text.indexing import Indexer
from plaudit.text.vocabulary import UNKNOWN, Vocabulary
from plaudit.training.encoders import fetch_encoder, rebuild_transformer
from plaudit.training.job import Job
from plaudit.training.vectors import WordVectors, read_vectors, rows_by_word, word2vec, word_table
from plaudit.training.weights import load_weights

WORD_TABLE = "reader.words.weight"
Texts = Sequence[Sequence[str]]

_WITH_ENCODER = {"vocabulary_size": 10_000, "width": 256, "learning_rate": 1e-3, "dropout": 0.1, "batch_size": 16}
_FINE_TUNING = {
    "learning_rate": 5e-4,
    "encoder_rate": 2e-5,
    "epochs": None,
    "batch_size": 16,
    "check_every": 500,
    "keeps_vocabulary": False,
}
_READER_SETTINGS = ("vocabulary_size", "embedding_width", "width", "residual_share", "respells")
_ENGLISH_ENOUGH = 0.9


@dataclass
class Start(Generic[Kind]):
    settings: Kind
    indexer: Indexer
    weights: dict[str, Tensor]
    origin: str
    transformer: Any = None
    encoder: EncoderManifest | None = None
    parent: Folder | None = None
    fresh: list[str] = field(default_factory=list)  # endings of the names of weights that must not be inherited

    def load_into(self, network: nn.Module) -> None:
        own = network.state_dict()
        weights = {name: w for name, w in self.weights.items() if name in own and not name.endswith(tuple(self.fresh))}
        if misfit := next((name for name, weight in weights.items() if weight.shape != own[name].shape), None):
            raise DataError(f"These settings change the shape of {misfit}, which --init must keep. Leave them out.")
        network.load_state_dict(weights, strict=False)

    def readable_share(self, validation: Texts) -> float:
        """Well under the share of known words that reviews like the validation rows have."""
        typical = 0.6 * float(np.mean([self.indexer.known_share(words) for words in validation]))
        return round(min(typical, self.parent.manifest.readable_share) if self.parent else typical, 2)


def choose_start(kind: str, presets: Mapping[str, Kind], job: Job, texts: Texts, titles: Texts = ()) -> Start[Kind]:
    """`texts` and `titles` are the training rows' words."""
    torch.manual_seed(job.seed)
    if job.init is not None:
        return _from_model(kind, presets["default"], job, texts)
    settings = preset_named(presets, job.preset or "default")
    settings = changed(settings, {**(_WITH_ENCODER if job.encoder else {}), **job.settings})
    own_words = _own_words(texts, titles, getattr(settings, "title_vocabulary", 0))
    encoder = None
    if job.encoder:
        if job.vectors is not None:
            raise DataError("A pretrained encoder brings its own vectors. Give --encoder or --vectors, not both.")
        encoder = fetch_encoder(job.encoder)
        vocabulary = Vocabulary(own_words[: settings.vocabulary_size])
        vectors = encoder.vectors(vocabulary)
    else:
        vectors = _vectors(job, [*texts, *filter(None, titles)], settings.embedding_width)
        # Words that only the vectors know let a model trained on little read more than it has seen.
        vocabulary = Vocabulary(list(dict.fromkeys([*own_words, *rows_by_word(vectors)]))[: settings.vocabulary_size])
    weights = {WORD_TABLE: torch.from_numpy(word_table(vectors, vocabulary, settings.embedding_width, job.seed))}
    if encoder:
        indexer = Indexer(vocabulary, encoder.pieces, settings.respells)
        return Start(settings, indexer, weights, vectors.name, encoder.transformer, encoder.manifest)
    return Start(settings, Indexer(vocabulary, respells=settings.respells), weights, vectors.name)


def _own_words(texts: Texts, titles: Texts, title_vocabulary: int) -> list[str]:
    """The words of titles first, since the decoder writes the table's first rows; then the rest, commonest first."""
    in_titles = Counter(chain.from_iterable(titles))
    uses = Counter(chain.from_iterable(texts)) + in_titles
    core = {word for word, _ in uses.most_common(1_000)}
    # A few reviews in another language must not make that language look known.
    foreign = [text for text in texts if _is_foreign(text, core)]
    if len(foreign) < 0.05 * len(texts):
        uses -= Counter(chain.from_iterable(foreign))
    for_titles = [word for word, _ in in_titles.most_common(title_vocabulary) if in_titles[word] > 1]
    return list(dict.fromkeys([*for_titles, *(word for word, _ in uses.most_common())]))


def _is_foreign(text: Sequence[str], core: set[str]) -> bool:
    words = list(filter(str.isalpha, text))
    return len(words) > 4 and sum(map(core.__contains__, words)) < 0.3 * len(words)


def _vectors(job: Job, texts: Texts, width: int) -> WordVectors:
    if isinstance(job.vectors, WordVectors):
        return job.vectors
    if job.vectors not in (None, "word2vec"):
        return read_vectors(BUNDLED / "rating" if job.vectors == "bundled" else Path(job.vectors or ""))
    if job.vectors is None and job.preset != "paper":
        bundled = Indexer(open_folder(BUNDLED / "rating").indexer.vocabulary)
        if bundled.known_share(list(chain.from_iterable(texts[:5_000]))) >= _ENGLISH_ENOUGH:
            return read_vectors(BUNDLED / "rating")
    job.log("Learning word vectors with word2vec.")
    return word2vec(texts, width, job.seed)


def open_parent(kind: str, init: str | Path) -> Folder:
    """The model that `--init` names. A rating model may lend its reader to a model of another kind."""
    parent = open_model(BUNDLED / kind if init == "bundled" else init)
    if parent.manifest.kind not in (kind, "rating"):
        raise DataError(f"{parent.path} holds a model of kind {parent.manifest.kind}. --init needs one of kind {kind}.")
    return parent


def _from_model(kind: str, default: Kind, job: Job, texts: Texts) -> Start[Kind]:
    if job.encoder or job.vectors is not None or job.preset not in (None, "default"):
        raise DataError("--init keeps its model's network, so leave out --encoder, --vectors and --preset.")
    parent = open_parent(kind, job.init or "")
    manifest = parent.manifest
    weights, stored = load_weights(parent.path / WEIGHTS), manifest.settings.model_dump()
    if manifest.kind == kind:
        inherited = stored | _FINE_TUNING
    else:
        inherited = (_WITH_ENCODER if manifest.encoder else {}) | {name: stored[name] for name in _READER_SETTINGS}
        weights = {name: weight for name, weight in weights.items() if name.startswith("reader.")}
    settings = changed(default, {**inherited, **job.settings})

    old = parent.indexer.vocabulary
    uses = Counter(chain.from_iterable([] if settings.keeps_vocabulary else texts))
    added = [word for word, count in uses.most_common() if count > 2 and old.ids([word]) == [UNKNOWN]]
    vocabulary = Vocabulary([*old.words, *added[: settings.vocabulary_size]])
    weights[WORD_TABLE] = weights[WORD_TABLE][old.ids(vocabulary.words)]
    transformer = manifest.encoder and rebuild_transformer(manifest.encoder)
    name = "the bundled model" if job.init == "bundled" else f"the model {parent.path.absolute().name}"
    origin = f"{name} ({parent.fingerprint})"
    indexer = Indexer(vocabulary, parent.indexer.pieces, settings.respells)
    return Start(settings, indexer, weights, origin, transformer, manifest.encoder, parent)
