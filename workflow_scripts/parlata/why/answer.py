"""Word the answer: the best match in full, the others in a line each, and last what to do."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import regex

from parlata.io.tables import file_of
from parlata.people.review.verdicts import ACCEPTED, FIXED, NAMED_IN, REVIEW
from parlata.planning.corpora import Corpora
from parlata.text.keys import folded, folded_words
from parlata.why.advice import Project, advice
from parlata.why.fates import End, fate_of
from parlata.why.found import MOST, Found, find
from parlata.why.search import CLOSE, EXACT, Search

_ALL_BUT_A_TYPO = 95
_MOST_COPIES, _MOST_OTHERS, _MOST_SENTENCES = 3, 4, 3
_FULL, _BRIEF = 600, 50  # Characters of a text.
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}+")
_DISTINCTIVE = 12  # Letters.


def answer(fragment: str, languages: list[Corpora], project: Project) -> tuple[bool, list[str]]:
    """Whether the fragment was found, and the lines to print."""
    search, found = find(fragment, languages)
    # What is copied from a page may run on from one pair into the next.
    parts = [part for part in _SENTENCE_END.split(fragment) if len(folded(part)) >= _DISTINCTIVE]
    for part in parts[:_MOST_SENTENCES] if len(parts) > 1 and search.best < _ALL_BUT_A_TYPO else ():
        own, matches = find(part, languages)
        if own.best > max(search.best, CLOSE):
            remark = f"No one text holds all of that, so this is about: {' '.join(part.split())}"
            return True, [remark, "", *_told(part, own, matches, project)]
    if search.best >= CLOSE:
        opening = [] if search.best == EXACT else ["No text has just those letters. This is the nearest.", ""]
        return True, [*opening, *_told(fragment, search, found, project)]
    return False, list(_not_found(search, found, languages))


def _told(fragment: str, search: Search, found: list[Found], project: Project) -> Iterator[str]:
    words = f" {' '.join(folded_words(fragment))} "

    def rank(one: Found) -> tuple[bool, int]:
        """Whole words before parts of words, and then the text that has least else."""
        return words not in f" {' '.join(folded_words(one.matched))} ", len(folded(one.matched))

    groups = defaultdict(list)
    for one in sorted(found, key=rank):
        groups[one.corpora.lang, frozenset(map(folded, one.earlier.values()))].append(one)
    copies, *others = groups.values()
    # A running head has hundreds of copies, which all have one story.
    stories: dict[object, Found] = {}
    for one in copies:
        stories.setdefault((one.source, one.stage, one.row.get("id"), one.row.get("reason")), one)
    shown = list(stories.values())[:_MOST_COPIES]
    fates = sorted(((fate_of(one), one) for one in shown), key=lambda both: [*End].index(both[0].end))
    (end, _), first = fates[0]

    for code, text in first.texts.items():
        yield f"{code}  {_clipped(text, search, _FULL)}".lstrip()
        if first.earlier[code] != text:
            yield f"{'was':>{len(code)}}  {_clipped(first.earlier[code], search, _FULL)}"
    for fate, one in fates:
        yield from ("", f"From {_origin(one)}.")
        if verb := {ACCEPTED: "kept", FIXED: "fixed"}.get(one.row.get(REVIEW, "")):
            yield f"It was {verb} by {one.row.get(NAMED_IN) or 'a reviewer'}."
        yield fate.told
    if more := len(copies) - len(fates):
        yield from ("", f"It stands in {_at_least(found)}{more:,} more place{'s' * (more > 1)}.")
    if others:
        count = f"{_at_least(found)}{len(others):,} other text{'s match' if others[1:] else ' matches'}"
        yield from ("", f"{count.capitalize()}. To ask about one, give more of its words.")
        for one, *_ in others[:_MOST_OTHERS]:
            about = f"{_origin(one, is_brief=True)}: {fate_of(one).end}"
            yield f"  {_clipped(one.matched, search, _BRIEF)}  ({about})"
    yield ""
    yield from advice(first, end, project)


def _not_found(search: Search, nearest: list[Found], languages: list[Corpora]) -> Iterator[str]:
    yield f"That text is not in the results{'' if nearest else ', nor anything near it'}."
    for one in nearest[:1]:
        yield f"The nearest is in {_origin(one, is_brief=True)}:"
        yield f"  {_clipped(one.matched, search, _FULL)}"
    unread = [
        f"{name} ({corpora.lang})"
        for corpora in languages
        for name in corpora.entry.sources
        if name not in corpora.sources or not Path(corpora.folder, "sources", name, "aligned.tsv").exists()
    ]
    if unread:
        yield f"These sources have not been read to the end: {', '.join(unread)}."
    yield "What a reader leaves out, such as headings and notes, can be found only for PDFs and scans."


def _at_least(found: list[Found]) -> str:
    return "at least " * (len(found) == MOST)


def _origin(found: Found, is_brief: bool = False) -> str:
    source = found.corpora.sources.get(found.source)
    kind = source.type if source else ""
    document = found.document
    if kind == "wikipedia":
        document = f"the article {document}"
    elif kind in ("journal", "documents"):
        document = file_of(document)
    score = f"score {float(found.row['score']):.2f}" if found.row.get("score") and not is_brief else ""
    origin = f"{found.corpora.lang}/{found.source}"
    return ", ".join(filter(None, (origin, document, found.location, score)))


def _clipped(text: str, search: Search, width: int) -> str:
    """The part around the fragment."""
    if len(text) <= width:
        return text
    start = max(0, min(search.start_in(text) - width // 4, len(text) - width))
    return "…" * (start > 0) + text[start : start + width] + "…" * (start + width < len(text))
