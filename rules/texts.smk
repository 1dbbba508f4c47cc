# Sources and test sets that need no aligning.

from parlata.wiring import sources


rule read_parallel:
    input:
        unpack(lambda w: sources.aligned_files(plan, plan.source(w), w.lang)),
    output:
        links=f"{SOURCE}/parts/table.links.tsv",
        mono=f"{SOURCE}/parts/table.mono.jsonl",
        notes=f"{SOURCE}/parts/table.notes.json",
    log:
        f"{LOGS}/read_parallel/{{source}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=10, megabytes_per_input_mb=10, minutes_per_input_mb=0.1),
    params:
        job=job("sources.parallel:read_parallel"),
        languages=plan.languages,
        layout=lambda w: plan.source(w).layout().plain(),
    script:
        JOB


rule read_monolingual:
    input:
        files=partial(sources.text_files, plan),
    output:
        mono=f"{SOURCE}/parts/text.mono.jsonl",
        notes=f"{SOURCE}/parts/text.notes.json",
    log:
        f"{LOGS}/read_monolingual/{{source}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.1),
    params:
        job=job("sources.monolingual:read_monolingual"),
        language=lambda w: plan.source(w).language or w.lang,
    script:
        JOB


rule read_test_set:
    """A pair table. Further references follow in columns such as scn.2."""
    input:
        unpack(lambda w: sources.aligned_files(plan, plan.test_set(w), w.lang)),
    output:
        table=f"{TEST_SET}.tsv",
        notes=f"{TEST_SET}.json",
    log:
        f"{LOGS}/read_test_set/{{test_set}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=5, megabytes_per_input_mb=10, minutes_per_input_mb=0.1),
    params:
        job=job("sources.parallel:read_test_set"),
        languages=lambda w: plan.test_set(w).languages(w.lang),
        layout=lambda w: plan.test_set(w).layout().plain(),
    script:
        JOB
