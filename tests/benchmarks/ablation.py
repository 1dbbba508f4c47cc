"""What each of `small`'s tricks is worth: its network's chrF with that one left out, on Sicilian and Italian.

    ./run bench ablation [UPDATES]

Six networks are trained, for as long as `small`'s unless UPDATES is given. A short schedule flatters the
tricks that speed up learning, and understates those against overfitting. The ratio is the whole recipe's mean
chrF to that of the best one without a trick.
"""

from statistics import mean

import yaml

from benchmarks._corpora import CORPORA, chrf_rows
from parlata import ROOT
from support import workflow

# Changes to the base, to the stage and to the recipe.
WITHOUT = {
    "no-muon": ({}, {"optimiser": "adamw", "learning_rate": 0.002}, {}),
    "no-head-start": ({"head_start": False}, {}, {}),
    "no-guided-attention": ({}, {"guided_attention": 0}, {}),
    "no-patchwork": ({}, {"patchwork": 0, "misspelling": 0}, {}),  # Only patchworks are misspelled.
    "no-noise": ({}, {"misspelling": 0, "subword_dropout": 0}, {}),
    "no-longest-input": ({}, {}, {"longest_input": 400}),
    "no-word-penalty": ({}, {}, {"unseen_word_penalty": 0}),
}


def run(scratch, arguments):
    small = yaml.safe_load((ROOT / "config/recipes.yaml").read_text("utf-8"))["small"]
    (stage,) = small["stages"]
    stage["max_steps"] = int(arguments[0]) if arguments else stage["max_steps"]
    recipes = {
        name: small | rest | {"base": small["base"] | base, "stages": [stage | own], "phrases": None}
        for name, (base, own, rest) in {"whole": ({}, {}, {}), **WITHOUT}.items()
    }
    config = CORPORA["sicilian"]().config(scratch, [*recipes], ["tuned_on"]) | {"recipes": recipes}
    workflow(scratch, "results/scn/scores.tsv", config=config)

    scores = {name: {} for name in ("copy", *recipes)}
    for row in chrf_rows(scratch / "results/scn/scores.tsv"):
        scores[row["model"]][row["task"]] = float(row["score"])
    cells = {name: {task: f"{x:.1f}" for task, x in own.items()} for name, own in scores.items()}
    for row in chrf_rows(scratch / "results/scn/comparisons.tsv"):
        if row["against"] == "whole":
            cells[row["model"]][row["task"]] += f" ({row['low']} to {row['high']})"
    print(f"{'chrF (change, 95%)':20}", *(f"{task:25}" for task in cells["copy"]))
    for name, own in cells.items():
        print(f"{name:20}", *(f"{cell:25}" for cell in own.values()))
    ratio = mean(scores["whole"].values()) / max(mean(scores[name].values()) for name in WITHOUT)
    return {"updates": stage["max_steps"], "chrF": scores, "ratio": round(ratio, 3)}
