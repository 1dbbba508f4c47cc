"""gettext's PO files. What the model writes is marked fuzzy, so that no program shows it unchecked."""

import re
from pathlib import Path
from typing import Any

import regex

from parlata.documents.passages import Kind, Piece, Translator, joined
from parlata.errors import ParlataError
from parlata.sources.formats.messages import find_accelerator
from parlata.sources.formats.po import CREDITS, plural_forms, plural_rule, read_catalogue
from parlata.text.languages import language

_UNNAMED = regex.compile(r"%%(*SKIP)(*FAIL)|%[-+#]?\d*(?:\.\d+)?l{0,2}(?:[sdifux](?![a-z])|@)")
_LETTER_IN_TEXT = regex.compile(r"(?:<[^<>]*>|\{[^{}]*\}|[%$&]\S*|\S*[/@_]\S*)(*SKIP)(*FAIL)|\p{L}")


def translated(path: Path, translator: Translator) -> bytes:
    """A catalogue in the source language becomes one in the target; any other has its gaps filled."""
    catalogue = read_catalogue(path)
    units = [unit for unit in catalogue.units if unit.istranslatable() and str(unit.source) not in CREDITS]
    named = catalogue.parseheader().get("Language", "")
    is_source, is_target = (_is(named, code) for code in translator.direction)
    filled = [(unit, forms) for unit in units if any(forms := plural_forms(unit.target))]
    if is_source and filled:
        work = filled
    elif named and not is_target and filled:
        raise ParlataError(
            f"{path} holds translations into '{named}', which is neither {' nor '.join(translator.direction)}"
            ". Translate its template instead."
        )
    else:
        work = [(unit, _to_fill(unit, catalogue)) for unit in units if not any(plural_forms(unit.target))]
    messages = [message for _, forms in work for message in forms]
    outputs = map(_finished, translator.pieces(list(map(_pieces, messages))), messages)
    for unit, forms in work:
        texts = [next(outputs) for _ in forms]
        unit.target = texts if unit.hasplural() else texts[0]
        unit.markfuzzy()
    catalogue.updateheader(
        add=True,
        Language=named if is_target else translator.target_tag,
        Content_Type="text/plain; charset=UTF-8",
    )
    catalogue.encoding = "utf-8"
    return bytes(catalogue)


def _is(tag: str, code: str) -> bool:
    return re.split("[-_@]", tag.lower())[0] in (code, language(code).short_code)


def _to_fill(unit: Any, catalogue: Any) -> list[str]:
    """The source of each of the target language's plural forms."""
    sources = plural_forms(unit.source)
    count, _ = catalogue.getheaderplural()
    if len(sources) == 1 or not (count or "").isdecimal():
        return sources
    singular = plural_rule(catalogue)(1) if int(count) > 1 else None
    return [sources[form != singular] for form in range(min(int(count), 6))]


def _pieces(message: str) -> list[Piece]:
    at = find_accelerator(message)
    plain = message if at is None else message[:at] + message[at + 1 :]
    parts = re.split(r"(\n|\t| {2,})", plain)  # Programs lay out their messages with these.
    return [Piece(part, Kind.BREAK if at % 2 else Kind.TEXT) for at, part in enumerate(parts)]


def _finished(pieces: list[Piece], message: str) -> str:
    """A program fills placeholders that have no name in their order, so that must be the source's."""
    unnamed = iter(_UNNAMED.findall(message))
    return _with_accelerator(_UNNAMED.sub(lambda found: next(unnamed, ""), joined(pieces)), message)


def _with_accelerator(output: str, message: str) -> str:
    """On the same letter if the translation has it, or else on its first."""
    at, letters = find_accelerator(message), list(_LETTER_IN_TEXT.finditer(output))
    if at is None or not letters:
        return output
    marker, key = message[at], message[at + 1]
    place = min(letters, key=lambda letter: letter[0].lower() != key.lower()).start()
    return output[:place] + marker + output[place:]
