"""Turn text into the token sequences of NLLB's layout, and back, without importing torch."""

from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

from parlata.errors import ParlataError
from parlata.text.languages import language


class Vocabulary:
    """A sequence is the language's token, the text's pieces and `</s>`, on both sides."""

    def __init__(self, serialised: str) -> None:
        self._tokenizer: Any = Tokenizer.from_str(serialised)
        self._tokenizer.encode_special_tokens = True  # "</s>" in a sentence is text.
        ids = self._tokenizer.get_vocab()
        self.end, self.unknown = ids["</s>"], ids["<unk>"]

    def language_id(self, code: str) -> int:
        token = language(code).token
        found = self._tokenizer.token_to_id(token)
        if found is None:
            raise ParlataError(f"The model has no token '{token}' for the language '{code}'.")
        return found

    def encode(self, texts: Sequence[str], code: str) -> list[list[int]]:
        start = self.language_id(code)
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [[start, *encoding.ids, self.end] for encoding in encodings]

    def tokens(self, ids: Sequence[int]) -> list[str]:
        return [self._tokenizer.id_to_token(number) for number in ids]

    def decode(self, tokens: Sequence[str]) -> str:
        return self._tokenizer.decode(
            [self._tokenizer.token_to_id(token) for token in tokens], skip_special_tokens=True
        )
