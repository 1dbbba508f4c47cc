import csv
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu import CHRF

from parlata.io.files import read_lines
from parlata.text.spelling import respell, spaces
from parlata.text.spelling_rules import rules_of
from support import shared

# Rows of the paper's tokenizer that are plainly wrong, with what they should be.
# Its port misses every second repeated form (101, 148), does not expand cî and ccî (134, 135), leaves
# capitals such as Ḍ and Œ (238, 278, eng 47), does not see decomposed accents (296), and reads dò as
# di lu (300).
WRONG_ROWS = {
    "scn": {
        101: "d' un d' un d' un",
        134: "ci li detti .",
        135: "ci li lassau .",
        148: "mi lu mi lu mi lu",
        238: "ḍḍa supra",
        278: "oedipu , coeur e caesar .",
        296: "la citta e di lu mari .",
        300: "ti do lu pani .",
    },
    "eng": {47: "oedipus , coeur and caesar"},
    "ita": {},
}
VARIANTS = list(rules_of("scn").std[0].standardise.words)
PIECES = st.sampled_from(
    [*VARIANTS, "bellu", "pinsari", "çiuri", "lu", "casa", "della", "rock", "dû", "'u", "Etna", "\u0300"]
).flatmap(lambda word: st.sampled_from([word, word.title(), word.upper(), word.replace("'", "’")]))
GAPS = st.sampled_from([" ", " ", " ", "", ". ", ", ", " '", "' ", " ‘", " «", "» ", "-", "\n", "  "])
SICILIAN = st.lists(st.tuples(PIECES, GAPS).map("".join), max_size=10).map("".join)


def one(text, language, space):
    return respell([text], language, space)[0]


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("Io non cci pensu cchiù.", "Jo nun ci penzu chiù."),
        ("Cchiù tardu. Picchì? «Non sacciu.»", "Chiù tardu. Pirchì? «Nun sacciu.»"),
        ("IO NON VEGNU CCHIÙ", "JO NUN VEGNU CHIÙ"),
        ("Iddu NON vinni.", "Iddu NUN vinni."),
        ("Cc’è me’ frati ca ’un veni.", "C’è mè frati ca nun veni."),
        ("'Un sacciu cu' fu.", "Nun sacciu cui fu."),
        ("E' tardu, ch'aspetti?", "È tardu, chi aspetti?"),
        ("Pinsau: bella jurnata pri li çiuri d'oi.", "Pinzau: bedda jurnata pi li ciuri d'oggi."),
        ("Li  picciotti\nsu' ccà ", "Li  picciotti\nsunnu ccà "),
        (unicodedata.normalize("NFD", "cchiù"), "chiù"),
    ],
)
def test_std_respells_and_keeps_capitals_apostrophes_and_spacing(text, standard):
    assert one(text, "scn", "std") == standard


@pytest.mark.parametrize(
    "text",
    [
        "Bellini nasciu a Catania. Pensacola e Belluno sunnu luntani.",
        "VINCENZO BELLINI E LA EU",
        "Lu PRI vosi l'EU e la sunna visitau Io.",
        "Cantau Gianni Bella nta la Val di Non.",
        "Lu sforzu bellicu di François a Besançon.",
        "Lu libbru «Io non ho visto niente» vinciu.",
        "Na cunnizzioni sine qua non pi na sucità non-profit.",
        "Dissi: «the bell and the pens are non standard».",
        "Talìa www.esempiu.eu o scrivi a io@esempiu.it.",
        "Lu chiamaru 'un veru amicu' e dissi 'veni cu me'.",
        "Lu titulu è ‘un jornu pi me’.",
        'Lu prunomu "iu" è anticu.',
        "Bella affirmàu ca lu libbru è sò. Pensa dissi di no.",
        "Usamu e, o, non, se e ogni; cchiù: più.",
        "La palora picchì significa pirchì.",
        "Venere non ha satelliti naturali.",
        "Il nome di Gesù non è Emmanuele, se non addirittura Maria.",
        "Manciau cu' la furchetta e si nni iu.",
    ],
)
def test_std_spares_what_is_not_a_sicilian_variant(text):
    assert one(text, "scn", "std") == text


