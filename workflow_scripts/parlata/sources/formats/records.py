"""Records as a table, in which `{"translation": {"en": ...}}` is a column headed `translation.en`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from parlata.errors import ParlataError
from parlata.sources.tabular.sheets import Cells

Records = Iterator[tuple[int, dict[str, Any]]]  # Each with its number.
_MAX_DEPTH = 20
_MAX_COLUMNS = 10_000
_SURROGATE = re.compile("[\ud800-\udfff]")


def as_rows(path: Path, read: Callable[[Path], Records]) -> Cells:
    """The header is row 0. The file is read twice, because any record may bring a new key."""
    headings: dict[str, str] = {}
    for _, record in read(path):
        headings.update(_fields(record, path))
        if len(headings) > _MAX_COLUMNS:
            raise ParlataError(f"{path} has more than {_MAX_COLUMNS:,} keys, which is the limit.")
    yield 0, list(headings)
    for number, record in read(path):
        fields = dict(_fields(record, path))
        yield number, [fields.get(heading, "") for heading in headings]


def as_text(value: object) -> str:
    """JSON can spell half of an emoji, which no file can then hold."""
    return _SURROGATE.sub("", "" if value is None else str(value))


def _under_their_languages(record: dict[str, Any]) -> dict[str, Any]:
    """`{"src_lang": "en", "src": ...}` becomes `{"en": ...}`, since records may run in both directions."""
    for key in [key for key in record if str(key).endswith(("_lang", "_language"))]:
        side = key.rpartition("_")[0]
        text = next((name for name in (side, f"{side}_text", f"{side}_sentence") if name in record), None)
        if text and isinstance(record[key], str):
            code = record.pop(key)
            record[code] = record.pop(text)
    return record


def _fields(value: Any, path: Path, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if len(keys) > _MAX_DEPTH:
        raise ParlataError(f"{path} nests more than {_MAX_DEPTH} levels deep, which is the limit.")
    if isinstance(value, dict):
        items = list(value.items())
        # Hugging Face's TranslationVariableLanguages: two lists, in which a language may come again.
        if value.keys() == {"language", "translation"} and all(isinstance(x, list) for x in value.values()):
            pairs = list(zip(value["language"], value["translation"], strict=False))
            items = [(code, [text for tag, text in pairs if tag == code]) for code in value["language"]]
        for key, item in _under_their_languages(dict(items)).items():
            yield from _fields(item, path, (*keys, str(key)))
    elif isinstance(value, list):  # Several references.
        for number, item in enumerate(value, start=1):
            yield from _fields(item, path, (*keys, str(number)))
    elif not isinstance(value, bytes):
        yield ".".join(keys), as_text(value)
