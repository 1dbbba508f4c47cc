"""XLIFF 1.2 and 2, as translation tools and Xcode write them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from parlata.sources.entries import Entry, Request
from parlata.sources.formats.kinds import NotForThisSource
from parlata.sources.formats.messages import as_shown, segment_text
from parlata.sources.formats.xml import stream_xml
from parlata.sources.language_tags import other_languages, source_side
from parlata.text.tidy import tidy

_UNFINISHED = {"new", "needs-translation", "needs-adaptation", "needs-l10n"}
_SUGGESTED = {"fuzzy-match", "leveraged-mt", "mt-suggestion", "tm-suggestion"}


def read_pairs(path: Path, request: Request) -> Iterator[Entry]:
    tags: set[str] = set()
    name, found = tidy(path.name), False

    @cache
    def side_of_source(source: str, target: str) -> int | None:
        tags.update((source or "source", target or "target"))
        try:
            return source_side(path, source, target, request)
        except NotForThisSource:  # Each `file` element has languages of its own.
            return None

    for unit in stream_xml(path, ("trans-unit", "segment")):
        side = side_of_source(*_languages(unit))
        if fault := "not_in_both_languages" if side is None else _fault(unit):
            request.notes.count("rows", fault)
            continue
        found = True
        for source, target in _segments(unit):
            texts = as_shown(segment_text(source), segment_text(target), request.notes)
            yield Entry([[text] for text in (texts[::-1] if side else texts)], f"{name}:{unit.sourceline}")
    if not found:
        raise other_languages(path, tags, request)


def _inherited(element: Any, *attributes: str) -> str:
    holders = (element, *element.iterancestors())
    return next((holder.get(name) for holder in holders for name in attributes if holder.get(name)), "")


def _languages(unit: Any) -> tuple[str, str]:
    return _inherited(unit, "source-language", "srcLang"), _inherited(unit, "target-language", "trgLang")


def _fault(unit: Any) -> str:
    source, target = unit.find("{*}source"), unit.find("{*}target")
    if source is None or target is None or not segment_text(target).strip():
        return "untranslated"
    if _inherited(unit, "translate") == "no" or target.get("state") in _UNFINISHED:
        return "untranslated"
    is_signed = target.get("state") in ("translated", "signed-off", "final") or unit.get("approved") == "yes"
    is_draft = target.get("state", "").startswith("needs-") or target.get("state-qualifier") in _SUGGESTED
    return "fuzzy" if is_draft and not is_signed else ""


def _segments(unit: Any) -> list[tuple[Any, Any]]:
    """Translation tools mark the sentences inside a unit."""
    sources, targets = (
        {mark.get("mid"): mark for mark in unit.iterfind(f"{{*}}{side}//{{*}}mrk[@mtype='seg']")}
        for side in ("seg-source", "target")
    )
    if sources and sources.keys() == targets.keys():
        return [(sources[key], targets[key]) for key in sources]
    return [(unit.find("{*}source"), unit.find("{*}target"))]
