"""Parlata: bilingual PDFs and Wikipedia dumps in; corpora, translation models and scores out."""

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/fetch.smk"
include: "rules/texts.smk"
include: "rules/translations.smk"
include: "rules/wikipedia.smk"
include: "rules/corpus.smk"
