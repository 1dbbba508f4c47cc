# Tuning the aligner and examining the encoder. Ask for these by path: no named target builds them.

from parlata.wiring import align, encoder, people, tuning


rule tune_aligner:
    """summary.json: the best thresholds, and accuracy on held-out documents. sweep.tsv: a row a setting."""
    input:
        gold=tuning.gold,
        fingerprint=fingerprint(tuning.gold),
        corrections=branch(people.has_reviews, then="{results}/{lang}/review/verdicts.tsv"),
        shard_sentences=align.all_sentences,
        drafts=expand("{{results}}/{{lang}}/sources/{{source}}/parts/drafts/{shard}.tsv", shard=align.drafted),
        lexicon=branch(align.has_lexicon, then="{results}/{lang}/sources/{source}/lexicon.npz"),
        encoder=encoder.folder,
        scale=encoder.scale,
    output:
        summary="{results}/{lang}/sources/{source}/tuning/summary.json",
        sweep="{results}/{lang}/sources/{source}/tuning/sweep.tsv",
        curve="{results}/{lang}/sources/{source}/tuning/curve.png",
    log:
        "{results}/logs/{lang}/tune_aligner/{source}.log",
    benchmark:
        "{results}/logs/{lang}/tune_aligner/{source}.benchmark.tsv"
    conda:
        MAIN_ENV
    threads: 4
    resources:
        **site.needs(megabytes=3000, minutes=30, megabytes_per_input_mb=50, minutes_per_input_mb=30, gpu=True),
    params:
        job=job("align.tuning:tune_aligner"),
        name="{source}",
        caches=lambda w: [encoder.cache(w, shard) for shard in align.shards(w)],
        languages=plan.languages,
        thresholds=lambda w: plan.config(w).encoder.thresholds.plain(),
    script:
        "../workflow_scripts/run_job.py"


rule diagnose_encoder:
    """retrieval.tsv has a row for each other language; text_types.tsv for each type and lines joined."""
    input:
        texts=tuning.diagnostic_texts,
        types=tuning.text_types,
        fingerprint=fingerprint(tuning.diagnostic_texts, tuning.text_types),
        encoder=encoder.folder,
    output:
        retrieval="{results}/{lang}/diagnostics/retrieval.tsv",
        text_types="{results}/{lang}/diagnostics/text_types.tsv",
    log:
        "{results}/logs/{lang}/diagnose_encoder.log",
    benchmark:
        "{results}/logs/{lang}/diagnose_encoder.benchmark.tsv"
    conda:
        MAIN_ENV
    threads: 8
    resources:
        **site.needs(megabytes=4000, minutes=30, megabytes_per_input_mb=50, minutes_per_input_mb=30, gpu=True),
    params:
        job=job("align.diagnostics:diagnose_encoder"),
        languages=tuning.diagnosed_languages,
        types_column=lambda w: tuning.diagnostics(w).types_column,
        cache="{results}/cache/{lang}/diagnostics.sqlite",
    script:
        "../workflow_scripts/run_job.py"
