"""Find a table's header, and which of its columns hold which language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from parlata.config.texts import Layout
from parlata.errors import suggest
from parlata.io.tables import Languages
from parlata.sources.formats.kinds import NotForThisSource
from parlata.sources.tabular.sheets import Row
from parlata.text.identify import is_identifiable, labels_for, language_costs
from parlata.text.keys import folded, folded_words
from parlata.text.languages import language

SAMPLE_ROWS = 50
_MAX_TITLE_ROWS = 20
_ROLES = {"score": {"score", "similarity"}, "group": {"group", "document"}}
# Words that may stand beside a language's name in a heading, as in "Italian reference 2".
_FILLER = re.compile(r"\d+|text|sentences?|ref(erence)?|translations?|source|target|src|tgt|latn")
# As in `zho_Hans` and `pt-BR`.
_SCRIPT_OR_REGION = re.compile(r"((?<![a-z])[a-z]{2,3})(?:[-_](?:[A-Z][a-z]{3}|[A-Z]{2}))+$")


class ColumnsNotFound(NotForThisSource):
    """This sheet does not show where the two languages are."""


@dataclass
class Columns:
    texts: list[list[int]]  # For each language its column, then those of further references.
    score: int | None
    group: int | None
    header: Row | None


def parse_number(cell: str) -> float | None:
    """A score, with a decimal point or comma."""
    plain = cell.replace(",", ".").replace("−", "-")
    return float(plain) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", plain) else None


def find_columns(sample: Sequence[Row], languages: Languages, layout: Layout, where: str) -> Columns:
    """Decide from a sheet's first rows, and refuse rather than guess."""
    if not sample:
        raise ColumnsNotFound(f"{where} is empty.")
    header = _find_header(sample, languages, layout, where)
    headings = header.cells if header else []
    body = [row for row in sample if not header or row.number > header.number]

    found = {key: _locate(key, headings, layout) for key in (*languages, *_ROLES)}
    width = max(len(row.cells) for row in sample)
    for key in layout.columns:
        for wanted in layout.given(key):
            if isinstance(wanted, int) and not 1 <= wanted <= width:
                raise ColumnsNotFound(f"{where} has no column {wanted}: it has {width}, counted from 1.")
            if isinstance(wanted, str) and not headed(wanted, headings):
                raise ColumnsNotFound(
                    f"{where} has no column '{wanted}'. {suggest(wanted, filter(None, headings))}"
                )

    texts = [found[code] for code in languages]
    if not header and not any(texts):
        texts = _by_content(body, languages) or texts
    for code, columns in zip(languages, texts, strict=True):
        if not columns:
            raise _which_column(where, code, header or sample[0])
    if set(texts[0]) & set(texts[1]):
        raise ColumnsNotFound(f"{where}: one column stands for both languages. Correct 'columns'.")
    score, group = (next(iter(found[role]), None) for role in _ROLES)
    return Columns(texts, score, group, header)


def _which_column(where: str, code: str, row: Row) -> ColumnsNotFound:
    cells = " | ".join(cell[:30] for cell in row.cells)
    return ColumnsNotFound(
        f"{where}: cannot tell which column holds {language(code).names[0]}.\n"
        f"  Row {row.number} reads: {cells}\n"
        f"  Name the column by heading or number, as in 'columns: {{{code}: 2}}'."
    )


def headed(name: str, headings: Sequence[str]) -> list[int]:
    exact = [index for index, heading in enumerate(headings) if heading == name]
    return exact or [
        index for index, heading in enumerate(headings) if heading and folded(heading) == folded(name)
    ]


def _locate(key: str, headings: Sequence[str], layout: Layout) -> list[int]:
    """The columns of a language or a role: those that the config names, or else those headed so."""
    if given := layout.given(key):
        return [
            i
            for wanted in given
            for i in ([wanted - 1] if isinstance(wanted, int) else headed(wanted, headings))
        ]
    if key in _ROLES:
        return [index for index, heading in enumerate(headings) if folded(heading) in _ROLES[key]]
    return [index for index, heading in enumerate(headings) if names_language(heading, key)]


def names_language(heading: str, code: str) -> bool:
    pack = language(code)
    names = {folded(name) for name in (code, pack.short_code, pack.token, *pack.names)}
    if re.fullmatch(r"id|ID|Id|[Nn]o\.?", heading):  # Row numbers, not Indonesian or Norwegian.
        return False
    heading = _SCRIPT_OR_REGION.sub(r"\1", heading)
    words = [re.sub(r"\d+$", "", word) for word in folded_words(heading)]
    words = [word for word in words if word and not _FILLER.fullmatch(word)]
    return bool(words) and ("".join(words) in names or set(words) <= names)


def _find_header(sample: Sequence[Row], languages: Languages, layout: Layout, where: str) -> Row | None:
    if layout.header is False:
        return None

    def languages_named(row: Row) -> int:
        named = {code: [w for w in layout.given(code) if isinstance(w, str)] for code in languages}
        return sum(
            any(headed(name, row.cells) for name in names) or any(names_language(c, code) for c in row.cells)
            for code, names in named.items()
        )

    naming = [row for row in sample[:_MAX_TITLE_ROWS] if languages_named(row) == 2]
    # Unlike rows that all name the languages are data, with a column that gives each text's language.
    if len({tuple(row.cells) for row in naming}) > 1 and 2 * len(naming) > len(sample[:_MAX_TITLE_ROWS]):
        naming = []
    if naming:
        return naming[0]
    first = next((row for row in sample if sum(map(bool, row.cells)) > 1), sample[0])
    by_name = any(isinstance(wanted, str) for key in layout.columns for wanted in layout.given(key))
    if layout.header or by_name or languages_named(first):
        return first
    if all(_could_be_heading(cell) for cell in first.cells):
        if not all(code in layout.columns for code in languages):
            raise _which_column(where, next(code for code in languages if code not in layout.columns), first)
        cells = " | ".join(first.cells)
        raise ColumnsNotFound(
            f"{where}: is row {first.number} ({cells}) a header? Set 'header' to true or false."
        )
    return None


def _could_be_heading(cell: str) -> bool:
    return len(cell.split()) <= 3 and not re.search(r"[.!?…]$", cell) and parse_number(cell) is None


def _by_content(rows: Sequence[Row], languages: Languages) -> list[list[int]] | None:
    """With no header: the only two columns of running text, if their languages are plain to see."""
    width = max(len(row.cells) for row in rows)
    columns = {i: [row.cells[i] for row in rows if i < len(row.cells) and row.cells[i]] for i in range(width)}
    prose = [i for i, cells in columns.items() if 3 * sum(" " in cell for cell in cells) >= len(rows)]
    if len(prose) != 2:
        return None
    first, second = (next(iter(language_costs(" ".join(columns[index])))) for index in prose)

    def fits(seen: Languages) -> bool:
        known = [(code, name) for code, name in zip(languages, seen, strict=True) if is_identifiable(code)]
        return bool(known) and all(name in labels_for(code) for code, name in known)

    if fits((first, second)) == fits((second, first)):
        return None
    return [[index] for index in (prose if fits((first, second)) else reversed(prose))]
