"""The script of every rule: it calls the function that the rule's `job` param names."""

from parlata.runtime.job import run

run(snakemake)  # noqa: F821
