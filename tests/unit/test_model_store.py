"""A store that an earlier release wrote, in format 1, with the tables and vocabulary of its one model."""

import shutil

import pytest

from parlata import ROOT
from parlata.config.recipes import Stage
from parlata.io.files import file_digest, read_json
from parlata.models.data.datasets import DataEntry
from parlata.models.store.versions import Shelf
from parlata.models.train import train_stage
from parlata.runtime.methods import FIRST_TRAINING_METHOD

STORED = ROOT / "tests/stored/store-format-1"


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(STORED, tmp_path / "store")


def train(store, method=FIRST_TRAINING_METHOD, seed=13, **settings):
    """The first stage's key, and whether it had to be trained."""
    stage, folder = Stage(max_steps=4, **settings), store.parent / "stage"
    entries = [DataEntry(data=stage.all_data()[0], direction=way) for way in (("uno", "duo"), ("duo", "uno"))]
    tables = [[store / "train.tsv"] * 2, entries, [store / "valid.tsv"] * 2, entries]
    saves = store / "checkpoints/tiny"
    train_stage(stage, seed, store / "vocabulary", [], *tables, saves, method, 1, folder, store=store)
    return read_json(folder / "stage.json")["key"], saves.with_name("tiny.lock").exists()


def first_key(store):
    return Shelf(store, "tiny").versions()[0].stage_keys[0]


def test_its_model_opens_with_recipe_data_hash_and_scores(store):
    (version,) = Shelf(store, "tiny").versions()
    assert (version.id, version.data_hash, version.trained.year) == ("3178425c", "1c4cb29c", 2027)
    assert len(version.record["recipe"]["stages"]) == 2
    assert [row["score"] for row in version.scores if row["metric"] == "chrF"] == ["3.11", "1.65"]


def test_a_stage_is_not_trained_again_when_only_the_layout_of_its_files_differs(store):
    for path in (store / "vocabulary").glob("*.json"):
        path.write_text(path.read_text() + "\n")
    header, *rows = (store / "train.tsv").read_text().splitlines()
    (store / "train.tsv").write_text(f"{header}\tnote\n" + "".join(f"{row}\tnew\n" for row in rows))
    assert train(store, warmup=0.1) == (first_key(store), False)


@pytest.mark.parametrize("change", [{"method": "next"}, {"seed": 14}, {"warmup": 0.5}])
def test_another_method_seed_or_setting_trains_beside_it(store, change):
    key, was_trained = train(store, **change)
    assert was_trained and key != first_key(store)
    assert all((store / "stages" / one / "weights.safetensors").exists() for one in (key, first_key(store)))


def test_damaged_weights_are_never_used(store, caplog):
    weights = store / "stages" / first_key(store) / "weights.safetensors"
    with weights.open("r+b") as file:
        file.seek(20_000)
        file.write(bytes(1000))
    damaged = file_digest(weights)
    assert train(store) == (first_key(store), True)
    assert "is damaged" in caplog.text and file_digest(weights) != damaged
