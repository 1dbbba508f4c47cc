import re
import time
from contextlib import suppress

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from parlata.sources.wikipedia import wikitext
from parlata.sources.wikipedia.articles import read_articles
from parlata.sources.wikipedia.conventions import Conventions
from parlata.sources.wikipedia.read import read_wiki
from parlata.sources.wikipedia.wikitext import Skipped, clean
from parlata.text.languages import PACKS
from support import shared

ITALIAN = Conventions.of("ita", {})
LEFTOVER = re.compile(r"\[\[|\]\]|[{}|\ufdd0-\ufdef\u2060]|</?[a-z]|&\w+;|thumb|\dpx|\(\s*\)|://|Qxhole")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Il [[Lago (acqua)|lago]] ha due [[isol]]e.", "Il lago ha due isole."),
        (
            "[[Immagine:A.png|sinistra|La [[riva]] a sinistra.]] La riva è a sinistra.",
            "La riva è a sinistra.",
        ),
        ("Il lago gela. [[ categoria : Laghi ]][[de:See]][[zh-min-nan:O]]", "Il lago gela."),
        ("Vedi [[:Categoria:Laghi|i laghi]] e [[Dune: parte due]].", "Vedi i laghi e Dune: parte due."),
        ("Gela <ref>Rossi, ''Laghi.</ref>, ma poco.<ref name=a/><!-- [[x -->", "Gela, ma poco."),
        ("{|\n| Una cella.\n{|\n| Un'altra.\n|}\n|}\nIl lago\ngela.", "Il lago gela."),
        ("<table><tr><td>Una cella.</td></tr></table>Il lago gela.", "Il lago gela."),
        ("<gallery>\nA.jpg|La riva.\n</gallery>__NOTOC__\n== Clima ==\nIl lago gela.", "Il lago gela."),
        ("{{Lago\n|nota = ''Aperta.\n|x = {{y}}\n}}'''Nero''' è un lago.", "Nero è un lago."),
        ("{{Avviso}}\nIl lago gela.{{nota a margine}}", "Il lago gela."),
        (
            "È largo {{formatnum:2750}}&nbsp;m, a 90 {{M s.l.m.}} circa.",
            "È largo 2750 m, a 90 m s.l.m. circa.",
        ),
        ("È un {{lang|de|See}} {{Template:Senza fonte|freddo}}{{cn}}.", "È un See freddo."),
        ("Copre 10<sup>6</sup> m<sup>2</sup> di H<sub>2</sub>O.", "Copre 10⁶ m² di H₂O."),
        ("Ha un [https://example.org sito] suo.", "Ha un sito suo."),
        ("Dell'''acqua'' e dell'''[[aria]]''.", "Dell'acqua e dell'aria."),
        ("L''''Adda''', l'''Oglio''' e l<nowiki>'</nowiki>''Olona''.", "L'Adda, l'Oglio e l'Olona."),
        ("Un ''po''' di '''''tutto''''' e '''più ''di'' così'''.", "Un po' di tutto e più di così."),
        ("È '''n'' omu, ''''n''' amicu.", "È 'n omu, 'n amicu."),
        ("Il '''S'''istema e'''X'''tra.", "Il Sistema eXtra."),
    ],
)
def test_only_the_prose_is_left(markup, expected):
    assert clean(markup, ITALIAN) == ([expected], {})


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ("È profondo {{misura|80|m}} al centro.", "hole"),
        ("{{Nome proprio}} è un lago.", "hole"),
        ("Ha {{formatnum:{{Dati}}}} isole.", "hole"),
        ("Il volume è <math>x^2</math>.", "hole"),
        ("Il suo stemma è [[File:S.svg|20px]].", "hole"),
        ("Vale 2<sup>n+1</sup> volte.", "hole"),
        ("Ne parla https://example.org spesso.", "hole"),
        ("Sta presso {{Luogo\n|a=b}} Superiore.", "hole"),
        ("\n* Ada Neri, ''I laghi'', Como 1987, pp. 3-9.", "citation"),
        ("\n* Neri, A., I laghi, Como, 1987.", "citation"),
        ("Il lago [[non chiude mai.", "markup"),
        ("\n\nLe isole sono:", "fragment"),
        ("\n* Isola Bella", "fragment"),
        ("\n\n'''Un titolo finto'''", "fragment"),
        ("\n\n{{Bio\n|a=b}}\nnato sul lago.", "fragment"),
    ],
)
def test_a_broken_sentence_goes_alone_and_is_counted(markup, reason):
    assert clean(f"Piove molto. {markup}\n\nFa freddo.", ITALIAN) == (
        ["Piove molto.", "Fa freddo."],
        {reason: 1},
    )


def test_headings_lines_and_bibliography_do_not_join_the_prose():
    markup = (
        "Piove.<br>Nevica.\n== Isole ==\n* La prima è abitata.\n== BIBLIOGRAFIA ==\n* Rossi, Laghi, 1990.\n"
        "=== Altri libri ===\nBianchi, Fiumi, 1991.\n== Fauna ==\nLe note sono poche."
    )
    assert clean(markup, ITALIAN).sentences == [
        "Piove.",
        "Nevica.",
        "La prima è abitata.",
        "Le note sono poche.",
    ]


