"""Which text may be passed on.

Frozen and reviewed pairs outlive the files that they came from, and their source's name may since have
passed to another file. So each is looked for in the text that the redistributable sources hold now.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

from ahocorasick_rs import AhoCorasick
from pydantic import BaseModel

from parlata.io.files import read_json, write_json
from parlata.io.tables import Pair, extra_columns, read_mono, read_pairs, table_languages
from parlata.people.review import suggestions
from parlata.people.review.verdicts import REVIEW, earlier_column
from parlata.runtime.progress import progress
from parlata.text.keys import folded

DISTINCTIVE = 20  # Letters. Anyone may write a shorter text.


class Terms(BaseModel):
    type: str = ""
    licence: str | None = None
    redistributable: bool = False


class Origin(NamedTuple):
    source: str
    document: str


class Permissions(BaseModel):
    sources: dict[str, Terms]
    test_sets: dict[str, Terms]
    # By id, each frozen or reviewed pair's place in a redistributable source, if it has one.
    traced: dict[str, Origin | None] = {}
    # The sources and test sets of which the results hold any text that may not be passed on.
    withheld: list[str] = []

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate(read_json(path))

    def permits(self, source: str) -> bool:
        return source in self.sources and self.sources[source].redistributable

    def origin(self, pair: Pair) -> Origin | None:
        """Whom to credit for a row of a corpus; None if it is withheld."""
        source = pair.extra["source"]
        return self.traced.get(pair.id, Origin(source, pair.document) if self.permits(source) else None)


def check_permissions(
    sources: dict[str, Terms],
    test_sets: dict[str, Terms],
    aligned: list[Path],
    kept: list[Path],
    unaligned: list[Path],
    frozen: list[Path],
    permissions: Path,
    corrections: Path | None = None,
) -> None:
    """`aligned`, `kept` and `unaligned` are the files of each redistributable source that has pairs."""
    sought = {pair.id: pair for table in frozen for pair in read_pairs(table)}
    sought |= {id: pair for table in kept for id, pair in _reviewed(table)}
    places: dict[str, dict[str, str]] = defaultdict(dict)  # By id and source, the document.
    for links, mono in zip(aligned, unaligned, strict=True):
        for id, document in _held(sought, links, mono):
            places[id].setdefault(links.parent.name, document)

    if corrections and suggestions.any_approved(corrections):  # Their readers were asked for no licence.
        sources = sources | {suggestions.SOURCE: Terms(type="readers' suggestions")}
    checked = Permissions(sources=sources, test_sets=test_sets)
    withheld = [name for name, terms in (*sources.items(), *test_sets.items()) if not terms.redistributable]
    for id, pair in sought.items():
        named, holders = pair.extra["source"], places[id]
        source = named if named in holders else next(iter(holders), None)
        checked.traced[id] = Origin(source, holders[source]) if source else None
        if not source and named not in withheld:
            withheld.append(f"earlier text of {named}")
    checked.withheld = list(dict.fromkeys(withheld))
    write_json(permissions, checked.model_dump())


def _reviewed(kept: Path) -> Iterator[tuple[str, Pair]]:
    """Each reviewed pair's id, and the pair as its source had it, before any fix."""
    earlier = list(map(earlier_column, table_languages(kept)))
    for pair in read_pairs(kept) if REVIEW in extra_columns(kept) else ():
        if pair.extra[REVIEW]:
            text, partner_text = (
                pair.extra[was] or now for was, now in zip(earlier, pair.texts, strict=True)
            )
            yield pair.id, Pair(text, partner_text, extra={"source": kept.parent.name})


def _held(sought: Mapping[str, Pair], links: Path, mono: Path) -> Iterator[tuple[str, str]]:
    """The ids of the pairs that this source holds, each with its document."""
    source, wanted = links.parent.name, {pair.id for pair in sought.values()}
    linked: dict[str, str] = {}
    for link in progress(read_pairs(links), f"Searching {source}", unit=" pairs"):
        if link.id in wanted:
            linked.setdefault(link.id, link.document)
    yield from ((id, linked[pair.id]) for id, pair in sought.items() if pair.id in linked)

    # A new alignment may have joined a pair's sentences to other neighbours, or to none.
    unlinked = {
        id: keys
        for id, pair in sought.items()
        if pair.id not in linked and pair.extra["source"] == source
        if min(map(len, keys := list(map(folded, pair.texts)))) >= DISTINCTIVE
    }
    if unlinked:
        automaton = AhoCorasick([key for keys in unlinked.values() for key in keys])
        found: dict[str, str] = {}
        for document, text in _running_text(links, mono):
            found |= dict.fromkeys(automaton.find_matches_as_strings(text, overlapping=True), document)
        yield from (
            (id, found[ours]) for id, (ours, theirs) in unlinked.items() if {ours, theirs} <= found.keys()
        )


def _running_text(links: Path, mono: Path) -> Iterator[tuple[str, str]]:
    """Folded, and by document."""
    for document, pairs in groupby(read_pairs(links), lambda pair: pair.document):
        for side in zip(*(pair.texts for pair in pairs), strict=True):
            yield document, "".join(map(folded, side))
    for text in read_mono(mono):
        yield text.title, folded(text.text)
