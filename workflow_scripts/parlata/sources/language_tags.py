"""Match the language tags in files and their names, such as `br`, `pt-BR` or `scn_Latn`, to the config's."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from iso639 import Lang, is_language

from parlata.sources.entries import Request
from parlata.sources.formats.kinds import NotForThisSource
from parlata.text.keys import folded
from parlata.text.languages import language
from parlata.text.packs import pack_files

_UNNAMED = ("und", "mis")  # ISO 639's codes for a language that is unknown, or has no code.


@cache
def _names(code: str) -> set[str]:
    pack = language(code)
    names = {code, pack.short_code, *pack.names}
    if is_language(code, "pt3"):
        names.add(Lang(pt3=code).pt2b)
    return {folded(name) for name in names if name}


def side_of(tag: str, request: Request) -> int | None:
    """Which of the two languages the tag stands for. One that `columns` names goes by that name alone."""
    given = [request.layout.given(code) for code in request.languages]
    for side, names in enumerate(given):
        if folded(tag) in {folded(str(name)) for name in names}:
            return side
    unnamed = [code for code, names in zip(request.languages, given, strict=True) if not names]
    return request.languages.index(code) if (code := _language_of(tag, unnamed)) else None


def _language_of(tag: str, codes: Sequence[str]) -> str | None:
    """The one of these languages that the tag stands for."""
    first, *further = re.split(r"[-_@]", tag)
    # A variety follows its language, as in `it-x-calabrese`; a region, as in `en-IT`, is no language.
    parts = (tag, *(part for part in further if len(part) > 2), first)
    return next((code for part in parts for code in codes if folded(part) in _names(code)), None)


@cache
def names_another(tag: str, code: str) -> bool:
    """Whether the tag stands for a language, and neither for this one nor for its macrolanguage."""
    name = re.split(r"[-_@]", tag)[0].lower()
    is_known = is_language(name) or is_language(name.title()) or pack_files(name, "pack.yaml")
    macro = is_language(code, "pt3") and Lang(pt3=code).macro()
    own = [code, macro.pt3] if macro else [code]
    return bool(name and is_known) and name not in _UNNAMED and not _language_of(tag, own)


def other_languages(where: object, tags: Iterable[str], request: Request) -> NotForThisSource:
    """The error for a file whose tags do not cover both languages."""
    tags = sorted(set(tags))
    found = {side_of(tag, request) for tag in tags}
    missing = [code for side, code in enumerate(request.languages) if side not in found]
    if not tags or not missing:
        return NotForThisSource(f"{where} holds no pair of {' and '.join(request.languages)}.")
    spare = next((tag for tag in tags if side_of(tag, request) is None), "TAG")
    return NotForThisSource(
        f"{where} has no {language(missing[0]).names[0]}: its languages are {', '.join(tags[:20])}. "
        f"If one of them stands for it, say so, as in 'columns: {{{missing[0]}: {spare}}}'."
    )


def source_side(where: object, source: str, target: str, request: Request) -> int:
    """Which language a translation file was translated from. Its target is often left unnamed."""
    sides = [
        next((side for tag in tags if (side := side_of(tag, request)) is not None), None)
        for tags in (("source", source), ("target", target))
    ]
    if sides[0] is None or sides[0] == sides[1] or (sides[1] is None and target):
        raise other_languages(where, [source or "source", target or "target"], request)
    return sides[0]
