"""Text that must come through a translation, with functions standing in for models."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata import ROOT
from parlata.models.decoder import Decoder
from parlata.models.protection import ProtectedLine, with_exclamation, without_exclamation

THINGS = [
    *("https://www.example.org/storia/la-cita?id=42", "https://example.org/wiki/Etna_(vulcanu)"),
    *("www.example.org", "example.org", "nota.pdf", "info.citta@example.org", "@maria_92", "/usr/local/bin"),
    *("24/12/2026", "1.250.300", "12,50 €", "$3.50", "45%", "1923", "7", "09:30", "5550100", "-4"),
    *("IT60X0542811101000000123456", "A1GP", "COVID-19", "user_name", "`ls -l`", "&nbsp;"),
    *("{count}", "{{ name }}", "${HOME}", "%s", "%(name)s", "%1$d", "%.2f"),
    *("esempio.ch", "config.yaml", "m.o'neil@example.ie", "C:\\Users\\maria", "doi:10.1000/xyz", "9f8e7d"),
    *("{n, plural, one {# libru} other {# libbra}}", "[[page]]", "__NAME__", ":name", "%PATH%", "%.1f%%"),
    *("--help", "getName()", "R&D", "5*6=30", "§8"),
    *("Жуков", "λόγος"),
]
MARKUP = [
    "<b>",
    "</b>",
    '<a href="x.html" title="Uno. Due">',
    "<br/>",
    "<input disabled>",
    ":-)",
    "{\\an8}",
    "👍",
    "👩🏽‍🌾",
    "🇮🇹",
    "1️⃣",
    "→",
]
WORDS = ["la", "scola", "è", "granni,", "Nova.", "(pi", "tutti)", "GUVERNU", "DISSI", "我们"]
LACKING = set("Жжуковλόγς→")
LINES = st.lists(st.sampled_from(THINGS + MARKUP) | st.sampled_from(WORDS), min_size=1, max_size=12)
ANY_OUTPUT = st.text("ab ß我.XI2734", max_size=40)


def through(model, line, lacking=LACKING):
    protected = ProtectedLine(line, lacking)
    return protected.restore(model(protected.text))


@given(LINES, ANY_OUTPUT)
def test_protected_text_survives_whatever_a_model_writes(items, output):
    result = through(lambda _: output, " ".join(items))
    for item, wanted in Counter(items).items():
        assert item in WORDS or result.count(item) >= wanted


@given(LINES, st.randoms())
def test_protected_text_survives_a_model_that_drops_repeats_and_shuffles(items, rng):
    def model(text):
        return " ".join(rng.choices(text.split() or [""], k=len(items)))

    line = " ".join(items)
    result = through(model, line)
    for item in set(items) - {*WORDS, "7", "1923"}:
        assert result.count(item) == line.count(item)
    tags = [item for item in items if item in MARKUP]
    assert sorted(set(tags), key=result.index) == list(dict.fromkeys(tags))


@given(LINES)
def test_a_model_that_copies_gives_the_line_back(items):
    line = " ".join(items)
    assert through(lambda text: text, line) == line


@pytest.mark.parametrize("item", THINGS + MARKUP)
def test_the_model_reads_none_of_it_but_short_numbers(item):
    shown = "" if item in MARKUP else f" {item}" if item in ("7", "1923") else " 27"
    assert ProtectedLine(f"Eccu {item}, Maria.", LACKING).text == f"Eccu{shown}, Maria."


@pytest.mark.parametrize(
    "line",
    [
        "Nascìu lu 19 di maju, a 48enni.",
        "L'omu, p.es. iddu... (e/o idda) dissi: <<Veni>> si x <5 e y >4.",
        "FBI, CIA e NATO.",
    ],
)
def test_ordinary_text_is_read_as_it_is(line):
    assert ProtectedLine(line).text == line


@pytest.mark.parametrize(
    ("line", "shown", "output", "result"),
    [
        (
            "La <b>scola</b> è granni 😊.",
            "La scola è granni.",
            "La scuola è grande.",
            "La <b>scuola</b> è grande 😊.",
        ),
        ("Di {a} a {b}.", "Di 27 a 37.", "To 37 from 27.", "To {b} from {a}."),
        ("Ntô 1923 e ntô 1950.", "Ntô 1923 e ntô 1950.", "Nel 193 e nel 1950.", "Nel 1923 e nel 1950."),
        ("Havi 27 o %d anni.", "Havi 27 o 37 anni.", "Ha 27 o anni.", "Ha 27 o %d anni."),
        ("Eccu www.x.org ccà.", "Eccu 27 ccà.", "Ecco 27qui 27.", "Ecco www.x.org qui ."),
        ("Ntô 2020.", "Ntô 2020.", "२०२० में।", "२०२० में।"),
        ("请访问www.x.org了解。", "请访问27了解。", "See 27 for more.", "See www.x.org for more."),
        ("# LA SCOLA. È {x}!", "La scola. È 27!", "La scuola. È 27!", "# LA SCUOLA. È {x}!"),
        ("È PRUIBBITU fumari.", "È pruibbitu fumari.", "È vietato fumare.", "È VIETATO fumare."),
        ("👍 https://x.org 12", "", "9", "👍 https://x.org 12"),
    ],
)
def test_it_goes_back_where_it_belongs(line, shown, output, result):
    protected = ProtectedLine(line)
    assert (protected.text, protected.restore(output)) == (shown, result)


def test_an_invisible_character_that_the_model_lacks_is_left_out():
    protected = ProtectedLine("ខ្ញុំ\u200bទៅ 👩\u200d🌾", {"\u200b", "\u200d"})
    assert (protected.text, protected.restore("I go")) == ("ខ្ញុំទៅ", "I go 👩\u200d🌾")


def test_a_real_model_translates_around_protected_text_and_in_capitals():
    decoder = Decoder(ROOT / "tests/stored/model-format-1", threads=1)
    lines = [
        "RIBI LAMURA NAROLE.",
        "<i>Ribi lamura narole.</i> 👍",
        "Ribi {x} 24/12/2026 Жук a@b.org narole.",
        "👍",
    ]
    capitals, tagged, mixed, alone = decoder.translate(lines, ("uno", "duo"), 2)
    assert (capitals, tagged, alone) == ("ZUKIZO VUGOZOVU TIFAKO.", "<i>Zukizo vugozovu tifako.</i> 👍", "👍")
    assert decoder.translate(["Ribi lamura narole!"], ("uno", "duo"), 2) == ["Zukizo vugozovu tifako!"]
    assert all(mixed.count(kept) == 1 for kept in ("{x}", "24/12/2026", "Жук", "a@b.org"))


def test_a_capital_that_the_model_lacks_is_read_as_its_small_letter():
    assert ProtectedLine("Ìddu vinni.", {"Ì"}).text == "ìddu vinni."


@pytest.mark.parametrize(
    ("sentence", "shown", "output", "result"),
    [
        ("Ciao!!", "Ciao.", "Salutamu.", "Salutamu!!"),
        ("«Davvero?!»", "«Davvero?»", "«Daveru»", "«Daveru?!»"),
        ("Yahoo! è qui.", "Yahoo! è qui.", "Yahoo! è ccà", "Yahoo! è ccà"),
    ],
)
def test_a_final_exclamation_mark_is_read_as_a_stop_and_put_back(sentence, shown, output, result):
    assert (without_exclamation(sentence), with_exclamation(output, sentence)) == (shown, result)
