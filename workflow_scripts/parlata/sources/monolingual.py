"""The `monolingual` source: documents, text files and records in one language."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from parlata.config.formats import DOCUMENTS, JSON, PARQUET, Holds
from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import MonoText, write_mono
from parlata.runtime.progress import progress
from parlata.sources.formats.kinds import NotForThisSource, check_among_others, format_of, leave_out, reader
from parlata.sources.formats.records import Records, as_text
from parlata.sources.language_tags import names_another
from parlata.sources.mending import mended, without_tags
from parlata.text.tidy import tidy

_ACCEPTED = (*DOCUMENTS, JSON, PARQUET)
_LINES_PER_TEXT = 1000


def read_monolingual(
    files: list[Path], language: str, mono: Path, notes: Path, cache: Path | None = None, threads: int = 1
) -> None:
    noted = Notes()

    def texts() -> Iterator[MonoText]:
        for path in progress(files, "Reading", unit=" files"):
            try:
                if len(files) > 1:
                    check_among_others(path)
                before = noted.counts["texts"].get("read")
                for text in _texts(path, language, noted, cache, threads):
                    outcome = "read" if text.language == language else "other_language"
                    noted.count("texts", outcome if text.text else "empty")
                    if text.text and outcome == "read":
                        yield text
                if noted.counts["texts"].get("read") == before:
                    noted.warnings.append(f"{path} gave no text.")
            except NotForThisSource as refusal:
                if len(files) == 1:
                    raise
                leave_out([str(refusal)], noted)

    write_mono(mono, texts())
    noted.write(notes)


def _texts(path: Path, language: str, notes: Notes, cache: Path | None, threads: int) -> Iterator[MonoText]:
    kind = format_of(path, _ACCEPTED)
    if kind.holds is Holds.PAGES:
        yield from _in_parts(_printed(path, language, notes, cache, threads), path, language)
        return
    if kind.holds is Holds.ROWS:
        yield from _records(reader(kind).read_records(path), path, language, notes)
    else:
        yield from _in_parts((x.text for x in reader(kind).read_text(path, notes)), path, language)
    notes.count("files", "read")


def _printed(path: Path, language: str, notes: Notes, cache: Path | None, threads: int) -> Iterator[str]:
    # Slow to import, and most sources have no PDF.
    from parlata.sources.document import read_document
    from parlata.sources.pdf.scans import Ocr

    if document := read_document(path, [language], notes, ocr=Ocr(cache, threads)):
        for sentence in document.sides[0]:
            notes.count("sentences", sentence.flaw or "read")
            if not sentence.flaw:
                yield sentence.text


def _in_parts(lines: Iterable[str], path: Path, language: str) -> Iterator[MonoText]:
    rest = iter(lines)
    for number, part in enumerate(iter(lambda: list(islice(rest, _LINES_PER_TEXT)), []), start=1):
        yield MonoText(f"{path.name}:{number}", tidy(path.name), language, "\n".join(part))


def _records(records: Records, path: Path, language: str, notes: Notes) -> Iterator[MonoText]:
    for index, (number, record) in enumerate(records):
        if "text" not in record or not isinstance(record["text"], str | None):
            error = ParlataError if index else NotForThisSource
            raise error(f"{path}, line {number} is not a record with a 'text' string.")
        lines = (without_tags(mended(line, notes), notes) for line in as_text(record["text"]).split("\n"))
        title = tidy(as_text(record.get("title") or path.name))
        # Data sets mix languages, and so do our own mono.jsonl files.
        tag = as_text(record.get("language") or record.get("lang"))
        found = tag if names_another(tag, language) else language
        name = as_text(record.get("id", f"{path.name}:{number}"))
        yield MonoText(name, title, found, "\n".join(filter(None, lines)))
