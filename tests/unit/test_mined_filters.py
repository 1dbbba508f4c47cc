import pytest

from parlata.config.wikipedia import MINED
from parlata.corpus.mined import name_conflict, number_conflict
from parlata.io.tables import Pair
from parlata.text.keys import template


@pytest.mark.parametrize(
    ("ours", "theirs", "conflicts"),
    [
        ("637 abitant ant ël 2010", "921 abitanti nel 2010", True),
        ("a l'ha 3 pont", "ha 5 ponti", True),
        ("un pais ëd montagna", "un paese di 1.482 abitanti", True),
        ("1.482 abitant", "1 482 abitanti", False),
        ("1482 abitant e 3,5 km", "1,482 people and 3.5 km", False),
        ("a l'ha tre pont e mila ca", "ha 3 ponti e 1000 case", False),
        ("ël sécol 19 e 4 re", "il XIX secolo e 4 re, non 2", False),
        ("j'agn '60", "the 1960s", False),
        ("ij nùmer 3,4 e 5", "i numeri 3, 4 e 5", False),
        ("سنة ١٩٨٧", "in 1987", False),
        ("9" * 5000, "8" * 5000, True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers(ours, theirs, conflicts):
    for pair in (Pair(ours, theirs), Pair(theirs, ours)):
        assert (number_conflict(pair) > MINED.max_number_conflict) == conflicts


@pytest.mark.parametrize(
    ("ours", "theirs", "conflicts"),
    [
        ("A l'é un comun dla provinsa ëd Biela.", "È un comune della provincia di Novara.", True),
        ("Ël lìber a l'ha scrivulo Gioann Brusa.", "The book was written by Martha Quill.", True),
        ("A l'é un comun dla provinsa ëd Turin.", "È un comune della provincia di Torino.", False),
        ("A l'ha vivù vàire agn an Almagna.", "She lived in Germany for many years.", False),
        ("Il cane dorme in giardino.", "Der Hund schläft im Garten hinter dem Haus.", False),
        ("Книгу написала Марта Квилл.", "The book was written by Martha Quill.", False),
    ],
)
def test_names(ours, theirs, conflicts):
    for pair in (Pair(ours, theirs), Pair(theirs, ours)):
        assert (name_conflict(pair) > MINED.max_name_conflict) == conflicts


def test_a_bots_sentences_share_a_template_whatever_their_names():
    names = ["Bra", "Aix-les-Bains", "San Giusep dël Bòsch", "Cava de' Tirreni", "Vila d'Alba", "L'Aquila"]
    numbers = ["7", "1.234", "12 500", "3,5", "40", "9"]
    stubs = [f"{name} a l'é un comun con {n} abitant." for name, n in zip(names, numbers, strict=True)]
    assert len(set(map(template, stubs))) == 1
    assert template(stubs[0]) != template("Bra a l'é un fium con 7 pont.")


def test_sentences_that_are_all_names_are_no_siblings():
    assert template("BON DÌ A TUTI") != template("BON-A NEUIT")
    assert template("Maria canta.") != template("Luca canta.")
