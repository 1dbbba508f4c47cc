"""TMX translation memories, of any size and with any number of languages."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from parlata.sources.entries import Entry, Request
from parlata.sources.formats.limits import stream_xml
from parlata.sources.formats.messages import as_shown, segment_text
from parlata.sources.language_tags import other_languages, side_of
from parlata.text.tidy import tidy

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_pairs(path: Path, request: Request) -> Iterator[Entry]:
    sides: dict[str, int | None] = {}
    name, found = tidy(path.name), False
    for number, unit in enumerate(stream_xml(path, ("tu",)), start=1):
        texts: tuple[list[str], list[str]] = ([], [])
        for variant in unit.iterchildren("{*}tuv"):
            tag = variant.get(_LANG) or variant.get("lang", "")  # The second is TMX 1.1's.
            if tag not in sides:
                sides[tag] = side_of(tag, request)
            if (side := sides[tag]) is not None:
                texts[side].extend(map(segment_text, variant.iterchildren("{*}seg")))
        if not all(texts):
            request.notes.count("rows", "not_in_both_languages")
            continue
        found = True
        shown = [as_shown(*pair, request.notes) for pair in product(*texts)]
        yield Entry([list(dict.fromkeys(side)) for side in zip(*shown, strict=True)], f"{name}:{number}")
    if not found:
        raise other_languages(path, sides, request)
