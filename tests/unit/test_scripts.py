import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.io.files import short_digest
from parlata.io.tables import Pair
from parlata.text.keys import folded
from parlata.text.scripts import writing_system
from parlata.text.tidy import tidy

AWKWARD = st.text("ae ខ្ញំុ។ᠮᠠ\u200b\u202f\u2060\u0301\u00a0\t\x1c", max_size=20)


@pytest.mark.parametrize(
    "text",
    [
        "ខ្ញុំ\u200bទៅ\u200bផ្សារ\u200b។",
        "ฉัน\u200bกิน 2\u200bจาน",
        "می\u200cروم",
        "ශ්\u200dරී",
        "ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ ᠬᠠᠷ\u180eᠠ",
        "👩\u200d🌾",
    ],
)
def test_tidying_keeps_the_invisible_characters_that_a_script_needs(text):
    assert tidy(text) == text


def test_tidying_drops_them_where_they_are_litter():
    assert tidy("\ufeffme\u200bnanna \u200b si\u202f! ខ \u200b ខ") == "menanna si ! ខ ខ"


@given(AWKWARD)
def test_tidying_twice_changes_nothing(text):
    assert tidy(tidy(text)) == tidy(text)


@given(AWKWARD)
def test_a_pair_keeps_the_id_that_stored_sets_and_sheets_know_it_by(text):
    stored = " ".join(unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\u2060", "")).split())
    assert Pair(tidy(text), "x").id == short_digest(*sorted([stored, "x"]))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("שָׁלוֹם עֲלֵיכֶם", "שלום עליכם"),
        ("كَتَبَ الـــوَلَدُ", "كتب الولد"),
        ("बाज़ार २०२०", "बाजार 2020"),
        ("Ἐν ἀρχῇ ἦν ὁ λόγος", "ΕΝ ΑΡΧΗ ΗΝ Ο ΛΟΓΟΣ"),
        ("ខ្ញុំ\u200bទៅ ផ្សារ។", "ខ្ញុំទៅផ្សារ"),
        ("ｶﾞｲﾄﾞ，２０", "ガイド 20"),
    ],
)
def test_optional_marks_leave_the_key_alone(one, other):
    assert folded(one) == folded(other)


@pytest.mark.parametrize(
    ("one", "other"), [("かき", "かぎ"), ("कम", "काम"), ("ป่า", "ป้า"), ("ကို", "ကို့"), ("ལ", "ལོ"), ("발", "밤")]
)
def test_marks_that_make_another_word_change_the_key(one, other):
    assert folded(one) != folded(other)


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("Veni ccà!", "Latn"),
        ("Он купил iPhone.", "Cyrl"),
        ("这个国家的语言", "Hans"),
        ("這個國家的語言", "Hant"),
        ("この国の言語", "Jpan"),
        ("이 나라의 말", "Hang"),
        ("ⴰⵣⵓⵍ", "Tfng"),
        ("1920.", ""),
    ],
)
def test_a_texts_script_is_named_as_in_language_tokens(text, script):
    assert writing_system([text]) == script
