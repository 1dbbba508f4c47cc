"""Apply people's verdicts to a source's links, also after it has been aligned anew."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from parlata.io.tables import Pair, file_of, read_mono, read_pairs, table_languages
from parlata.people.review.matching import Ruling, Sought, Verdicts, key_of
from parlata.people.review.verdicts import REJECTED, TABLE, Verdict
from parlata.text.sentences import split_sentences

_DISTINCTIVE = 15  # Letters. Shorter texts repeat by chance.


def corrected_links(
    source: str, aligned: Path, verdicts: Verdicts, unaligned: Path | None = None
) -> Iterator[tuple[Pair, Ruling]]:
    """Each link as people want it, then the pairs that they vouched for and no link has now.

    Only a source that Parlata aligns has `unaligned` text, and gets pairs back. A table's row or a file
    that the user took out stays out.
    """
    restored, claims = [], defaultdict(list)
    for verdict in _lost(source, aligned, unaligned, verdicts) if unaligned else ():
        pair = Pair(*verdict.judged, verdict.document, verdict.location)
        restored.append((pair, ruling := verdicts.apply(pair)))
        if not ruling.objection:
            claims[file_of(pair.document)].append((pair, verdict))
    for link in read_pairs(aligned):
        rivals = (claim for claim in claims.get(file_of(link.document), ()) if _overlap(link, claim[1]))
        rival, ruling = next(rivals, None), verdicts.apply(link)
        if rival and ruling == Ruling():
            pair, verdict = rival
            pair.document = link.document
            ruling = Ruling(("overlaps_reviewed", verdict.sheet))
        yield link, ruling
    yield from restored


def _overlap(link: Pair, verdict: Verdict) -> bool:
    """Whether the two use the same sentence, on either side."""
    sides = (sorted(both, key=len) for both in zip(key_of(link.texts), key_of(verdict.judged), strict=True))
    return any(len(shorter) >= _DISTINCTIVE and shorter in longer for shorter, longer in sides)


def _lost(source: str, aligned: Path, unaligned: Path, verdicts: Verdicts) -> list[Verdict]:
    """The verdicts for pairs of this source that no link has, each with its document."""
    missing = {
        key_of(verdict.judged): verdict
        for verdict in verdicts.all
        if verdict.verdict != REJECTED and all(verdict.judged)
        if verdict.source == source or (verdict.by == TABLE and not verdict.source)
    }
    files = set()
    for link in read_pairs(aligned) if missing else ():
        missing.pop(key_of(link.texts), None)
        files.add(file_of(link.document))
    files |= {file_of(text.title) for text in (read_mono(unaligned) if missing else ())}
    lost = {key: v for key, v in missing.items() if v.source and file_of(v.document) in files}
    # A row need not give its document, nor the part of it, by which it may be held out.
    if rows := [verdict for verdict in missing.values() if verdict.by == TABLE]:
        lost |= {key_of(verdict.judged): verdict for verdict in _traced(rows, aligned, unaligned)}
    return list(lost.values())


def _traced(verdicts: list[Verdict], aligned: Path, unaligned: Path) -> Iterator[Verdict]:
    """Those whose sentences, on both sides, all stand in one file. So a mistyped row adds no pair."""
    languages = table_languages(aligned)
    sentences = {
        v: dict(zip(languages, map(split_sentences, v.judged, languages), strict=True)) for v in verdicts
    }
    sought = {code: Sought((x for own in sentences.values() for x in own[code]), code) for code in languages}
    documents: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)  # By language, key and file.
    for document, code, text in _texts(aligned, unaligned):
        for key in sought[code].within(text):
            documents[code, key].setdefault(file_of(document), document)
    for verdict, own in sentences.items():
        first, *others = (documents[code, key] for code in languages for key in key_of(own[code]))
        if shared := [file for file in first if all(file in other for other in others)]:
            yield verdict._replace(document=first[shared[0]])


def _texts(aligned: Path, unaligned: Path) -> Iterator[tuple[str, str, str]]:
    """All that the source holds, with its document and language."""
    languages = table_languages(aligned)
    for link in read_pairs(aligned):
        yield from ((link.document, *side) for side in zip(languages, link.texts, strict=True))
    for text in read_mono(unaligned):
        yield from ((text.title, text.language, line) for line in text.text.split("\n"))
