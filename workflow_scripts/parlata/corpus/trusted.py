"""The pairs that people vouch for, less all that is or may become a validation or test sentence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from pathlib import Path

from parlata.config.filters import Filters
from parlata.config.project import Split
from parlata.corpus.clean import Cleaner
from parlata.corpus.draw import LARGEST_DOCUMENT, draw
from parlata.corpus.guard import Guard
from parlata.io.notes import Notes
from parlata.io.tables import Languages, Pair, table_languages, write_pairs
from parlata.people.review.verdicts import REJECTED, read_verdicts

_REVIEWS = "(reviews)"  # No source can have this name.
_MOST_SENTENCES = 20_000  # Of each source. More would add little but time.
_RESERVE = 1.3  # Times as many pairs as a source could be asked to give to the held-out sets.


def gather_trusted(
    source_links: list[Path],
    source_names: list[str],
    filters: list[Filters],
    dictionaries: list[str],
    test_sets: list[Path],
    languages: Languages,
    split: Split,
    store: Path,
    trusted: Path,
    notes: Path,
    reviews: Path | None = None,
) -> None:
    """The sources may be in any of the entry's languages. `store` holds each corpus's frozen sets.

    The sources are cleaned here again, without the table of corrections. So editing that realigns nothing.
    """
    frozen = sorted(path for name in ("valid", "test") for path in store.glob(f"*/v*/{name}.tsv"))
    guards = [Guard.of_tables({str(path): path for path in (*test_sets, *frozen)})]
    offered: dict[str, list[Pair]] = {}
    for name, path, limits in zip(source_names, source_links, filters, strict=True):
        own = table_languages(path)
        order = languages if set(own) == set(languages) else None
        pairs = [pair for pair, objection in Cleaner(name, path, limits, reviews) if not objection]
        for pair in pairs if order and order != own else ():
            pair.partner_text, pair.text = pair.texts
        if name not in dictionaries:
            # Corpora are drawn from with the entry's own language first, as `languages` has it.
            guards.append(
                Guard(
                    (text, code, name)
                    for x in _reserve(pairs, split)
                    for text, code in zip(x.texts, order or own, strict=True)
                )
            )
            pairs = nsmallest(_MOST_SENTENCES, pairs, key=lambda pair: pair.id)
        if order:
            offered[name] = pairs
    verdicts = read_verdicts(reviews, languages)
    # Reviewed pairs of these sources are among their pairs already.
    offered[_REVIEWS] = [
        Pair(*x.wanted, x.document, x.location)
        for x in verdicts
        if x.verdict != REJECTED and x.source not in source_names
    ]

    noted, kept = Notes(), []
    for name, pairs in offered.items():
        for pair in pairs:
            leaks = any(guard.leak(*pair.texts) for guard in guards)
            noted.count(name, "held out" if leaks else "trusted")
            pair.extra = {"source": name}
            kept += [] if leaks else [pair]
    write_pairs(trusted, languages, kept, ["source"])
    noted.write(notes)


def _reserve(pairs: Sequence[Pair], split: Split) -> Iterator[Pair]:
    """The sets are drawn after aligning. But each source gives its pairs in an order of its own."""
    wider = split.model_copy(
        update={"size": round(split.size * _RESERVE) + 1, "share": split.share * _RESERVE}
    )
    drawn = draw({"": pairs}, wider) if pairs else None
    if drawn:
        yield from (*drawn.test, *drawn.valid)
        # Beside other sources it is asked for less, and its small documents may then be enough.
        sizes = Counter(pair.document for pair in pairs if pair.document)
        small = {
            name
            for name, size in sizes.items()
            if drawn.by_sentence and size <= LARGEST_DOCUMENT * len(pairs)
        }
        documents = drawn.documents | small
        yield from (pair for pair in pairs if pair.document in documents)
