# Parlata: bilingual PDFs and Wikipedia dumps in; corpora, translation models and scores out.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/fetch.smk"
include: "rules/encoder.smk"
include: "rules/sources.smk"
include: "rules/lexicon.smk"
include: "rules/align.smk"
include: "rules/tuning.smk"
include: "rules/wikipedia.smk"
include: "rules/corpus.smk"
include: "rules/models.smk"
include: "rules/evaluate.smk"
include: "rules/people.smk"
include: "rules/proofs.smk"
include: "rules/report.smk"
include: "rules/release.smk"


rule all:
    default_target: True
    input:
        target(targets.everything, plan.main),


rule demo:
    input:
        target(targets.everything, plan.demo),


rule fetch:
    input:
        target(targets.downloads, plan.main),


rule corpus:
    input:
        target(targets.corpora, plan.main),


rule proofs:
    input:
        target(targets.proof_sheets, plan.main),


rule review:
    input:
        target(targets.review, plan.main),


rule rating:
    input:
        target(targets.rating, plan.main),


rule release:
    input:
        target(targets.release, plan.main),


rule export:
    input:
        target(targets.exports, plan.main),


for language in plan.main.languages:

    rule:
        name:
            language
        input:
            target(targets.everything, plan.main, language),
