# The `journal` and `documents` sources: read on a CPU, then align.

from parlata.wiring import translations


rule read_journal:
    """sentences.jsonl: a line for each document, with its sentences in the two languages (sources/bitext.py)."""
    input:
        pdf=lambda w: translations.files(plan, w)[0],
        packs=partial(translations.reading_packs, plan),
    output:
        sentences=f"{translations.READ}.sentences.jsonl",
        notes=f"{translations.READ}.reading.json",
    log:
        f"{LOGS}/read_{{type}}/{{source}}/{{shard}}.log",
    wildcard_constraints:
        type="journal",
    conda:
        ENV
    resources:
        **needs(megabytes=2000, minutes=10, megabytes_per_input_mb=10, minutes_per_input_mb=0.2),
    params:
        job=job("sources.journal:read_journal"),
        name=lambda w: next(iter(translations.documents(plan, w))),
        languages=plan.languages,
    script:
        JOB


rule read_documents:
    """The same files as read_journal."""
    input:
        files=partial(translations.files, plan),
        packs=partial(translations.reading_packs, plan),
    output:
        sentences=f"{translations.READ}.sentences.jsonl",
        notes=f"{translations.READ}.reading.json",
    log:
        f"{LOGS}/read_{{type}}/{{source}}/{{shard}}.log",
    wildcard_constraints:
        type="documents",
    conda:
        ENV
    resources:
        **needs(megabytes=2000, minutes=10, megabytes_per_input_mb=10, minutes_per_input_mb=0.2),
    params:
        job=job("sources.documents:read_documents"),
        documents=partial(translations.documents, plan),
        languages=plan.languages,
        one_sentence_per_line=lambda w: plan.source(w).one_sentence_per_line,
    script:
        JOB


rule align_translations:
    """links.tsv is a pair table whose score is the link's probability. mono.jsonl has the sentences left."""
    input:
        sentences=lambda w: f"{translations.read_prefix(plan, w)}.sentences.jsonl",
        reading=lambda w: f"{translations.read_prefix(plan, w)}.reading.json",
        encoder=plan.encoder,
        scale=partial(translations.scale, plan),
    output:
        links=f"{PART}.links.tsv",
        mono=f"{PART}.mono.jsonl",
        notes=f"{PART}.notes.json",
    log:
        f"{LOGS}/align_translations/{{source}}/{{shard}}.log",
    wildcard_constraints:
        shard=translations.SHARD,
    conda:
        ENV
    threads: partial(translations.threads, plan)
    resources:
        **needs(megabytes=4000, minutes=15, megabytes_per_input_mb=200, minutes_per_input_mb=5, gpu=True),
    params:
        job=job("align.translations:align_translations"),
        cache=plan.embeddings,
        languages=plan.languages,
        thresholds=lambda w: plan.config(w).encoder.thresholds.plain(),
    script:
        JOB
