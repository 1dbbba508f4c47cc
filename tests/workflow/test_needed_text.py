import invented
from support import workflow


def test_a_back_translation_with_no_text_is_refused_before_anything_trains(tmp_path):
    made = invented.pairs(40)
    invented.save(tmp_path / "pairs.tsv", made)
    (tmp_path / "text.txt").write_text(made[0].text)  # The guard removes it.
    invented.save(tmp_path / "test.tsv", made[:1])
    data = {"type": "back_translation", "by": "phrases", "directions": ["own-duo"]}
    entry = {
        "sources": {
            "pairs": {"type": "parallel", "partner": "duo", "path": "pairs.tsv"},
            "text": {"type": "monolingual", "path": "text.txt"},
        },
        "test_sets": {"outside": {"partner": "duo", "path": "test.tsv"}},
        "models": ["mine"],
    }
    config = {"languages": {"uno": entry}, "recipes": {"mine": {"stages": [{"data": [data]}]}}}
    said = workflow(tmp_path, "uno", "-n", config=config, succeeds=False)
    assert "the recipe 'mine' has no monolingual duo text for its back-translation" in said

    data["directions"] = ["duo-own"]
    phrases = "results/uno/training/phrases/phrases"
    said = workflow(tmp_path, phrases, "--keep-going", config=config, succeeds=False)
    assert "the recipe 'mine' has no monolingual uno text" in said and not (tmp_path / phrases).exists()
