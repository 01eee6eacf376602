"""A statement as the statement encoder reads it, in training and in reports alike."""

from plaudit.text.markup import plain

MOST_PIECES = 48
_MOST_CHARACTERS = 1_000


class StatementPieces:
    def __init__(self, tokenizer_json: str) -> None:
        from tokenizers import Tokenizer

        self.tokenizer_json = tokenizer_json
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_PIECES)

    def of(self, text: str) -> tuple[int, ...]:
        # Half an emoji is not text that the tokenizer accepts.
        readable = plain(text[:_MOST_CHARACTERS]).replace("’", "'").encode(errors="ignore").decode()
        return tuple(self._tokenizer.encode(readable).ids)
