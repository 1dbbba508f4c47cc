"""The script of every rule. Snakemake reruns all jobs when this file changes, so it holds no logic."""

from parlata.runtime.job import run

run(snakemake)  # noqa: F821
