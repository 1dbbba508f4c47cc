"""The laptop models against copying, through the workflow: chrF in both directions, and minutes.

    ./run bench small [CORPUS [RECIPE ...]]

CORPUS is sicilian (the default), english, calabrese or piedmontese. A recipe's minutes run from the finished
corpus to its model; steps that it shares with an earlier recipe are counted again. The ratio is the last
recipe's mean chrF to that of the system before it, on the lines that no tuning saw.
"""

import shutil
import time
from statistics import mean

from benchmarks._corpora import CORPORA, chrf_rows
from support import workflow


def run(scratch, arguments):
    name, *recipes = arguments or ["sicilian"]
    corpus, recipes = CORPORA[name](), recipes or ["phrases", "small"]
    code = corpus.languages[0]
    workflow(scratch, "corpus", config=corpus.config(scratch, recipes))

    minutes = {"copy": 0}
    for recipe in recipes:
        shutil.rmtree(scratch / f"results/{code}/training/phrases", ignore_errors=True)
        start = time.perf_counter()
        workflow(scratch, f"results/{code}/models/{recipe}")
        minutes[recipe] = round((time.perf_counter() - start) / 60, 2)
    workflow(scratch, f"results/{code}/scores.tsv")

    scores = {system: {} for system in minutes}
    for row in chrf_rows(scratch / f"results/{code}/scores.tsv"):
        scores[row["model"]][row["task"]] = float(row["score"])
    leads = {
        row["task"]: f"{row['difference']} ({row['low']} to {row['high']}), p = {row['p']}"
        for row in chrf_rows(scratch / f"results/{code}/comparisons.tsv")
        if [row["against"], row["model"]] == [*scores][-2:]
    }
    print(f"{'chrF':28}", *(f"{system:>9}" for system in scores), "  the last less the one before")
    for task in scores["copy"]:
        print(f"{task:28}", *(f"{own[task]:9.1f}" for own in scores.values()), " ", leads[task])
    print(f"{'minutes':28}", *(f"{own:9.1f}" for own in minutes.values()))
    *_, before, last = (
        mean(own[task] for task in own if task.startswith("unseen")) for own in scores.values()
    )
    return {
        "corpus": name,
        "chrF": scores,
        "paired": leads,
        "minutes": minutes,
        "ratio": round(last / before, 3),
    }
