"""The `documents` source: pairs of PDF or text files that translate each other."""

from collections.abc import Iterator
from pathlib import Path

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.io.tables import Languages
from parlata.runtime.progress import progress
from parlata.sources.bitext import Bitext, Sentence, write_bitexts
from parlata.sources.pdf.reader import is_pdf, left_out_if_unreadable, read_pdf
from parlata.sources.plain_text import read_sentences

# For each document's name, the positions among the job's files of those that hold each language.
Documents = dict[str, tuple[list[int], list[int]]]


def read_documents(
    files: list[Path],
    documents: Documents,
    languages: Languages,
    one_sentence_per_line: bool,
    sentences: Path,
    notes: Path,
) -> None:
    noted = Notes()

    def side(paths: list[Path], language: str) -> tuple[str, list[Sentence]]:
        if len(paths) > 1:
            raise ParlataError(f"{paths[0]} and {paths[1]} have the same name. Keep only one in the folder.")
        for path in paths:
            with left_out_if_unreadable(path, noted):
                if is_pdf(path):
                    return "p.", read_pdf(path, [language], noted).sides[0]
                return "line", list(read_sentences(path, language, one_sentence_per_line))
        return "", []

    def bitexts() -> Iterator[Bitext]:
        for name, (ours, theirs) in progress(documents.items(), "Reading", unit=" documents"):
            if not (ours and theirs):
                noted.warnings.append(f"{files[(ours or theirs)[0]]} has no namesake in the other folder.")
            our_unit, our_side = side([files[index] for index in ours], languages[0])
            their_unit, their_side = side([files[index] for index in theirs], languages[1])
            yield Bitext(name, (our_unit, their_unit), (our_side, their_side))

    write_bitexts(sentences, bitexts())
    noted.write(notes)
