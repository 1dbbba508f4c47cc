"""Export a source's pairs, or readers' suggestions, for a speaker to review."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import attrgetter
from pathlib import Path

from parlata.config.people import Review
from parlata.corpus.filters import length_ratio
from parlata.corpus.mined import number_conflict
from parlata.io.files import short_digest
from parlata.io.notes import Notes
from parlata.io.tables import Languages, Pair, file_of, read_pairs, table_languages, write_table
from parlata.people.review import suggestions
from parlata.people.review.returned import ACCEPT, COMMENT, DRAWN, FIX, FORMAT, KIND, REJECT, SENT
from parlata.people.review.sample import KEPT, UNSAMPLED, mixed
from parlata.people.review.verdicts import REVIEW, read_verdicts
from parlata.people.sheets import ID
from parlata.people.sheets.outgoing import LONGEST_TEXT, Column, Content, Marked, numbered, write_sheet
from parlata.runtime.progress import progress, tell
from parlata.sources.bitext import read_bitexts
from parlata.text import unmatched
from parlata.text.languages import language

_CONTEXT = 150  # Characters on each side.
_GUIDE = """
How to review
Each row has two texts that should translate each other. Work from the top, and stop when you like.
If the pair is right, type x under "accept". If the two do not belong together, type x under "reject".
To fix a text, type all of it as it should be under "fix". You can also correct it where it stands.
Words in bold red are those for which the program found nothing on the other side. It can be wrong.
The grey columns on the right show what comes before and after. [...] stands for the row's own text.
You may sort, filter and delete whole rows, and leave rows empty. Leave the "id" column as it is.
If an apostrophe at the start of a cell vanishes as you type, type it twice.
Save the file as XLSX and send it back.
"""

# For each pair's id, the text before and after it in each language.
_Contexts = dict[str, list[list[str]]]


def export_review(
    name: str,
    pairs: Path,
    rejected: Path,
    aligned: Path,
    shard_sentences: list[Path],
    settings: Review,
    low_is_good: bool,
    outgoing: Path,
    listing: Path,
    notes: Path,
) -> None:
    """Random samples of the kept and the rejected pairs, mixed, then the least certain of the kept.

    Pairs that have a verdict are left out, so each export goes on where the returned sheets end.
    """
    languages, noted, too_long = table_languages(pairs), Notes(), set()

    def unreviewed(table: Path) -> Iterator[Pair]:
        for pair in progress(read_pairs(table), f"Choosing from {name}", unit=" pairs"):
            if not pair.extra.get(REVIEW) and pair.extra.get("reason") not in UNSAMPLED:
                if max(map(len, pair.texts)) <= LONGEST_TEXT:
                    yield pair
                else:
                    too_long.add(pair.id)

    def certainty(pair: Pair) -> tuple[float, float]:
        """Where scores are equal or absent, lengths and numbers that disagree raise doubt."""
        return (pair.score or 0) * (-1 if low_is_good else 1), -length_ratio(pair) - number_conflict(pair)

    samples = (
        heapq.nsmallest(int(share * settings.pairs), unreviewed(table), key=attrgetter("id"))
        for table, share in ((pairs, settings.kept_share), (rejected, settings.rejected_share))
    )
    sampled = {pair.id: pair for pair in mixed(*samples)}
    for pair in sampled.values():
        pair.extra[DRAWN], pair.score = pair.extra.get("reason", KEPT), None  # A score would tell which.
    doubtful = heapq.nsmallest(settings.pairs, unreviewed(pairs), key=certainty)
    chosen = [*sampled.values(), *(pair for pair in doubtful if pair.id not in sampled)][: settings.pairs]
    noted.count("pairs", "sent", len(chosen))
    noted.count("pairs", "too long for a cell", len(too_long))
    sheets = []
    if chosen:
        contexts = _neighbours(chosen, aligned)
        _add_running_text(contexts, chosen, shard_sentences)
        rows = [_row(name, pair, contexts[pair.id]) for pair in chosen]
        sheets.append(_send(outgoing, name, languages, chosen, rows))
    write_table(listing, ["sheet", "rows"], sheets)
    noted.write(notes)


def export_suggestions(
    folder: Path,
    files: list[str],
    corpora: list[Languages],
    size: int,
    outgoing: Path,
    listing: Path,
    notes: Path,
    reviews: Path | None = None,
) -> None:
    """A sheet for each corpus, with the oldest of readers' suggestions that have no verdict."""
    noted, sheets = Notes(), []
    waiting = sorted((suggestions.read_suggestion(folder / name) for name in files), key=lambda one: one.day)
    for languages in corpora:
        judged = {verdict.id for verdict in read_verdicts(reviews, languages)}
        own = [one for one in waiting if {one.source, one.target} == set(languages)]
        waiting = [one for one in waiting if {one.source, one.target} != set(languages)]
        pairs = {pair.id: pair for one in own for pair in one.pairs(languages)}
        for id in pairs:
            noted.count("pairs", "reviewed" if id in judged else "unreviewed")
        if chosen := [pair for id, pair in pairs.items() if id not in judged][:size]:
            rows = [_row(suggestions.SOURCE, pair, [["", ""]] * 2) for pair in chosen]
            sheets.append(_send(outgoing, f"suggestions.{'-'.join(languages)}", languages, chosen, rows))
    if waiting:
        noted.warnings.append(
            f"{len(waiting)} suggestions are on no sheet: no source has their two languages."
        )
        tell(noted.warnings[-1])
    write_table(listing, ["sheet", "rows"], sheets)
    noted.write(notes)


