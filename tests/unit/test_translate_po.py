"""Translated PO files keep their messages, and gettext accepts them."""

import shutil
import subprocess

import pytest
from translate.storage.pypo import pofile

from parlata.errors import ParlataError
from support import shared
from translators import careless, translated

CATALOGUE = """\
msgid ""
msgstr ""
"Language: {}\\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 1 : n==2 ? 0 : 2;\\n"

#: casa.c:1
msgid "A_pri la casa\\n"
msgstr ""

msgid "%d casa"
msgid_plural "%d case"
msgstr[0] ""
msgstr[1] ""
msgstr[2] ""

msgid "sea"
msgstr "Il mare"
"""


def messages(content):
    units = pofile.parsestring(content).units[1:]
    return [
        (list(map(str, getattr(unit.target, "strings", [unit.target]))), unit.isfuzzy()) for unit in units
    ]


def test_a_catalogue_s_gaps_are_filled_and_marked_fuzzy(tmp_path):
    result = translated(tmp_path, "a.po", CATALOGUE.format("scn"))
    assert messages(result) == [
        (["Gra_pi la casuzza\n"], True),
        (["%d case", "%d casuzza", "%d case"], True),
        (["Il mare"], False),
    ]
    assert b"#: casa.c:1" in result


def test_a_catalogue_in_the_source_language_becomes_one_in_the_target(tmp_path):
    result = translated(tmp_path, "a.po", CATALOGUE.format("it_IT"))
    assert messages(result) == [([""], False), ([""] * 3, False), (["Lu mari"], True)]
    assert b"Language: scn" in result
    with pytest.raises(ParlataError, match="translations into 'de', which is neither ita nor scn"):
        translated(tmp_path, "a.po", CATALOGUE.format("de"))


def test_gettext_accepts_a_real_catalogue_whatever_the_model_writes(tmp_path):
    msgfmt = shutil.which("msgfmt") or pytest.skip("needs msgfmt")
    source = shared("data/formats/baobab_fur.po").read_bytes()
    result = translated(tmp_path, "a.po", source, careless(1), direction=("fur", "scn"))
    subprocess.run([msgfmt, "--check-format", "--use-fuzzy", "-o/dev/null", "-"], input=result, check=True)


def test_unnamed_placeholders_keep_their_order(tmp_path):
    result = translated(
        tmp_path, "a.pot", 'msgid "%s ha %d case"\nmsgstr ""\n', lambda text: " ".join(text.split()[::-1])
    )
    assert messages(result) == [(["case %s ha %d"], True)]
