"""Recipes as users write them, and what is planned from them."""

import pytest

import invented
from parlata.config.load import load_config
from parlata.errors import ParlataError
from parlata.planning import systems
from parlata.planning.models import Models

BACKWARDS = {"type": "back_translation", "by": "mine"}


@pytest.fixture
def config(tmp_path):
    table = invented.save(tmp_path / "pairs.tsv", invented.pairs(5))

    def made(recipes, **entry):
        sources = {"books": {"type": "parallel", "partner": "duo", "path": table}} | entry.pop("sources", {})
        return {"languages": {"uno": {"sources": sources, "models": [*recipes], **entry}}, "recipes": recipes}

    return made


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"after": "smal"}, "unknown recipe 'smal'. Did you mean 'small'?"),
        ({"after": "mine"}, "depends on itself"),
        ({"stages": [{"data": [BACKWARDS]}]}, "depends on itself"),
        ({}, "from scratch needs at least one"),
        ({"after": "small", "phrases": {"training_set": "a"}}, "phrases follow the stages' data"),
        ({"phrases": {"training_set": "web"}}, "needs 'web' among the 'training_sets'"),
        ({"stages": [{"lora": {}}]}, "an adapter needs trained weights"),
        ({"base": {"modl": "a/b"}}, "unknown key 'modl'. Did you mean 'model'?"),
        ({"base": "./absent"}, "./absent is not a folder"),
        ({"base": {"model": "a/b", "prefix": "to {targt}:"}}, "Did you mean 'target'?"),
        ({"after": "lever-d"}, "needs 'lexicon.lemmas'"),
        ({"after": "bidirectional"}, "needs 'web' among the 'training_sets'"),
        ({"stages": [{"data": [{"type": "parallel", "directions": ["own-fra"]}]}]}, "finds no own-fra pairs"),
        ({"stages": [{"data": [{"type": "parallel", "weights": {"book": 2}}]}]}, "Did you mean 'books'?"),
        ({"stages": [{"data": [{"type": "denoise"}]}]}, "Did you mean 'denoising'?"),
        (
            {"stages": [{"data": [BACKWARDS | {"by": "small"}]}]},
            "no monolingual duo or uno text for its back",
        ),
        ({"stages": [{"data": [{"type": "denoising"}]}]}, "no monolingual uno text for its denoising"),
        ({"stages": [{"data": [BACKWARDS | {"by": "lever-b"}]}]}, "'lever-b' writes 'tokenized' text"),
    ],
)
def test_a_mistake_is_named(config, recipe, message):
    with pytest.raises(ParlataError) as refusal:
        load_config(config({"mine": recipe}))
    assert message in str(refusal.value)


def test_a_step_is_shared_only_by_recipes_that_are_alike_up_to_it(config):
    first, second = {"epochs": 1}, {"epochs": 2}
    recipes = {
        "short": {"base": "a/b", "stages": [first]},
        "long": {"after": "short", "stages": [second], "beam": 9},
        "other-seed": {"after": "short", "seed": 1},
        "other-base": {"after": "short", "base": {"model": "a/b", "revision": "v2"}},
        "other-order": {"base": "a/b", "stages": [second, first]},
    }
    models = Models(load_config(config(recipes)), "uno")
    shared = {name: len({*models[name].keys} & {*models["long"].keys}) for name in recipes}
    assert shared == {"short": 2, "long": 3, "other-seed": 1, "other-base": 0, "other-order": 1}
    assert models["long"].steps == ["short", "short.stage1", "long.stage2"]


def test_phrases_read_only_what_their_network_reads_and_do_not_bear_on_its_training(config):
    narrow = {"type": "parallel", "limit": 3, "weights": {"books": 0}}
    recipes = {
        "network": {"after": "small", "phrases": None},
        "narrow": {"phrases": {}, "stages": [{"data": [narrow]}]},
        "adapted": {"base": "a/b", "phrases": {}},
    }
    models = Models(load_config(config(recipes)), "uno")
    assert models["network"].steps == models["small"].steps and not models["phrases"].steps
    assert models["small"].phrases_step == models["phrases"].phrases_step != models["narrow"].phrases_step
    assert models["network"].phrases_step is models["adapted"].phrases_step is None
    assert [*models["narrow"].phrase_corpora.values()] == [(3, ["books"])]


def test_what_an_absent_source_takes_away_is_said(config):
    absent = {"type": "parallel", "language": "duo", "partner": "tre", "path": "absent.tsv", "optional": True}
    replay = {"type": "parallel", "directions": ["partner-partner"]}
    recipes = {
        "needs": {"stages": [{"data": [replay]}]},
        "likes": {"stages": [{"data": [{"type": "parallel"}, replay | {"optional": True}]}]},
    }
    models = Models(load_config(config(recipes, sources={"absent": absent})), "uno")
    left_out, without = systems.omissions(models)
    assert "'needs' is left out" in left_out and "'likes' goes without its partner-partner pairs" in without
    assert [system.name for system in systems.systems_for(models, ("uno", "duo"))] == ["likes"]
