"""Translated subtitles keep their cues and times."""

import pysubs2
import pytest

from support import shared
from translators import careless, translated


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n{0}\n\n2\n00:00:02,000 --> 00:00:03,000\n{1}\n- {2}\n"),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE casa\n\ncasa\n00:01.000 --> 00:02.000 align:start\n<v casa>{0}\n\n"
            "00:02.000 --> 00:03.000\n<i>{1}</i>\n[{2}]\n",
        ),
        (
            "a.ass",
            "[Script Info]\nTitle: casa\n\n[V4+ Styles]\n\n[Events]\n"
            "Dialogue: 0,0:00:01.00,0:00:02.00,casa,,0,0,0,,{{\\an8}}{0}\n"
            "Dialogue: 0,0:00:02.00,0:00:03.00,casa,,0,0,0,,{1}\\N- {2}\n",
        ),
    ],
)
def test_a_sentence_over_two_cues_is_read_whole_and_shared_out(tmp_path, name, template):
    read = []
    result = translated(tmp_path, name, template.format("La casa è", "molto bella.", "Il mare"), read=read)
    assert result.decode() == template.format("La casuzza è", "molto bedda.", "Lu mari")
    assert read == ["La casa è molto bella.", "Il mare"]


def test_a_line_with_only_signs_is_not_left_empty(tmp_path):
    assert (
        translated(tmp_path, "a.md", "La casa\n(?)\nbella\n", lambda text: text.replace("(?) ", "")).count(
            b"\n\n"
        )
        == 0
    )


def test_real_subtitles_keep_their_times_and_no_cue_is_left_empty(tmp_path):
    source = shared("data/formats/pepper6_eng.srt").read_bytes()
    files = (source, translated(tmp_path, "a.srt", source, careless(1)))
    cues = (pysubs2.SSAFile.from_string(content.decode("utf-8-sig")) for content in files)
    before, after = ([(cue.start, cue.end, bool(cue.text)) for cue in own] for own in cues)
    assert before == after
