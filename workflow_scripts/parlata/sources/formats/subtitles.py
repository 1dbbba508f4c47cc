"""SubRip, WebVTT and SubStation subtitles. Cues that share a sentence are joined."""

import re
from collections.abc import Iterator
from pathlib import Path

from pysubs2 import Pysubs2Error, SSAFile

from parlata.errors import ParlataError
from parlata.io.notes import Notes
from parlata.sources.formats.limits import read_whole
from parlata.sources.mending import mended
from parlata.sources.paragraphs import Paragraph
from parlata.text.sentences import ends_sentence

# Sounds and speakers, which only subtitles for the deaf have; musical notes; WebVTT's times inside a cue.
_UNSPOKEN = re.compile(r"\[[^\[\]]*\]|^[-\s]*\([^()]*\)\s*$|[♪♫]|<[\d:.]+>", re.MULTILINE)
_NEW_SPEAKER = re.compile(r"(?:^|\n|(?<=[.!?…]) )\s*[-–—‐](?!-)\s*")
_RUNS_ON = re.compile(r"^(?:\.\.\.|…)\s*")
_TIMING = re.compile(r"\d:\d\d\S* *-+>")
_VTT_CUE = re.compile(r"^.*-->.*(?:\n.*\S.*)*", re.MULTILINE)
_LONGEST_PAUSE = 3  # Seconds inside a sentence.
MOST_CUES = 4  # In a sentence. Automatic captions have no punctuation, and would run on for ever.


def read_text(path: Path, notes: Notes) -> Iterator[Paragraph]:
    held = None
    for speech, is_new_speaker in _speeches(path, notes):
        if held and not is_new_speaker and _continues(held, speech):
            assert held.times and speech.times
            held = held._replace(
                lines=[*held.lines, _RUNS_ON.sub("", speech.text)],
                locations=held.locations + speech.locations,
                times=(held.times[0], speech.times[1]),
            )
            continue
        yield from filter(None, [held])
        held = speech
    yield from filter(None, [held])


def _speeches(path: Path, notes: Notes) -> Iterator[tuple[Paragraph, bool]]:
    """What each speaker says in each cue, and whether a dash marks it."""
    content = read_whole(path)
    if content.lstrip().startswith("WEBVTT"):
        # The library would take comments and the names of cues for text.
        content = "\n\n".join(["WEBVTT", *_VTT_CUE.findall(content)])
    try:
        cues = SSAFile.from_string(content)
    except (Pysubs2Error, ValueError) as error:
        raise ParlataError(f"{path} holds no subtitles with times that can be read.") from error
    for number, cue in sorted(enumerate(cues, start=1), key=lambda numbered: numbered[1].start):
        if cue.is_comment or cue.is_drawing:
            continue
        if _TIMING.search(cue.plaintext):
            raise ParlataError(f"{path}: the times of the cue after number {number} cannot be read.")
        spoken, unspoken = _UNSPOKEN.subn("", cue.plaintext)
        if unspoken:
            notes.count("parts left out", "sounds", unspoken)
        for index, part in enumerate(_NEW_SPEAKER.split(spoken)):
            if any(map(str.isalnum, text := mended(part, notes))):
                yield Paragraph([text], [str(number)], times=(cue.start / 1000, cue.end / 1000)), index > 0


def _continues(before: Paragraph, speech: Paragraph) -> bool:
    assert before.times and speech.times
    if len(before.lines) == MOST_CUES or speech.times[0] - before.times[1] > _LONGEST_PAUSE:
        return False
    is_open = not ends_sentence(before.text) or before.text.endswith(("...", "…"))
    is_sequel = speech.text[0].islower() or bool(_RUNS_ON.match(speech.text))
    return (is_open and is_sequel) or before.text.endswith((",", "，", "、", "،"))
