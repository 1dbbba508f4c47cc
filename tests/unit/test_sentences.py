import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.sources.plain_text import read_sentences
from parlata.text.sentences import split_sentences
from parlata.text.tidy import tidy
from pdfs import PIECES, texts


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        (
            "scn",
            "Accattai 'n panaru.|'Nta via c'era fudda.|«Trasi!» gridau lu dutt. Russu.|Nni vogghiu un po'.",
        ),
        ("scn", "Fu fattu ntô 300 a.C.|Li mura sunnu di petra e li porti di lignu."),
        ("calabrese", "Parrau lu prof. Greco.|Poi si nni jiu."),
        ("eng", "Dr. Hale met J. R. Moss at St. Ann's.|They spoke of fig. 3, e.g. Its colours."),
        ("eng", 'She asked, "Are you sure?"|"Quite sure."|He said no.|No. 7 was empty.'),
        ("eng", "He left the U.S. Navy in 1950.|It rained... and rained.|1951 was dry."),
        ("eng", "They chose plan B.|The rest of the crew agreed."),
        ("eng", "The wall fell.[4]|Nobody (not even Capt. Ray. He slept) saw it."),
        ("eng", "(It was late.)|He starred in Run! (1931) and retired."),
        ("eng", "1. Boil the water.|Add 2.5 g of salt."),
        ("eng", "Harbour means the inner basin. (port)"),
        ("ita", "– Vieni? – chiese lui.|– No, resto qui."),
        ("fra", "« Viens ici ! »|M. Blanc ne bougea pas."),
        ("spa", "Llegó tarde.|¿Por qué?|¡Nadie lo sabe!"),
        ("hin", "वह घर गया।|बारिश हुई।"),
        ("unheard_of", "Aba ulo.|Éma ti!"),
    ],
)
def test_sentence_boundaries(language, marked):
    assert split_sentences(marked.replace("|", " "), language) == marked.split("|")


@given(st.text("aAÈé1 .!?…'’«»\"()[]-", max_size=60).map(tidy))
def test_splitting_loses_nothing(text):
    sentences = split_sentences(text, "scn")
    assert " ".join(sentences) == text
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


PARAGRAPHS = [" ".join(texts("scn", [piece])) for piece in PIECES[:3]]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(PARAGRAPHS),
        "\ufeff" + "\r\n\r\n".join(PARAGRAPHS) + "\r\n",
        "\n\n".join(textwrap.fill(text, 72, break_on_hyphens=False) for text in PARAGRAPHS),
        "\n\n".join(textwrap.fill(text, 45, break_on_hyphens=False) for text in PARAGRAPHS),
        "\n".join(
            textwrap.fill(text, 100, initial_indent="\t", break_on_hyphens=False) for text in PARAGRAPHS
        ),
        "\n".join(texts("scn", PIECES[:3])),
    ],
)
def test_text_files_give_the_same_sentences_however_they_are_wrapped(tmp_path, content):
    (tmp_path / "text.txt").write_bytes(content.encode())
    assert [x.text for x in read_sentences(tmp_path / "text.txt", "scn", False)] == texts("scn", PIECES[:3])


def test_titles_and_verse_in_a_text_file_keep_their_lines(tmp_path):
    lines = ["The Harbour", "The boats go out at dusk", "and leave the harbour bare. The gulls", "stay home."]
    (tmp_path / "poem.txt").write_text("\n\n".join([lines[0], "\n".join(lines[1:])]))
    assert [(x.text, x.first) for x in read_sentences(tmp_path / "poem.txt", "eng", True)] == list(
        zip(lines, "1345", strict=True)
    )
    assert [x.text for x in read_sentences(tmp_path / "poem.txt", "eng", False)][:2] == lines[:2]
