import pytest
import yaml

from parlata import ROOT
from parlata.config.load import load_config
from parlata.config.reading import read_yaml
from parlata.config.reference import generated_files
from parlata.errors import ParlataError
from parlata.text.languages import PACKS, language

URL = "https://example.org/pairs.tsv"
TABLE = f"type: parallel, partner: ita, url: '{URL}'"


def entry(source=TABLE, beside="", top=""):
    return load_config(
        yaml.safe_load(f"languages: {{scn: {{sources: {{a: {{{source}}}}}, {beside}}}}}\n{top}")
    )


@pytest.mark.parametrize(
    ("mistake", "expected"),
    [
        ({"top": "result: x"}, "top level: unknown key 'result'. Did you mean 'results'?"),
        ({"beside": "model: [small]"}, "languages.scn: unknown key 'model'. Did you mean 'models'?"),
        ({"beside": "models: [smal]"}, "languages.scn.models: unknown recipe 'smal'. Did you mean 'small'?"),
        ({"beside": "models: small"}, "languages.scn.models: expected a list such as [a, b]"),
        (
            {"beside": "training_sets: {web: [b]}"},
            "training_sets.web: unknown source 'b'. The nearest is 'a'",
        ),
        (
            {"beside": "split: {size: 0}"},
            "languages.scn.split.size: Input should be greater than or equal to 1",
        ),
        (
            {"beside": f"test_sets: {{test: {{partner: ita, url: '{URL}'}}}}"},
            "test_sets.test: this name belongs",
        ),
        ({"source": "type: jornal"}, "sources.a: unknown type 'jornal'. Did you mean 'journal'?"),
        ({"source": "tpye: journal"}, "sources.a: unknown key 'tpye'. Did you mean 'type'?"),
        ({"source": "partner: eng"}, "sources.a: 'type' is missing"),
        (
            {"source": "type: journal, parter: eng"},
            "sources.a: unknown key 'parter'. Did you mean 'partner'?",
        ),
        ({"source": "type: parallel, partner: ita, ulr: x"}, "unknown key 'ulr'. Did you mean 'url'?"),
        ({"source": "type: journal, partner: eng"}, "languages.scn.sources.a: 'path' is missing."),
        ({"source": "type: journal, partner: eng, path: gone"}, "sources.a.path: gone does not exist."),
        ({"source": "type: monolingual, path: 'a{1}', optional: true"}, "the braces in a{1} as a wildcard"),
        ({"source": TABLE.replace("ita", "scn")}, "sources.a.partner: must differ"),
        ({"source": TABLE.replace("ita", "ITA")}, "'ITA' cannot name a language"),
        ({"source": TABLE.replace("ita", "it")}, "write 'ita' for 'it'"),
        ({"source": f"{TABLE}, checksum: abc"}, "'checksum' must be a SHA-256"),
        ({"source": f"{TABLE}, columns: {{itl: 2}}"}, "columns: unknown key 'itl'. Did you mean 'ita'?"),
        ({"source": f"{TABLE}, filters: {{min_word: 2}}"}, "a.filters: unknown key 'min_word'. Did you mean"),
        ({"top": "store: results/kept"}, "store: must lie outside 'results'"),
        ({"top": "recipes: {mine: {stages: [{epoch: 1}]}}"}, "recipes.mine.stages.0: unknown key 'epoch'."),
    ],
)
def test_a_mistake_gets_one_message_that_names_the_key(mistake, expected):
    with pytest.raises(ParlataError) as refusal:
        entry(**mistake)
    _, message = str(refusal.value).splitlines()
    assert expected in message


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "c.yaml").write_text("sources:\n  wiki: 1\n  wiki: 2\n")
    with pytest.raises(ParlataError, match="line 3: 'wiki' is given twice"):
        read_yaml(tmp_path / "c.yaml")


@pytest.mark.parametrize("spelling", [f"url: '{URL}'", f"path: '{URL}'", f"path: {{url: '{URL}'}}"])
def test_a_url_can_stand_for_a_path(spelling):
    source = entry(f"type: parallel, partner: ita, {spelling}").languages["scn"].sources["a"]
    assert [file.url for _, file in source.files()] == [URL]


def test_filters_change_only_the_defaults_that_they_name():
    limits = (
        entry(f"{TABLE}, filters: {{min_words: 4, max_copy: null}}").languages["scn"].sources["a"].cleaning()
    )
    assert (limits.min_words, limits.max_copy, limits.max_length_ratio) == (4, None, 3)


def test_shipped_recipes_stay_beside_the_users():
    assert {"small", "mine"} <= entry(top="recipes: {mine: {stages: [{}]}}").recipes.keys()


def test_a_language_needs_no_pack():
    assert (language("fur").names[0], language("fur").token) == ("Friulian", "fur_Latn")
    assert language("salentino").names == ("Salentino",)


def test_every_pack_loads():
    assert all(language(pack.name).names for pack in PACKS.iterdir())


def test_the_reference_is_current():
    for name, content in generated_files().items():
        assert (ROOT / "config" / name).read_text() == content, "run `python -m parlata.config.reference`"


def test_a_misplaced_key_and_a_mistyped_path_are_pointed_out(tmp_path):
    (tmp_path / "d'està.txt").touch()
    sources = {"a": {"type": "monolingual", "path": "d’està.txt"}}
    with pytest.raises(ParlataError, match="There is 'd'està"):
        load_config({"languages": {"scn": {"sources": sources}}}, tmp_path)
    with pytest.raises(ParlataError, match="scn: 'max_steps' belongs at the top level"):
        load_config({"languages": {"scn": {"sources": sources, "max_steps": 5}}})
