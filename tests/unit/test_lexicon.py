import pytest
from openpyxl import Workbook

from parlata.errors import ParlataError
from parlata.models.lexicon import read_lemmas, read_words

LEMMAS = {"casi": "casa", "'ntisi": "sèntiri"}


@pytest.mark.parametrize(
    "content",
    [
        '\n{"casi": "casa", "\'ntisi": "sèntiri"}',
        "casi\tcasa\n'ntisi\tsèntiri",
        "Lemma,note,Form\ncasa,,casi\nsèntiri,verb,'ntisi",
        "\ufeffMy lemmas;;\r\n;;\r\ncasi;casa;\r\n'ntisi;se\u0300ntiri;\r\n",
        '"casi", "casa"\n\n"\'ntisi", "sèntiri"\n',
    ],
)
def test_a_lemma_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "lemmas").write_bytes(content.encode())
    assert read_lemmas(tmp_path / "lemmas") == LEMMAS


def test_a_workbook_serves_as_either(tmp_path):
    book = Workbook()
    for row in LEMMAS.items():
        book.active.append(row)
    book.save(path := tmp_path / "lexicon.xlsx")
    assert (read_lemmas(path), read_words(path)) == (LEMMAS, [*LEMMAS])


@pytest.mark.parametrize("content", ["casi\n\n 'ntisi ", '"casi"\r\n"\'ntisi"\r\n', "casi,12\n'ntisi,3"])
def test_a_word_list_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "words").write_bytes(content.encode())
    assert read_words(tmp_path / "words") == [*LEMMAS]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("casi\tcasa\ncosi\ncasu\tcasu", "row 2: expected a form and its lemma"),
        ("casi casa", "no row with a form"),
        ('{"casi": ["casa"]}', "one lemma, as a string"),
        ('{"casi": ', "not valid JSON"),
    ],
)
def test_an_unclear_lemma_table_is_refused(tmp_path, content, cause):
    (tmp_path / "lemmas").write_text(content)
    with pytest.raises(ParlataError, match=f"lemmas.* {cause}"):
        read_lemmas(tmp_path / "lemmas")
