# Reading sources and test sets. Each source ends as parts, which `collect_source` joins.

from parlata.wiring import lexicon, sources


rule read_parallel:
    input:
        files=sources.table_files,
        partner_files=sources.partner_files,
        fingerprint=fingerprint(sources.table_files, sources.partner_files),
        packs=lambda w: packs(*plan.languages(w)),
    output:
        links="{results}/{lang}/sources/{source}/parts/table.links.tsv",
        mono="{results}/{lang}/sources/{source}/parts/table.mono.jsonl",
        notes="{results}/{lang}/sources/{source}/parts/table.notes.json",
    log:
        "{results}/logs/{lang}/read_parallel/{source}.log",
    benchmark:
        "{results}/logs/{lang}/read_parallel/{source}.benchmark.tsv"
    group:
        site.group("reading")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=1000, minutes=10, megabytes_per_input_mb=10, minutes_per_input_mb=0.1, grouped=True
        ),
    params:
        job=job("sources.parallel:read_parallel"),
        languages=plan.languages,
        layout=lambda w: sources.table(w).layout().plain(),
    script:
        "../workflow_scripts/run_job.py"


rule read_monolingual:
    input:
        files=sources.text_files,
        fingerprint=fingerprint(sources.text_files),
        packs=sources.reading_packs,
    output:
        mono=temp("{results}/{lang}/sources/{source}/parts/text.mono.jsonl"),
        notes="{results}/{lang}/sources/{source}/parts/text.notes.json",
    log:
        "{results}/logs/{lang}/read_monolingual/{source}.log",
    group:
        site.group("reading")
    conda:
        MAIN_ENV
    threads: sources.ocr_threads
    resources:
        **site.needs(
            megabytes=2000, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=1, grouped=True
        ),
    params:
        job=job("sources.monolingual:read_monolingual"),
        cache="{results}/cache/ocr",
        language=lambda w: plan.source(w).language or w.lang,
    script:
        "../workflow_scripts/run_job.py"


rule read_test_set:
    """A pair table. Further references follow in columns such as scn.2."""
    input:
        files=sources.table_files,
        partner_files=sources.partner_files,
        fingerprint=fingerprint(sources.table_files, sources.partner_files),
        packs=lambda w: packs(*sources.table(w).languages(w.lang)),
    output:
        table="{results}/{lang}/test_sets/{test_set}.tsv",
        notes="{results}/{lang}/test_sets/{test_set}.json",
    log:
        "{results}/logs/{lang}/read_test_set/{test_set}.log",
    group:
        site.group("reading")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=2000, minutes=5, megabytes_per_input_mb=10, minutes_per_input_mb=0.1, grouped=True
        ),
    params:
        job=job("sources.parallel:read_test_set"),
        languages=lambda w: sources.table(w).languages(w.lang),
        layout=lambda w: sources.table(w).layout().plain(),
    script:
        "../workflow_scripts/run_job.py"


rule read_journal:
    """sentences.jsonl: a line for each document, with its sentences in the two languages (sources/bitext.py)."""
    input:
        files=sources.document_files,
        fingerprint=fingerprint(sources.document_files),
        trusted=sources.known_words,
        packs=sources.reading_packs,
    output:
        sentences="{results}/{lang}/sources/{source}/parts/journal/{shard}.sentences.jsonl",
        layout="{results}/{lang}/sources/{source}/parts/journal/{shard}.layout.json",
        notes="{results}/{lang}/sources/{source}/parts/journal/{shard}.reading.json",
    log:
        "{results}/logs/{lang}/read_journal/{source}/{shard}.log",
    benchmark:
        "{results}/logs/{lang}/read_journal/{source}/{shard}.benchmark.tsv"
    group:
        site.group("reading")
    conda:
        MAIN_ENV
    threads: sources.ocr_threads
    resources:
        **site.needs(
            megabytes=2000, minutes=10, megabytes_per_input_mb=10, minutes_per_input_mb=1, grouped=True
        ),
    params:
        job=job("sources.journal:read_journal"),
        cache="{results}/cache/ocr",
        names=lambda w: list(sources.shard(w)),
        languages=plan.languages,
        first_language=lambda w: plan.source(w).first_language,
        keep_glossaries=lambda w: plan.source(w).keep_glossaries,
    script:
        "../workflow_scripts/run_job.py"


rule read_documents:
    """The same files as read_journal."""
    input:
        files=sources.document_files,
        fingerprint=fingerprint(sources.document_files),
        trusted=sources.known_words,
        packs=sources.reading_packs,
    output:
        sentences="{results}/{lang}/sources/{source}/parts/documents/{shard}.sentences.jsonl",
        layout="{results}/{lang}/sources/{source}/parts/documents/{shard}.layout.json",
        notes="{results}/{lang}/sources/{source}/parts/documents/{shard}.reading.json",
    log:
        "{results}/logs/{lang}/read_documents/{source}/{shard}.log",
    benchmark:
        "{results}/logs/{lang}/read_documents/{source}/{shard}.benchmark.tsv"
    group:
        site.group("reading")
    conda:
        MAIN_ENV
    threads: sources.ocr_threads
    resources:
        **site.needs(
            megabytes=2000, minutes=10, megabytes_per_input_mb=10, minutes_per_input_mb=1, grouped=True
        ),
    params:
        job=job("sources.documents:read_documents"),
        cache="{results}/cache/ocr",
        documents=sources.documents,
        languages=plan.languages,
        one_sentence_per_line=lambda w: plan.source(w).one_sentence_per_line,
    script:
        "../workflow_scripts/run_job.py"


rule collect_source:
    """aligned.tsv: id, document, location, score, the two texts. mono.jsonl: id, title, language, text."""
    input:
        part_links=expand(
            "{{results}}/{{lang}}/sources/{{source}}/parts/{part}.links.tsv", part=sources.paired_parts
        ),
        part_mono=expand(
            "{{results}}/{{lang}}/sources/{{source}}/parts/{part}.mono.jsonl", part=sources.parts
        ),
        part_notes=expand(
            "{{results}}/{{lang}}/sources/{{source}}/parts/{part}.notes.json", part=sources.parts
        ),
    output:
        aligned="{results}/{lang}/sources/{source}/aligned.tsv",
        mono="{results}/{lang}/sources/{source}/mono.jsonl",
        notes="{results}/{lang}/sources/{source}/reading.json",
    log:
        "{results}/logs/{lang}/collect_source/{source}.log",
    group:
        site.group(lexicon.stage)
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=500, minutes=10, minutes_per_input_mb=0.02, grouped=True),
    params:
        job=job("corpus.collect:collect_source"),
        name="{source}",
        left_out=sources.left_out,
        languages=plan.languages,
    script:
        "../workflow_scripts/run_job.py"
