# Aligning the sentences of `journal` and `documents` sources.

from parlata.wiring import align, encoder


rule draft_alignment:
    """A pair table of the links that are sure without the encoder. It depends on no other shard."""
    input:
        sentences=align.sentences,
        encoder=encoder.folder,
    output:
        draft="{results}/{lang}/sources/{source}/parts/drafts/{shard}.tsv",
        finished="{results}/{lang}/sources/{source}/parts/drafts/{shard}.json",
    log:
        "{results}/logs/{lang}/draft_alignment/{source}/{shard}.log",
    benchmark:
        "{results}/logs/{lang}/draft_alignment/{source}/{shard}.benchmark.tsv"
    group:
        site.group("reading")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=1500, minutes=10, megabytes_per_input_mb=200, minutes_per_input_mb=2, grouped=True
        ),
    params:
        job=job("align.drafts:draft_alignment"),
        languages=plan.languages,
        thresholds=lambda w: plan.config(w).encoder.thresholds.plain(),
    script:
        "../workflow_scripts/run_job.py"


rule align_translations:
    """links.tsv is a pair table whose score is the link's probability. mono.jsonl has the sentences left."""
    input:
        sentences=align.sentences,
        reading=align.reading_notes,
        lexicon=branch(align.has_lexicon, then="{results}/{lang}/sources/{source}/lexicon.npz"),
        draft=branch(align.has_drafts, then="{results}/{lang}/sources/{source}/parts/drafts/{shard}.tsv"),
        finished=branch(align.has_drafts, then="{results}/{lang}/sources/{source}/parts/drafts/{shard}.json"),
        encoder=encoder.folder,
        scale=encoder.scale,
    output:
        links="{results}/{lang}/sources/{source}/parts/{shard}.links.tsv",
        mono="{results}/{lang}/sources/{source}/parts/{shard}.mono.jsonl",
        notes="{results}/{lang}/sources/{source}/parts/{shard}.notes.json",
    log:
        "{results}/logs/{lang}/align_translations/{source}/{shard}.log",
    benchmark:
        "{results}/logs/{lang}/align_translations/{source}/{shard}.benchmark.tsv"
    wildcard_constraints:
        shard=r"(doc|texts)\.[A-Za-z0-9_.-]+",
    group:
        site.group("aligning")
    conda:
        MAIN_ENV
    threads: align.threads
    resources:
        **site.needs(
            megabytes=4000,
            minutes=15,
            megabytes_per_input_mb=200,
            minutes_per_input_mb=5,
            gpu=True,
            grouped=True,
        ),
    params:
        job=job("align.translations:align_translations"),
        cache=encoder.cache,
        languages=plan.languages,
        thresholds=lambda w: plan.config(w).encoder.thresholds.plain(),
    script:
        "../workflow_scripts/run_job.py"
