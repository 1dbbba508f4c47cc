"""A language's word list and lemma table, as users bring them."""

import json
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

from parlata.errors import ParlataError
from parlata.io.files import open_text, plain_suffix
from parlata.sources.tabular.columns import headed
from parlata.sources.tabular.sheets import Row, read_sheets
from parlata.text.tidy import tidy

_LARGEST_JSON = 100_000_000  # Characters.


def read_words(path: Path) -> list[str]:
    """Each row's first cell. Others, such as counts, are no words."""
    if not (words := [row.cells[0] for row in _filled_rows(path) if row.cells[0]]):
        raise ParlataError(f"{path} has no words.")
    return words


def read_lemmas(path: Path) -> dict[str, str]:
    """Each form's lemma. They are the columns headed so or, with no header, the only two."""
    if plain_suffix(path) != ".xlsx":
        with open_text(path) as file:
            text = file.read(_LARGEST_JSON + 1)
        if plain_suffix(path) == ".json" or text.lstrip().startswith("{"):
            return _of_json(text, path)
    rows = list(dropwhile(lambda title: len(title.cells) == 1, _filled_rows(path)))
    if not rows:
        raise ParlataError(f"{path} has no row with a form, a tab and its lemma.")
    form, lemma, width = 0, 1, 2
    if lemmas := headed("lemma", header := rows[0].cells):
        (lemma, *_), width, rows = lemmas, len(header), rows[1:]
        form, *_ = *headed("form", header), *headed("word", header), int(lemma == 0)
    for number, cells in rows:
        if not max(form, lemma) < len(cells) <= width or not (cells[form] and cells[lemma]):
            raise ParlataError(
                f"{path}, row {number}: expected a form and its lemma. "
                "If there are other columns, head these two 'form' and 'lemma'."
            )
    return {cells[form]: cells[lemma] for _, cells in rows}


def _of_json(text: str, path: Path) -> dict[str, str]:
    if len(text) > _LARGEST_JSON:
        raise ParlataError(f"{path} is over the limit of {_LARGEST_JSON:,} characters. Save it as a table.")
    try:
        table = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParlataError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(table, dict) or not all(isinstance(lemma, str) for lemma in table.values()):
        raise ParlataError(f"{path} must be an object that gives one lemma, as a string, for each form.")
    return {tidy(form): tidy(lemma) for form, lemma in table.items()}


def _filled_rows(path: Path) -> Iterator[Row]:
    """Without the columns that are empty throughout, and each row's empty end."""
    for _, sheet in read_sheets(path):
        rows = list(sheet)
        used = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell})
        for number, cells in rows:
            last = max(index for index, cell in enumerate(cells) if cell)
            yield Row(number, [cells[index] for index in used if index <= last])
