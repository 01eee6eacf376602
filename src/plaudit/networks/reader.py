"""Words to contextual states, through the residual BiGRU or a pretrained encoder."""

from typing import Any

import torch
from torch import Tensor, nn

from plaudit.networks.dropout import Dropout
from plaudit.networks.masking import take_tokens
from plaudit.networks.recurrent import ResidualEncoder
from plaudit.settings import Settings
from plaudit.text.vocabulary import PAD, UNKNOWN


def has_bfloat16(device: torch.device) -> bool:
    """GPUs before Ampere only emulate it, which is slower than float32."""
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


class PretrainedEncoder(nn.Module):
    """A Hugging Face encoder whose state for a word is that of the word's first piece."""

    def __init__(self, transformer: Any, width: int) -> None:
        super().__init__()
        self.transformer = transformer
        self.projection = nn.Linear(transformer.config.hidden_size, width)

    def forward(self, piece_ids: Tensor, is_piece: Tensor, word_pieces: Tensor) -> Tensor:
        """piece_ids, is_piece: (window, piece). word_pieces: (batch, token). Returns (batch, token, width)."""
        with torch.autocast("cuda", torch.bfloat16, enabled=has_bfloat16(piece_ids.device)):
            states = self.transformer(input_ids=piece_ids, attention_mask=is_piece.long()).last_hidden_state
        return self.projection(take_tokens(states.float(), word_pieces))


class Reader(nn.Module):
    """The word table and the encoder. A pretrained encoder leaves the table to titles and label descriptions."""

    def __init__(self, settings: Settings, vocabulary_size: int, transformer: Any = None) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary_size, settings.embedding_width, padding_idx=PAD)
        self.encoder: nn.Module = (
            ResidualEncoder(settings.embedding_width, settings.width, settings.residual_share)
            if transformer is None
            else PretrainedEncoder(transformer, settings.width)
        )
        self.dropout = Dropout(settings.dropout)
        self.word_dropout = settings.word_dropout

    def embed(self, ids: Tensor) -> Tensor:
        if self.training and self.word_dropout:
            # This is how the unknown word's row learns, since training words are nearly all known.
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.word_dropout, UNKNOWN)
        return self.dropout(self.words(ids))

    def forward(self, ids: Tensor, is_token: Tensor, **pieces: Tensor) -> Tensor:
        """ids, is_token: (batch, token). `pieces` are a pretrained encoder's inputs. Returns (batch, token, width)."""
        return self.dropout(self.encoder(**pieces) if pieces else self.encoder(self.embed(ids), is_token))
