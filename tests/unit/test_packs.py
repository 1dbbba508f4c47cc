import pytest

from parlata.errors import ParlataError
from parlata.io.files import short_digest
from parlata.planning.pack_checks import check_packs
from parlata.sources.wikipedia.conventions import Conventions
from parlata.text.languages import language
from parlata.text.pack_lists import pack_entries
from parlata.text.sentences import split_sentences
from parlata.text.spelling import respell, spaces
from parlata.text.spelling_rules import rules_of, steps_of
from parlata.wiring.packs import spelling_packs
from parlata.wiring.wikipedia import reading_packs


@pytest.fixture
def add(tmp_path, monkeypatch):
    """Writes a file of a pack into an empty project, which is the working directory."""

    def forget():
        for cached in (language, rules_of, steps_of):
            cached.cache_clear()

    def write(name, content):
        path = tmp_path / "resources/languages" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        forget()

    monkeypatch.chdir(tmp_path)
    yield write
    forget()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_project_adds_a_language(add, encoding):
    add("salentino/pack.yaml", "names: [Salentinù]\r\nrelatives: [calabrese, scn]\r\n".encode(encoding))
    add("salentino/spelling.yaml", "std:\n  - standardise: {words: {cchiù: chiù}, parts: {ddhr: ḍḍ}}")
    add("salentino/README.md", "Notes.")
    check_packs()
    assert language("salentino").names == ("Salentinù",)
    assert pack_entries("salentino", "abbreviations.txt") == pack_entries("scn", "abbreviations.txt") != []
    assert spaces("salentino") == ("raw", "std")
    assert respell(["Cchiù beddhru, non Beddhru"], "salentino", "std") == ["Chiù beḍḍu, non Beddhru"]


def test_a_project_replaces_only_the_keys_and_lists_that_it_gives(add):
    add("scn/pack.yaml", "spelling: full")
    add("scn/spelling.yaml", "folded: [{letters: {a: b, b: a}}]")
    add("scn/abbreviations.txt", "cav")
    add("scn/wikipedia.yaml", "end_sections: [Fini]")
    assert (language("scn").spelling, language("scn").relatives) == ("full", ("ita",))
    assert respell(["Abba"], "scn", "folded") + respell(["cchiù"], "scn", "std") == ["baab", "chiù"]
    assert pack_entries("scn", "abbreviations.txt") == ["cav"]
    assert "fini" in Conventions.of("scn", {}).end_sections
    assert "resources/languages/scn/spelling.yaml" in spelling_packs("scn")
    assert "resources/languages/scn/wikipedia.yaml" in reading_packs("scn")


@pytest.mark.parametrize(
    "listed", ["cavà\nnum #", "sig., cavà.\r\n\r\n num.#\r\n", "\ufeffcava\u0300.\nnum. # 3"]
)
def test_abbreviations_are_read_however_they_were_typed(add, listed):
    code = f"xx_{short_digest(listed)}"  # The splitter keeps each language's list.
    add(f"{code}/abbreviations.txt", listed)
    sentences = ["Vinni lu cavà. Rossi cû num. 12 ntâ manu.", "Era lu so num.", "Poi partìu."]
    assert split_sentences(" ".join(sentences), code) == sentences


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("xx_own/pack.yaml", "token: scn_latn", "token: .* Did you mean 'scn_Latn'"),
        ("xx_own/pack.yaml", "token: scn", "token: .* a script"),
        ("xx_own/pack.yaml", "relative: [scn]", "Did you mean 'relatives'"),
        ("xx_own/pack.yaml", "relatives: scn", "relatives: expected a list"),
        ("xx_own/pack.yaml", "relatives: [it]", "write 'ita'"),
        ("xx_own/pack.yaml", "relatives: [sicilian]", "Did you mean 'scn'"),
        ("xx_own/pack.yaml", "spelling: folded", "'raw', 'std' or 'full'"),
        ("xx_own/pack.yaml", "names: [a]\nnames: [b]", "line 2: 'names' is given twice"),
        ("xx_own/pack.yaml", "token: a_Latn\nnames: [a", "line 2 is not YAML"),
        ("xx_own/pack.yaml", "- names", "key: value"),
        ("xx_own/pack.yaml", "names: [Salentinù]".encode("latin-1"), "not UTF-8"),
        ("xx_own/abbreviations.txt", "cavà".encode("latin-1"), "not UTF-8"),
        ("xx_own/pack.yml", "", "Did you mean 'pack.yaml'"),
        ("Salentino/pack.yaml", "", "lower-case"),
        ("salentino.yaml", "", "a pack is a folder"),
        ("xx_own/wikipedia.yaml", "end_section: []", "Did you mean 'end_sections'"),
        ("xx_own/spelling.yaml", "tokenised: []", "Did you mean 'tokenized'"),
        ("xx_own/spelling.yaml", "folded: [lowercse]", "folded.0: .* Did you mean 'lowercase'"),
        ("xx_own/spelling.yaml", "folded: [{words: {a: b}, letters: {a: b}}]", "one key"),
        ("xx_own/spelling.yaml", "folded: [{words: {on: un}}]", "in quotes"),
        ("xx_own/spelling.yaml", "folded: [{words: {a b: c}}]", "under 'phrases'"),
        ("xx_own/spelling.yaml", "folded: [{letters: {ch: k}}]", "under 'parts'"),
        ("xx_own/spelling.yaml", "folded: [{parts: {'(a': b}}]", "not a regular expression"),
        ("xx_own/spelling.yaml", r"folded: [{parts: {a: '\2'}}]", "cannot replace 'a'"),
        ("xx_own/spelling.yaml", r"folded: [{parts: {a: '\n'}}]", "line break"),
        ("xx_own/spelling.yaml", "std: [{standardise: {words: {Non: nun}}}]", "in lower case"),
    ],
)
def test_a_mistake_is_named_with_its_file(add, name, content, cause):
    add(name, content)
    with pytest.raises(ParlataError, match=rf"(?s)resources/languages/{name.split('/')[0]}.*{cause}"):
        check_packs()


def test_rules_that_undo_each_other_are_refused(add):
    add("xx_own/spelling.yaml", "std: [{standardise: {words: {peju: peggiu, peggiu: peju}}}]")
    with pytest.raises(ParlataError, match=r"xx_own.* without end"):
        respell(["peju"], "xx_own", "std")
