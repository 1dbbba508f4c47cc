"""TMX translation memories, of any size and with any number of languages."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from parlata.sources.entries import Entry, Request
from parlata.sources.formats.messages import as_shown, segment_text
from parlata.sources.formats.xml import stream_xml
from parlata.sources.language_tags import other_languages, side_of
from parlata.text.tidy import tidy

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_pairs(path: Path, request: Request) -> Iterator[Entry]:
    sides: dict[str, int | None] = {}
    name, found = tidy(path.name), False
    for number, unit in enumerate(stream_xml(path, ("tu",)), start=1):
        texts: tuple[list[str], list[str]] = ([], [])
        for variant in unit:
            tag = variant.get(_LANG) or variant.get("lang")  # The second is TMX 1.1's.
            # Notes have languages too, but no parts.
            if tag and len(variant):
                if tag not in sides:
                    sides[tag] = side_of(tag, request)
                if (side := sides[tag]) is not None:
                    segment = variant[0] if len(variant) == 1 else next(variant.iter("{*}seg"), variant)
                    texts[side].append(segment_text(segment) if len(segment) else segment.text or "")
        if not (texts[0] and texts[1]):
            request.notes.count("rows", "not_in_both_languages")
            continue
        found = True
        for pair in product(*texts):  # A unit may have a language twice, for two regions.
            ours, theirs = as_shown(*pair, request.notes)
            yield Entry([[ours], [theirs]], f"{name}:{number}")
    if not found:
        raise other_languages(path, sides, request)