@settings(max_examples=40)
@given(st.lists(SICILIAN | st.text(max_size=20), min_size=20, max_size=20))
def test_std_applied_twice_changes_nothing(texts):
    once = respell(texts, "scn", "std")
    assert respell(once, "scn", "std") == once


@settings(max_examples=25)
@given(st.lists(SICILIAN | st.text(max_size=20), max_size=4), st.sampled_from(spaces("scn")))
def test_a_text_does_not_depend_on_its_batch(texts, space):
    assert respell(texts * 60, "scn", space) == [one(text, "scn", space) for text in texts] * 60


def test_std_hardly_touches_real_text_in_other_languages():
    texts = [
        line for code in ("ita", "fra") for line in read_lines(shared(f"data/flores200/{code}_Latn.dev"))
    ]
    assert sum(" non " in text for text in texts) > 100
    assert sum(old != new for old, new in zip(texts, respell(texts, "scn", "std"), strict=True)) == 0


def test_full_adds_expansions_and_drops_accents():
    text = "Â sira s'â pigghia cchiù tardu dâ città di Bellini."
    assert one(text, "scn", "full") == "A la sira si la pigghia chiu tardu di la citta di Bellini."


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("scn", "Cû ventu, 'a varca è ntô portu…", "cu lu ventu , la varca e' nta lu portu . . ."),
        ("scn", "Mû dissi cu un gestu: ê partiri!", "mi lu dissi c' un gestu : haiu a partiri !"),
        ("eng", "Zoë’s [old] café isn't open.", "zoe ~~'s ( old ) cafe isn't open ."),
        ("ita", "L’isola è «là».", 'l\'isola e " la " .'),
        ("rus", "«Ёлка», $5", '" ёлка " , $ 5'),
    ],
)
def test_tokenized(language, text, tokens):
    assert one(text, language, "tokenized") == tokens


@pytest.mark.parametrize("language", WRONG_ROWS)
def test_the_tokenizer_equals_the_papers_except_where_that_is_wrong(language):
    rows = [line.split("\t") for line in read_lines(shared(f"data/napizia/paper_{language}.tsv"))]
    ours = respell([text for text, _ in rows], language, "tokenized")
    differing = {number: tokens for number, tokens in enumerate(ours, 1) if tokens != rows[number - 1][1]}
    assert differing == WRONG_ROWS[language]


@pytest.mark.parametrize(
    ("language", "spelling", "same", "other"),
    [
        ("pms", "La sman-a, përson-e antich!", "la smanna persôñe antic", "la sira person-e antich"),
        ("scn", "Haiu cchiù pinseri dû beddru", "aju chiu pinzeri di lu beḍḍu", "haiu chiù pinseri dâ bedda"),
        ("fur", "L’Àghe, po!", "l aghe po", "l aghe pu"),
    ],
)
def test_folds_join_spellings_but_not_words(language, spelling, same, other):
    first, second, third = respell([spelling, same, other], language, "folded")
    assert first == second != third


def test_piedmontese_folds_put_the_tuned_systems_ahead_of_copying():
    with shared("data/pms_crowd/pms_nllb_outputs_40.csv").open(encoding="utf-8", newline="") as file:
        _, source, reference, *systems = (
            respell(column[1:], "pms", "folded") for column in zip(*csv.reader(file), strict=True)
        )
    scores = [CHRF(word_order=2).corpus_score(texts, [reference]).score for texts in (source, *systems)]
    assert scores == pytest.approx([40.8, 40.0, 44.1, 44.9], abs=0.05)


def test_a_variety_inherits_no_normalisation():
    text = unicodedata.normalize("NFD", "Non  cchiù dû")
    assert [one(text, "calabrese", space) for space in ("raw", "std", "full")] == [text] * 3
    assert spaces("calabrese") == ("raw",)
    assert spaces("pms") == ("raw", "folded")
    assert spaces("scn") == ("raw", "std", "full", "tokenized", "folded")


def test_importing_the_engine_loads_no_library():
    check = (
        "import sys, parlata.text.spelling; sys.exit(bool({'pydantic', 'regex', 'yaml'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
