"""Join a source's shards."""

from itertools import chain
from pathlib import Path

from parlata.errors import ParlataError
from parlata.io.files import read_lines, write_lines
from parlata.io.notes import Notes
from parlata.io.tables import PROVENANCE, Languages, extra_columns, read_pairs, write_pairs, write_table
from parlata.sources.formats.kinds import leave_out


def collect_source(
    name: str,
    languages: Languages | None,
    left_out: list[str],
    part_links: list[Path],
    part_mono: list[Path],
    part_notes: list[Path],
    aligned: Path,
    mono: Path,
    notes: Path,
) -> None:
    """A source that yields nothing is an error, which gives the reasons that its shards noted."""
    noted = Notes.read(part_notes)
    leave_out(left_out, noted)
    write_lines(mono, chain.from_iterable(map(read_lines, part_mono)))
    if languages:
        extra = list(dict.fromkeys(chain.from_iterable(map(extra_columns, part_links))))
        write_pairs(
            aligned, languages, chain.from_iterable(read_pairs(part, languages) for part in part_links), extra
        )
        empty = next(read_pairs(aligned), None) is None
    else:
        write_table(aligned, PROVENANCE, [])
        empty = not mono.stat().st_size
    if empty:
        counts = [f"{things}: {dict(outcomes)}" for things, outcomes in noted.counts.items()]
        what = "pairs" if languages else "text"
        raise ParlataError("\n  ".join([f"The source '{name}' gave no {what}.", *noted.warnings, *counts]))
    noted.write(notes)
