"""Permission follows the text, whatever becomes of a source's name."""

import pytest

import invented
from invented import LANGUAGES
from parlata.corpus.permissions import Permissions, Terms, check_permissions
from parlata.io.tables import MonoText, Pair, write_mono, write_pairs

FIRST, SECOND, THIRD, FOURTH = invented.pairs(4, documents=1)
REVIEWED = ["review", "was_uno", "was_duo"]


def checked(folder, frozen, kept=(), unaligned=(), **sources):
    """`sources` are the redistributable ones' links. The frozen pairs were drawn under the name 'books'."""
    for name, links in sources.items():
        (folder / name).mkdir()
        write_pairs(folder / name / "aligned", LANGUAGES, links)
        write_pairs(folder / name / "kept", LANGUAGES, kept, REVIEWED)
        write_mono(folder / name / "mono", (MonoText("", "rest", "uno", text) for text in unaligned))
    write_pairs(folder / "test", LANGUAGES, map(row, frozen), ["source"])
    terms = {"books": Terms()} | {name: Terms(redistributable=True) for name in sources}
    files = ([folder / name / file for name in sources] for file in ("aligned", "kept", "mono"))
    check_permissions(terms, {}, *files, [folder / "test"], folder / "permissions")
    return Permissions.read(folder / "permissions")


def row(pair):
    return Pair(*pair.texts, "private title", extra={"source": "books"})


def test_a_frozen_pair_is_withheld_once_its_source_has_other_text(tmp_path):
    permissions = checked(tmp_path, [FIRST, SECOND], books=[SECOND, THIRD])
    assert [permissions.origin(row(pair)) for pair in (FIRST, SECOND)] == [None, ("books", SECOND.document)]
    assert permissions.withheld == ["earlier text of books"]


def test_a_pair_is_credited_to_the_source_that_permits_it(tmp_path):
    permissions = checked(tmp_path, [FIRST, SECOND], free=[Pair(*FIRST.texts[::-1], "free title")])
    assert [permissions.origin(row(pair)) for pair in (FIRST, SECOND)] == [("free", "free title"), None]
    assert permissions.withheld == ["books"]


def test_a_new_alignment_of_the_same_text_keeps_the_permission(tmp_path):
    merged = Pair(*map(" ".join, zip(FIRST.texts, SECOND.texts, strict=True)), "new title")
    permissions = checked(tmp_path, [SECOND, THIRD], unaligned=THIRD.texts, books=[merged])
    assert [permissions.origin(row(pair)).document for pair in (SECOND, THIRD)] == ["new title", "rest"]
    assert not permissions.withheld


@pytest.mark.parametrize("translation", [SECOND.partner_text, "Ka."])
def test_a_free_original_does_not_free_its_translation(tmp_path, translation):
    frozen = Pair(FIRST.text, translation)
    assert not checked(tmp_path, [frozen], books=[FIRST]).origin(row(frozen))


def test_a_reviewed_pair_follows_the_text_that_was_reviewed(tmp_path):
    def fixed(pair):
        extra = dict(zip(REVIEWED, ("fixed", *pair.texts), strict=True))
        return Pair(pair.text.replace(" ", " mended "), pair.partner_text, extra=extra)

    kept = [fixed(FIRST), fixed(SECOND), Pair(*THIRD.texts, extra={"review": "accepted"})]
    permissions = checked(tmp_path, kept[:1], kept, books=[FIRST, FOURTH])
    assert [bool(permissions.origin(row(pair))) for pair in kept] == [True, False, False]
