"""Subtitles. A sentence that runs over several cues is translated whole, and shared out among them."""

import re
from collections.abc import Iterator
from pathlib import Path

from parlata.documents.passages import Kind, Piece, Translator, joined
from parlata.documents.text_files import rewritten
from parlata.errors import ParlataError
from parlata.sources.formats.subtitles import MOST_CUES
from parlata.text.sentences import ends_sentence

_TIMES = r".{0,20}\d:\d\d\S{0,20} *-+>"
# What is said in a cue. pysubs2 would write the file back without WebVTT's positions, styles and comments.
_CUE = re.compile(
    rf"^{_TIMES}.*\n(?P<timed>(?:(?!(?:\d+ *\n)?{_TIMES}|[^\S\n]*\n).+\n)*)"
    r"|^Dialogue:(?:[^,\n]*,){9}(?P<styled>.*)",
    re.MULTILINE,
)
_SIGNS = re.compile(
    r"(?P<BREAK>\{[^{}]{0,500}\\p[1-9].*|[\[\]♪♫]|(?:^|(?<=\\N)|(?<=[.!?…] )|(?<=[>}]))[-–—‐](?!-))"
    r"|(?P<SPACE>\\[Nnh]|&nbsp;)|(?P<MARKUP></?\w[^<>\n]*>|\{[^{}\n]*\})",
    re.MULTILINE,
)


def translated(path: Path, translator: Translator) -> bytes:
    def change(text: str) -> str:
        if not _CUE.search(text):
            raise ParlataError(f"{path} holds no subtitles with times that can be read.")
        for number, line in enumerate(text.split("\n"), start=1):
            # Such a cue would stay untranslated.
            if "-->" in line and line[:1].isdigit() and not re.match(_TIMES, line):
                raise ParlataError(f"{path}, line {number}: the cue's times cannot be read.")
        return joined(translator.pieces([_pieces(text)])[0])

    return rewritten(path, change)


def _pieces(text: str) -> Iterator[Piece]:
    done, before, cues = 0, "", 0
    for cue in _CUE.finditer(text):
        start, end = cue.span(cue.lastgroup or 0)
        spoken = _SIGNS.sub("", text[start:end]).strip()
        goes_on = before and spoken and not ends_sentence(before) and not spoken[0].isupper()
        cues = cues + 1 if goes_on and cues < MOST_CUES else 1
        yield Piece(text[done:start], Kind.SPACE if cues > 1 else Kind.BREAK)
        yield from _speech(text[start:end])
        done, before = end, spoken
    yield Piece(text[done:], Kind.BREAK)


def _speech(text: str) -> Iterator[Piece]:
    done = 0
    for sign in _SIGNS.finditer(text):
        yield from (Piece(text[done : sign.start()]), Piece(sign[0], Kind[str(sign.lastgroup)]))
        done = sign.end()
    yield Piece(text[done:])
