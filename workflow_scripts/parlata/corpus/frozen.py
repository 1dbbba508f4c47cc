"""Validation and test sets: drawn once into the store, then only ever copied from it."""

import shutil
import tempfile
from pathlib import Path

from parlata.config.project import Split
from parlata.corpus.draw import OCR, Drawn, draw, target_size, without_ocr
from parlata.corpus.guard import Guard
from parlata.corpus.split_store import verified_manifest, write_manifest
from parlata.errors import ParlataError
from parlata.io.files import ASIDE, write_lines
from parlata.io.notes import Notes
from parlata.io.tables import Languages, Pair, count_rows, read_pairs, write_pairs


def freeze_split(
    source_pairs: list[Path],
    source_names: list[str],
    test_sets: list[Path],
    languages: Languages,
    split: Split,
    store: Path,
    valid: Path,
    test: Path,
    documents: Path,
    notes: Path,
    trusted: list[Path] | None = None,
    left_out: list[str] | None = None,
) -> None:
    """`test_sets` are the outside ones and those of the corpora that are drawn first. `left_out` names the
    optional sources that the sets would be drawn from, were they there.
    """
    frozen = store / f"v{split.version}"
    guard = Guard.of_tables({str(path): path for path in test_sets})
    if not frozen.exists():
        sources = {
            name: list(read_pairs(path, languages))
            for name, path in zip(source_names, source_pairs, strict=True)
        }
        # Pairs that taught the lexicon are not held out, but for reviewed ones that it aligned itself.
        taught = {
            x.id for path in trusted or () for x in read_pairs(path) if x.extra["source"] in source_names
        }
        _freeze(sources, left_out or [], taught, guard, languages, split, frozen)
    manifest = verified_manifest(frozen)
    shutil.copyfile(frozen / "valid.tsv", valid)
    shutil.copyfile(frozen / "test.tsv", test)
    write_lines(documents, manifest["documents"])

    noted = Notes()
    for name in manifest["by_sentence"]:
        noted.warnings.append(
            f"'{name}' had too few documents, so its test pairs share documents with training."
        )
    anew = f"To draw new sets, set split.version to {split.version + 1}"
    for name in manifest.get("left_out", ()):
        when = " once the source is there" if name in (left_out or ()) else ""
        noted.warnings.append(
            f"The frozen sets were drawn without the optional source '{name}'. {anew}{when}."
        )
    if leaks := sum(bool(guard.leak(*pair.texts)) for pair in read_pairs(valid)):
        noted.warnings.append(f"{leaks} frozen validation pairs have a sentence of another test set. {anew}.")
    if from_ocr := manifest.get("from_ocr"):
        noted.warnings.append(
            f"{from_ocr} pairs of the frozen sets were read by OCR, so their references may hold misreadings."
        )
    size = count_rows(test)
    possible = target_size(sum(map(count_rows, source_pairs)), split)
    if 2 * manifest.get("target", size) < possible - 10:
        noted.warnings.append(
            f"The frozen test set has {size} pairs, and the corpus could now give many more. {anew}."
        )
    noted.write(notes)


def _freeze(
    sources: dict[str, list[Pair]],
    left_out: list[str],
    taught: set[str],
    test_sets: Guard,
    languages: Languages,
    split: Split,
    frozen: Path,
) -> None:
    for name, pairs in sources.items():
        for pair in pairs:
            pair.extra["source"] = name
    elsewhere = Drawn()
    for folder in frozen.parent.parent.glob(f"*/{frozen.name}"):  # The language's other corpora.
        elsewhere.test += read_pairs(folder / "test.tsv")
        elsewhere.valid += read_pairs(folder / "valid.tsv")
    drawn = draw(*without_ocr(sources, split), taught, elsewhere)
    # Validation picks the checkpoint, so it must not give a test sentence away either.
    guards = [
        Guard(
            (text, code, "test")
            for pair in drawn.test
            for text, code in zip(pair.texts, languages, strict=True)
        ),
        test_sets,
    ]
    valid = [pair for pair in drawn.valid if not any(guard.leak(*pair.texts) for guard in guards)]
    if not drawn.test or not valid:
        count = sum(map(len, sources.values()))
        raise ParlataError(
            f"The {count} {'-'.join(languages)} pairs are too few, or too alike, to give held-out sets."
        )

    frozen.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=frozen.parent, prefix=ASIDE) as scratch:
        aside = Path(scratch, frozen.name)
        aside.mkdir()
        write_pairs(aside / "test.tsv", languages, drawn.test, ["source"])
        write_pairs(aside / "valid.tsv", languages, valid, ["source"])
        target = target_size(sum(map(len, sources.values())), split)
        from_ocr = sum(bool(pair.extra.get(OCR)) for pair in (*drawn.test, *valid))
        about = {"split": split.plain(), "target": target, "from_ocr": from_ocr, "left_out": left_out}
        write_manifest(aside, sorted(drawn.documents), drawn.by_sentence, **about)
        aside.rename(frozen)  # Fails rather than replace a folder that has anything in it.
