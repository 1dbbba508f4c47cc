"""A dictionary and a table teach the aligner, and a new document costs only itself."""

import invented
from parlata.io.files import write_lines
from parlata.io.tables import read_pairs
from pdfs import Book
from support import DOWNLOADS, workflow


def write_document(folder, name, pairs, as_pdf=False):
    """The translation lacks the fourth sentence, and all have one length: only words can align them."""
    sides = [pair.text for pair in pairs], [pair.texts[1] for pair in pairs[:3] + pairs[4:]]
    for language, lines in zip(invented.LANGUAGES, sides, strict=True):
        (folder / language).mkdir(exist_ok=True)
        if as_pdf:
            book = Book().new_page(furniture=False)
            book.column(book.wrap(lines))
            book.save(folder / language / f"{name}.pdf")
        else:
            write_lines(folder / language / f"{name}.txt", lines)
    return {pair.texts for pair in pairs[:3] + pairs[4:]}


def test_a_dictionary_and_a_table_teach_the_aligner(labse, tmp_path):
    made = [invented.pairs(10, seed, lengths=(8, 8), vocabulary=200) for seed in (1, 2, 3)]
    right = write_document(tmp_path, "one", made[0]) | write_document(tmp_path, "two", made[1], as_pdf=True)
    entries = zip(invented.WORDS[100:200], invented.TRANSLATIONS[100:200], strict=True)
    write_lines(
        tmp_path / "words.csv", ["duo;uno", *(f'"{theirs} (n.), xyz";{ours}' for ours, theirs in entries)]
    )
    invented.save(tmp_path / "table.tsv", invented.pairs(100, vocabulary=100))
    sources = {
        "books": {"type": "documents", "partner": "duo", "path": "uno", "partner_path": "duo"},
        "words": {"type": "dictionary", "partner": "duo", "path": "words.csv"},
        "table": {"type": "parallel", "partner": "duo", "path": "table.tsv"},
    }
    config = {"downloads": str(DOWNLOADS), "languages": {"uno": {"sources": sources}}}
    workflow(tmp_path, "results/uno/corpus/uno-duo/train.tsv", config=config)

    def table(name):
        return list(read_pairs(tmp_path / "results/uno" / name))

    assert {pair.texts for pair in table("sources/books/pairs.tsv")} == right
    held_out = table("corpus/uno-duo/test.tsv") + table("corpus/uno-duo/valid.tsv")
    assert {pair.extra["source"] for pair in held_out} == {"books", "table"}
    assert {pair.id for pair in held_out}.isdisjoint(pair.id for pair in table("lexicon/uno-duo.tsv"))
    assert (invented.WORDS[100], invented.TRANSLATIONS[100]) in {
        x.texts for x in table("corpus/uno-duo/train.tsv")
    }

    right |= write_document(tmp_path, "three", made[2], as_pdf=True)
    printed = workflow(tmp_path, "results/uno/sources/books/aligned.tsv")
    assert printed.count("rule read_documents:") == printed.count("rule draft_alignment:") == 1
    assert {pair.texts for pair in table("sources/books/aligned.tsv")} == right
