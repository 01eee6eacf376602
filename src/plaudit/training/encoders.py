"""Hugging Face encoders: fetching one, and rebuilding one from a model folder."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from plaudit.errors import DataError, needs_extra
from plaudit.runtime.folder import EncoderManifest
from plaudit.text.pieces import Pieces, PieceSettings
from plaudit.text.vocabulary import Vocabulary
from plaudit.training.vectors import WordVectors

_WINDOW = 300


class Encoder(NamedTuple):
    transformer: Any
    pieces: Pieces
    manifest: EncoderManifest

    def vectors(self, vocabulary: Vocabulary) -> WordVectors:
        """Each word as the mean of its pieces' input embeddings."""
        table = self.transformer.get_input_embeddings().weight.detach().numpy()
        matrix = np.stack([table[self.pieces.of_word(word)].mean(axis=0) for word in vocabulary.words])
        return WordVectors(f"the encoder {self.manifest.name}", vocabulary.words, matrix)


def fetch_encoder(name: str) -> Encoder:
    """`name` is a folder, or a model on the Hugging Face Hub."""
    is_path = Path(name).exists() or Path(name).is_absolute() or name.startswith((".", "~"))
    if is_path and not Path(name, "config.json").is_file():
        raise DataError(
            f"{Path(name, 'config.json')} is missing. Give --encoder a Hugging Face model's name or folder."
        )
    with needs_extra("transformers"):
        from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        transformer = AutoModel.from_pretrained(name, dtype="float32", trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise DataError(
            f"Cannot load the encoder {name}: {cause} Give a Hugging Face model's name or folder."
        ) from None
    config = transformer.config
    if config.is_encoder_decoder or tokenizer.pad_token_id is None or not hasattr(tokenizer, "backend_tokenizer"):
        raise DataError(f"{name} is not a text encoder with a fast tokenizer. Give a model of BERT's family.")
    sample = tokenizer("a", return_special_tokens_mask=True)
    ids, is_special = sample["input_ids"], sample["special_tokens_mask"]
    before, after = ids[: is_special.index(0)], ids[len(ids) - is_special[::-1].index(0) :]
    # RoBERTa's family keeps two positions for padding.
    room = getattr(config, "max_position_embeddings", 512) - len(before) - len(after) - 2
    unknown = tokenizer.pad_token_id if tokenizer.unk_token_id is None else tokenizer.unk_token_id
    settings = PieceSettings(
        before=before, after=after, pad=tokenizer.pad_token_id, unknown=unknown, window=min(_WINDOW, room)
    )
    manifest = EncoderManifest(name=name, pieces=settings, config=config.to_diff_dict())
    return Encoder(_without_pooler(transformer), Pieces(tokenizer.backend_tokenizer.to_str(), settings), manifest)


def rebuild_transformer(manifest: EncoderManifest) -> Any:
    """The encoder's layers, with weights still to be loaded."""
    with needs_extra("transformers"):
        from transformers import AutoConfig, AutoModel

    return _without_pooler(AutoModel.from_config(AutoConfig.for_model(**manifest.config), dtype="float32"))


def _without_pooler(transformer: Any) -> Any:
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    return transformer.train()
