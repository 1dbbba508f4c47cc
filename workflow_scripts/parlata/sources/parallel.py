"""Text that is already aligned: `parallel` and `dictionary` sources, and test sets."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from parlata.config.texts import Layout
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import FLAW, Languages, Pair, reference_column, write_mono, write_pairs
from parlata.runtime.progress import progress
from parlata.sources.dictionary import senses
from parlata.sources.entries import Entry, Request
from parlata.sources.lines import read_line_files
from parlata.sources.pair_files import read_pair_files
from parlata.text.identify import labels_for, language_costs
from parlata.text.keys import folded_words

_SAMPLE_PAIRS = 200
_WORDS_TO_IDENTIFY = 20


def read_parallel(
    files: list[Path],
    partner_files: list[Path],
    languages: Languages,
    layout: Layout,
    links: Path,
    mono: Path,
    notes: Path,
    by_sense: bool = False,
) -> None:
    """Each reference, or each sense, makes a pair. One with an empty side goes on, for cleaning to list."""
    noted = Notes()
    pairs = (
        Pair(text, partner_text, entry.group, entry.location, entry.score, {FLAW: entry.flaw})
        for entry in read_entries(files, partner_files, languages, layout, noted)
        for cells in product(*(_filled(versions) or [""] for versions in entry.versions))
        for text, partner_text in (senses(*cells) if by_sense else [cells])
    )
    write_pairs(links, languages, progress(pairs, f"Reading {files[0].name}", unit=" pairs"), [FLAW])
    write_mono(mono, [])
    noted.write(notes)


def read_test_set(
    files: list[Path],
    partner_files: list[Path],
    languages: Languages,
    layout: Layout,
    table: Path,
    notes: Path,
) -> None:
    """A test set is neither filtered nor deduplicated, so that its scores compare with other people's."""
    noted = Notes()
    pairs, one_sided = [], []
    for entry in read_entries(files, partner_files, languages, layout, noted, is_test_set=True):
        sides = [_filled(versions) for versions in entry.versions]
        if not all(sides):
            one_sided.append(entry.location)
            continue
        further = {
            reference_column(code, number): text
            for code, texts in zip(languages, sides, strict=True)
            for number, text in enumerate(texts[1:], start=2)
        }
        pairs.append(Pair(sides[0][0], sides[1][0], entry.group, entry.location, entry.score, further))
    if not pairs:
        raise ParlataError(f"{files[0]} has no row with text in both languages.")
    if _are_swapped(pairs, languages):
        raise ParlataError(
            f"{files[0]} has its languages swapped: what is given as {languages[0]} begins "
            f"'{pairs[0].text[:60]}'. Exchange the two files, or the two columns' headings."
        )
    if mended := sum(noted.counts.get("texts mended", {}).values()):
        noted.warnings.append(f"Mended {mended} of its texts, so scores may differ from published ones.")
    if one_sided:
        noted.warnings.append(f"Left out {len(one_sided)} with an empty side, the first at {one_sided[0]}.")
    write_pairs(
        table, languages, pairs, list(dict.fromkeys(column for pair in pairs for column in pair.extra))
    )
    noted.write(notes)


def _filled(versions: list[str]) -> list[str]:
    return [text for text in versions if text]


def _are_swapped(pairs: list[Pair], languages: Languages) -> bool:
    """Whether the identifier finds the languages on the wrong sides more often than on the right ones."""
    sample = pairs[:: 1 + len(pairs) // _SAMPLE_PAIRS]
    texts = [" ".join(pair.texts[side] for pair in sample) for side in (0, 1)]
    if min(len(folded_words(text)) for text in texts) < _WORDS_TO_IDENTIFY:
        return False
    seen = [next(iter(language_costs(text))) for text in texts]
    right, wrong = (
        sum(name in labels_for(code) for code, name in zip(languages, names, strict=True))
        for names in (seen, seen[::-1])
    )
    return wrong > right


def read_entries(
    files: Sequence[Path],
    partner_files: Sequence[Path],
    languages: Languages,
    layout: Layout,
    notes: Notes,
    is_test_set: bool = False,
) -> Iterator[Entry]:
    request = Request(languages, layout, notes, is_test_set)
    entries = (
        read_line_files(files, partner_files, request) if partner_files else read_pair_files(files, request)
    )
    rows = notes.counts["rows"]
    for entry in entries:
        has_text = any(entry.versions[0]) or any(entry.versions[1])
        rows["read" if has_text else "no_text"] += 1
        if has_text:
            yield entry
