"""gettext's PO files."""

import gettext
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from translate.storage.pypo import pofile

from parlata.errors import ParlataError
from parlata.sources.entries import Entry, Request
from parlata.sources.formats.limits import read_bytes
from parlata.sources.formats.messages import as_shown
from parlata.sources.language_tags import source_side
from parlata.text.tidy import tidy

# Messages in which translators put their own names.
CREDITS = {"translator-credits", "translator_credits", "Your names", "Your emails"}
_CHARSET = re.compile(rb"(?<=Content-Type: text/plain; charset=)(?!CHARSET)[\w-]+")
_SEVERAL = 7  # A count that takes a language's ordinary plural, and not its dual or its zero form.


def read_catalogue(path: Path) -> pofile:
    # The parser takes the first line's ending for all, and drops what follows another.
    content = b"\n".join([*read_bytes(path).splitlines(), b""])
    # It also reads every file as UTF-8, whatever the header says.
    charset = declared[0].decode() if (declared := _CHARSET.search(content)) else "UTF-8"
    try:
        catalogue = pofile.parsestring(_CHARSET.sub(b"UTF-8", content, 1).decode(charset).encode())
        plural_rule(catalogue)
    except UnicodeDecodeError as error:
        raise ParlataError(f"{path} is not {charset} text. Correct the charset in its header.") from error
    except (ValueError, LookupError) as error:
        raise ParlataError(f"{path} is not a sound PO file: {error}") from error
    if not (written := len(re.findall(rb"(?m)^\s*msgid[ \t\"]", content))):
        raise ParlataError(f"{path} holds no messages.")
    if (parsed := sum(not unit.isobsolete() for unit in catalogue.units)) < written:
        raise ParlataError(f"{path} is not a sound PO file: it breaks off after message {parsed}.")
    return catalogue


def plural_rule(catalogue: pofile) -> Callable[[int], int]:
    """From a count to the number of its form."""
    return gettext.c2py((catalogue.getheaderplural()[1] or "n != 1").strip("; "))


def plural_forms(message: Any) -> list[str]:
    """A message with no plural has one."""
    return list(map(str, getattr(message, "strings", [message or ""])))


def read_pairs(path: Path, request: Request) -> Iterator[Entry]:
    catalogue = read_catalogue(path)
    header, form_for = catalogue.parseheader(), plural_rule(catalogue)
    # gettext's messages are in English unless the file says otherwise.
    side = source_side(path, header.get("X-Source-Language", "en"), header.get("Language", ""), request)
    for number, unit in enumerate((unit for unit in catalogue.units if not unit.isheader()), start=1):
        sources, targets = plural_forms(unit.source), plural_forms(unit.target)
        forms = {form_for(1): sources[0], form_for(_SEVERAL): sources[-1]} if sources[1:] else {0: sources[0]}
        for form, source in forms.items():
            target = targets[form] if form < len(targets) else ""
            faults = {
                "obsolete": unit.isobsolete(),
                "untranslated": not target.strip(),
                "fuzzy": unit.isfuzzy(),
                "credits": source in CREDITS,
            }
            if fault := next(filter(faults.get, faults), None):
                request.notes.count("rows", fault)
                continue
            texts = as_shown(source, target, request.notes)
            yield Entry([[text] for text in (texts[::-1] if side else texts)], f"{tidy(path.name)}:{number}")
