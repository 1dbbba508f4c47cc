# Tuning the aligner and examining the encoder. Ask for these by path: no named target builds them.

from parlata.wiring import translations, tuning


rule tune_aligner:
    """summary.json: the best thresholds, and accuracy on held-out documents. sweep.tsv: a row a setting."""
    input:
        unpack(partial(tuning.gold_inputs, plan)),
        encoder=plan.encoder,
        scale=partial(translations.scale, plan),
    output:
        summary=f"{SOURCE}/tuning/summary.json",
        sweep=f"{SOURCE}/tuning/sweep.tsv",
        curve=f"{SOURCE}/tuning/curve.png",
    log:
        f"{LOGS}/tune_aligner/{{source}}.log",
    conda:
        ENV
    threads: 4
    resources:
        **needs(megabytes=3000, minutes=30, megabytes_per_input_mb=50, minutes_per_input_mb=30, gpu=True),
    params:
        job=job("align.tuning:tune_aligner"),
        name=lambda w: w.source,
        caches=partial(tuning.caches, plan),
        languages=plan.languages,
        thresholds=lambda w: plan.config(w).encoder.thresholds.plain(),
    script:
        JOB


rule diagnose_encoder:
    """retrieval.tsv has a row for each other language; text_types.tsv for each type and lines joined."""
    input:
        unpack(partial(tuning.diagnostic_inputs, plan)),
        encoder=plan.encoder,
    output:
        retrieval=f"{LANG}/diagnostics/retrieval.tsv",
        text_types=f"{LANG}/diagnostics/text_types.tsv",
    log:
        f"{LOGS}/diagnose_encoder.log",
    conda:
        ENV
    threads: 8
    resources:
        **needs(megabytes=4000, minutes=30, megabytes_per_input_mb=50, minutes_per_input_mb=30, gpu=True),
    params:
        job=job("align.diagnostics:diagnose_encoder"),
        languages=partial(tuning.diagnosed_languages, plan),
        types_column=lambda w: tuning.diagnostics(plan, w).types_column,
        cache=lambda w: f"{w.results}/cache/{w.lang}/diagnostics.sqlite",
    script:
        JOB