def test_a_wiki_with_no_pack_uses_the_names_in_its_dump():
    wiki = Conventions.of("isl", {6: "Mynd", 14: "Flokkur"}, ["Flokkur:Vélrænar_greinar"])
    markup = "[[Mynd:Kort.pdf|thumb|Kort af [[vatn]]inu.]] Vatnið er kalt. [[flokkur:Vötn]] [[en:Lake]]"
    assert clean(markup, wiki).sentences == ["Vatnið er kalt."]
    with pytest.raises(Skipped, match="skipped_category"):
        clean(markup + "[[Flokkur:Vélrænar greinar|V]]", wiki)


@pytest.mark.parametrize("pack", sorted(PACKS.glob("*/wikipedia.yaml")), ids=lambda path: path.parent.name)
def test_every_pack_adds_to_the_common_names(pack):
    assert Conventions.of(pack.parent.name, {}).end_sections > Conventions.of("isl", {}).end_sections


def test_only_the_template_makes_a_disambiguation_page():
    assert clean("{{Nota disambigua}}\nIl contesto disambigua.", ITALIAN).sentences == [
        "Il contesto disambigua."
    ]
    with pytest.raises(Skipped, match="disambiguation"):
        clean("{{ disambigua }}\nPuò essere un lago.", ITALIAN)


@pytest.mark.parametrize("unit", ["{{a|", "[[a|", "<div ", "<b>", "{{a|[[b|<i>", "[http://a "])
def test_a_monstrous_page_is_given_up(monkeypatch, unit):
    monkeypatch.setattr(wikitext, "MAX_PAGE_SECONDS", 0.1)
    with pytest.raises(Skipped, match="too_complex"):
        clean(unit * 150_000, ITALIAN)
    with pytest.raises(Skipped, match="too_large"):
        clean(unit * wikitext.MAX_PAGE_CHARACTERS, ITALIAN)


def test_a_page_is_given_up_even_if_the_first_alarm_is_swallowed(monkeypatch):
    def spin():
        deadline = time.process_time() + 5
        while time.process_time() < deadline:
            pass

    def deaf_at_first(text):
        with suppress(Skipped):
            spin()
        spin()
        return text

    monkeypatch.setattr(wikitext, "MAX_PAGE_SECONDS", 0.05)
    monkeypatch.setattr(wikitext, "prune", deaf_at_first)
    with pytest.raises(Skipped, match="too_complex"):
        clean("Il lago gela.", ITALIAN)


PIECES = [
    *(
        "[[",
        "]]",
        "{{",
        "}}",
        "|",
        "''",
        "'''",
        "<ref>",
        "</ref>",
        "<!--",
        "-->",
        "\n{|",
        "\n|}",
        "<nowiki/>",
    ),
    *(
        "\n",
        "\n*",
        "\n;",
        ":",
        "==",
        "<sup>",
        "</sup>",
        "<br>",
        "&amp;",
        "&#0;",
        "File:",
        "formatnum:",
        "(",
        ")",
    ),
    *(" ", "Lago", "è", "12", ". ", "."),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_no_markup_survives_any_jumble(pieces):
    for sentence in clean("Il " + "".join(pieces) + " gela.", ITALIAN).sentences:
        assert not LEFTOVER.search(sentence)
        assert sentence == " ".join(sentence.split())


DECORATIONS = [
    "{}",
    "''{}''",
    "'''{}'''",
    "[[{}]]",
    "[[X|{}]]",
    "{}<ref>Nota. Altra</ref>",
    "{{{{nowrap|{}}}}}",
]


@given(
    st.lists(
        st.tuples(st.sampled_from(["lago", "l'acqua", "po'", "'n", "già"]), st.sampled_from(DECORATIONS))
    )
)
def test_decoration_changes_no_word(words):
    # Italics around an outer apostrophe can also be read as bold.
    assume(not any(word.strip("'") != word and form == "''{}''" for word, form in words))
    plain = " ".join(["Ecco", *(word for word, _ in words), "qui."])
    markup = " ".join(["Ecco", *(form.format(word) for word, form in words), "qui."])
    assert clean(markup, ITALIAN).sentences == [plain]


@pytest.mark.parametrize(
    ("name", "language", "fewest"),
    [
        ("itwiki-small-dump.xml.gz", "ita", 20_000),
        ("enwiki-table-markup.xml.bz2", "eng", 600),
        ("pmswiki-mini.xml.bz2", "pms", 4),
        ("scnwiki-mini.xml.bz2", "scn", 3),
    ],
)
def test_real_dumps_leave_no_markup(tmp_path, name, language, fewest):
    read_wiki(language, [shared(f"data/wiki/{name}")], [], tmp_path / "out", tmp_path / "notes", threads=1)
    sentences = [sentence for article in read_articles(tmp_path / "out") for sentence in article.sentences]
    assert len(sentences) >= fewest
    assert not list(filter(LEFTOVER.search, sentences))
