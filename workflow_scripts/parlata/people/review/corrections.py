"""Apply reviewers' verdicts to a source's links, also after it has been aligned anew."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from parlata.io.notes import Notes
from parlata.io.tables import Languages, Objection, Pair, read_pairs
from parlata.people.review import suggestions
from parlata.people.review.verdicts import ACCEPTED, FIXED, REJECTED, REVIEW, Verdict, earlier_column
from parlata.text import unmatched
from parlata.text.keys import folded

_DISTINCTIVE = 15  # Letters. Shorter texts repeat by chance.


def _key(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(folded, texts))


def _file(document: str) -> str:
    """The document without its part, whose number can change."""
    return document.rpartition("#")[0] or document


class Corrections:
    """A verdict holds for its pair in every source, and for what the corpus takes as its duplicates."""

    def __init__(self, verdicts: list[Verdict], source: str, languages: Languages, noted: Notes) -> None:
        self._source, self._languages, self._noted = source, languages, noted
        # A reader's poor copy of a good pair must not take that pair down with it.
        verdicts = [verdict for verdict in verdicts if verdict.source != suggestions.SOURCE]
        self._by_id = {verdict.id: verdict for verdict in verdicts}
        # An accepted pair vouches for no other spelling of it, which may be full of debris.
        self._by_key = {_key(v.judged): v for v in verdicts if v.verdict != ACCEPTED}
        self.columns = [REVIEW, *map(earlier_column, languages)] if verdicts else []

    def applied(self, aligned: Path, realigns: bool) -> Iterator[tuple[Pair, Objection | None]]:
        """Each link as the reviewers want it, then the pairs that they vouched for and no link has now."""
        lost = self._lost(aligned, realigns)
        for pair in read_pairs(aligned):
            verdict = self._by_id and (self._by_id.get(pair.id) or self._by_key.get(_key(pair.texts)))
            if verdict:
                self._noted.count("corrections", verdict.verdict)
                if verdict.verdict == REJECTED:
                    yield pair, ("reviewer", ": ".join(filter(None, (verdict.sheet, verdict.comment))))
                else:
                    yield self._corrected(pair, verdict), None
            elif rival := next((r for r in lost.get(_file(pair.document), ()) if _overlap(pair, r[0])), None):
                rival[0].document = pair.document
                yield pair, ("overlaps_reviewed", rival[1].sheet)
            else:
                yield pair, None
        for restored in lost.values():
            for pair, verdict in restored:
                self._noted.count("corrections", "restored")
                yield self._corrected(pair, verdict), None

    def _corrected(self, pair: Pair, verdict: Verdict) -> Pair:
        pair.extra[REVIEW] = verdict.verdict
        if verdict.verdict == FIXED:
            pair.extra.update(zip(map(earlier_column, self._languages), pair.texts, strict=True))
            pair.text, pair.partner_text = verdict.wanted
            for column in unmatched.COLUMNS:  # They point into the old texts.
                pair.extra.pop(column, None)
        return pair

    def _lost(self, aligned: Path, realigns: bool) -> dict[str, list[tuple[Pair, Verdict]]]:
        """By file, the pairs to put back. A table's row or a file that the user took out stays out."""
        own = [verdict for verdict in self._by_id.values() if verdict.source == self._source]
        missing, files = {_key(verdict.judged): verdict for verdict in own}, set()
        for pair in read_pairs(aligned) if own else ():
            missing.pop(_key(pair.texts), None)
            files.add(_file(pair.document))
        lost, gone = defaultdict(list), []
        for verdict in missing.values():
            if verdict.verdict != REJECTED and realigns and _file(verdict.document) in files:
                pair = Pair(*verdict.judged, verdict.document, verdict.location)
                lost[_file(verdict.document)].append((pair, verdict))
            else:
                self._noted.count("corrections", "no longer in the source")
                gone += [verdict.sheet] if verdict.verdict != REJECTED else []
        disputed = [f"{v.sheet} overrules {v.overrules}" for v in own if v.overrules]
        for cases, what in ((gone, "are no longer in the source"), (disputed, "have conflicting verdicts")):
            if cases:
                self._noted.warnings.append(f"{len(cases)} reviewed pairs {what}. The first: {cases[0]}.")
        return lost


def _overlap(link: Pair, reviewed: Pair) -> bool:
    """Whether the two use the same sentence, on either side."""
    sides = (sorted(both, key=len) for both in zip(_key(link.texts), _key(reviewed.texts), strict=True))
    return any(len(shorter) >= _DISTINCTIVE and shorter in longer for shorter, longer in sides)
