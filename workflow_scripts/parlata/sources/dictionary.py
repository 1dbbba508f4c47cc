"""The `dictionary` source: a table of words or phrases, whose cells may list several senses."""

from itertools import product
from pathlib import Path

import regex

from parlata.config.texts import Layout
from parlata.io.notes import Notes
from parlata.io.tables import FLAW, Languages, Pair, write_mono, write_pairs
from parlata.runtime.progress import progress
from parlata.sources.parallel import read_entries
from parlata.text.sentences import ends_sentence
from parlata.text.words import split_words

_REMARK = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）")
_BETWEEN_SENSES = regex.compile(r"[;；؛|]|\s/\s|(?:^|\s)\d[.)]\s")
_COMMA = regex.compile(r"(?<!\d)[,，،、]|[,，،、](?!\d)")
_LONGEST_SYNONYM = 3  # Words.


def read_dictionary(
    files: list[Path],
    partner_files: list[Path],
    languages: Languages,
    layout: Layout,
    links: Path,
    mono: Path,
    notes: Path,
) -> None:
    """Each sense makes a pair with each form. An entry with an empty side goes on, for cleaning to list."""
    noted = Notes()
    pairs = (
        Pair(ours, theirs, entry.group, entry.location, entry.score, {FLAW: entry.flaw})
        for entry in read_entries(files, partner_files, languages, layout, noted)
        for cells in product(*([text for text in side if text] or [""] for side in entry.versions))
        for ours, theirs in senses(*cells)
    )
    write_pairs(links, languages, progress(pairs, f"Reading {files[0].name}", unit=" entries"), [FLAW])
    write_mono(mono, [])
    noted.write(notes)


def senses(ours: str, theirs: str) -> list[tuple[str, str]]:
    """Without remarks in brackets. A sentence stays whole, and so does a phrase with commas on both sides."""
    cells = [" ".join(_REMARK.sub(" ", cell).split()) or cell for cell in (ours, theirs)]
    if all(map(ends_sentence, cells)):
        return [(cells[0], cells[1])]
    lists = not all(map(_COMMA.search, cells))
    our_senses, their_senses = (
        [word for sense in _BETWEEN_SENSES.split(cell) for word in _synonyms(sense, lists) if word] or [cell]
        for cell in cells
    )
    return list(product(our_senses, their_senses))


def _synonyms(sense: str, lists: bool) -> list[str]:
    parts = [part.strip() for part in _COMMA.split(sense)]
    return (
        parts
        if lists and max(len(split_words(part)) for part in parts) <= _LONGEST_SYNONYM
        else [sense.strip()]
    )
