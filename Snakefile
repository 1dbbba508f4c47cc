# Parlata: bilingual PDFs and Wikipedia dumps in; corpora, translation models and scores out.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/fetch.smk"
include: "rules/encoder.smk"
include: "rules/texts.smk"
include: "rules/translations.smk"
include: "rules/tuning.smk"
include: "rules/wikipedia.smk"
include: "rules/corpus.smk"
include: "rules/models.smk"
include: "rules/evaluate.smk"
include: "rules/people.smk"
include: "rules/report.smk"
include: "rules/release.smk"


rule all:
    default_target: True
    input:
        this_run.target(targets.everything, plan.main),


rule corpus:
    input:
        this_run.target(targets.corpora, plan.main),


rule fetch:
    input:
        this_run.target(targets.downloads, plan.main),


rule demo:
    input:
        this_run.target(targets.everything, plan.demo),


for language in plan.main.languages:

    rule:
        name:
            language
        input:
            this_run.target(targets.everything, plan.main, language),
