"""The command's help, and its share of lines."""

import io
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import ROOT
from parlata.cli import launcher, usage
from parlata.cli.screen import Screen
from parlata.report.closing import Line
from parlata.runtime.progress import tell

LINES = st.lists(st.builds(Line, st.integers(1, 9), st.sampled_from(["one", "two\nlines"])), max_size=80)


def answer(monkeypatch, capsys, *arguments):
    monkeypatch.setattr(sys, "argv", ["parlata", *arguments])
    launcher.main()
    return capsys.readouterr().out


@given(opening=LINES, told=st.integers(0, 80), progress=st.integers(0, 13), closing=LINES)
def test_a_run_has_under_50_lines_and_keeps_the_most_important(opening, told, progress, closing):
    screen, stream = Screen(), io.StringIO()
    with screen.brief(stream):
        screen.open_with(opening)
        screen.open("heading")
        for number in range(told):
            tell(f"notice {number}")
        for _ in range(progress):
            screen.write("progress")
        screen.close_with([*closing, Line(0, "alert")])
        screen.close(succeeded=True)
    shown = stream.getvalue().splitlines()
    assert len(shown) < 50 and "alert" in shown


def test_help_lists_every_target_of_the_snakefile_and_each_has_its_own(monkeypatch, capsys):
    listed = answer(monkeypatch, capsys, "--help")
    assert len(listed.splitlines()) < 50 and "scn, pms" in listed
    for name in re.findall(r"^rule (\w+):", (ROOT / "Snakefile").read_text(), re.MULTILINE):
        assert f"\n  {name} " in listed
        own = answer(monkeypatch, capsys, name, "--help")
        assert own.startswith(f"usage: parlata {name} ") and len(own.splitlines()) < 20
        assert own == answer(monkeypatch, capsys, "help", name)


@pytest.mark.parametrize(
    ("typed", "meant"), [("revew", "review"), ("SCN", "scn"), ("sicilian", "scn"), ("tranlate", "translate")]
)
def test_a_mistyped_word_gets_the_nearest(typed, meant):
    assert usage.no_such_target(typed).endswith(f"Did you mean '{meant}'?")