def _send(
    outgoing: Path, label: str, languages: Languages, pairs: list[Pair], rows: list[list[Content]]
) -> list[str]:
    """Write a sheet, and give its row of the listing."""
    digest = short_digest(*(pair.id for pair in pairs))[:8]
    path = outgoing / f"{numbered(outgoing, label, digest)}.xlsx"
    write_sheet(path, _columns(languages), rows, _GUIDE)
    outgoing.with_name("returned").mkdir(exist_ok=True)
    return [str(path), str(len(rows))]


def _columns(languages: Languages) -> list[Column]:
    names = [f"{language(code).names[0]} ({code})" for code in languages]
    hidden = ["source", DRAWN, *(f"{SENT} {name}" for name in names)]
    return [
        Column(ID, 20, "aside"),
        # Between the others, so that any sort of the visible columns takes them along.
        *(Column(heading, 10, "hidden") for heading in hidden),
        *(Column(name, 42) for name in names),
        *(Column(heading, 9, "answer", ("x",)) for heading in (ACCEPT, REJECT)),
        *(Column(f"{FIX} {name}", 32, "answer") for name in names),
        Column(COMMENT, 18, "answer"),
        *(Column(f"context in {name}", 70, "aside") for name in names),
        *(Column(heading, 16, "aside") for heading in ("document", "location", "score")),
    ]


def _row(source: str, pair: Pair, context: list[list[str]]) -> list[Content]:
    around = (_around(*sides) for sides in context)
    score = "" if pair.score is None else f"{pair.score:.4f}"
    marks = (pair.extra.get(column, "") for column in unmatched.COLUMNS)
    shown = map(Marked, map(unmatched.pieces, pair.texts, marks))
    texts: list[Content] = [
        f"{KIND}{FORMAT}-{pair.id}",
        source,
        pair.extra.get(DRAWN, ""),
        *pair.texts,
        *shown,
    ]
    return [*texts, *[""] * 5, *around, pair.document, pair.location, score]


def _around(before: str, after: str) -> str:
    return f"{_whole_words(before[::-1])[::-1]} [...] {_whole_words(after)}".strip() if before + after else ""


def _whole_words(text: str) -> str:
    return text if len(text) <= _CONTEXT else text[:_CONTEXT].rsplit(" ", 1)[0]


def _neighbours(chosen: Sequence[Pair], aligned: Path) -> _Contexts:
    """The links before and after each pair in its document."""
    contexts = {pair.id: [["", ""], ["", ""]] for pair in chosen}
    places = {(pair.texts, pair.document, pair.location): contexts[pair.id] for pair in chosen}
    for first, second in pairwise(read_pairs(aligned)):
        if first.document == second.document:
            for pair, neighbour, end in ((second, first, 0), (first, second, 1)):
                for side, around in enumerate(places.get((pair.texts, pair.document, pair.location), ())):
                    around[end] = neighbour.texts[side]
    return contexts


def _add_running_text(contexts: _Contexts, chosen: Sequence[Pair], shard_sentences: list[Path]) -> None:
    """What a doubtful link lacks is often a sentence that no link took, which only the document has."""
    for bitext in chain.from_iterable(map(read_bitexts, shard_sentences)):
        wholes = [" ".join(sentence.text for sentence in side) for side in bitext.sides]
        for pair in (pair for pair in chosen if file_of(pair.document) == bitext.name):
            for around, text, whole in zip(contexts[pair.id], pair.texts, wholes, strict=True):
                if whole.count(text) == 1:
                    before, after = whole.split(text)
                    around[:] = before[-2 * _CONTEXT :].strip(), after[: 2 * _CONTEXT].strip()
