# What the aligner and the miner know of a language's words before they start.

from parlata.wiring import align, corpus, lexicon, people, sources


rule read_dictionary:
    """A pair for each sense of each entry. From here on, it goes the way of a parallel source."""
    input:
        files=sources.table_files,
        partner_files=sources.partner_files,
        fingerprint=fingerprint(sources.table_files, sources.partner_files),
        packs=lambda w: packs(*plan.languages(w)),
    output:
        links="{results}/{lang}/sources/{source}/parts/entries.links.tsv",
        mono="{results}/{lang}/sources/{source}/parts/entries.mono.jsonl",
        notes="{results}/{lang}/sources/{source}/parts/entries.notes.json",
    log:
        "{results}/logs/{lang}/read_dictionary/{source}.log",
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
        by_sense=True,
        languages=plan.languages,
        layout=lambda w: plan.source(w).layout().plain(),
    script:
        "../workflow_scripts/run_job.py"


rule gather_trusted:
    """A pair table with a source column: parallel sources, dictionaries and reviews, less held-out text."""
    input:
        source_links=expand("{{results}}/{{lang}}/sources/{source}/aligned.tsv", source=lexicon.teachers),
        test_sets=expand("{{results}}/{{lang}}/test_sets/{name}.tsv", name=corpus.outside_test_sets),
        reviews=branch(people.has_reviews, then="{results}/{lang}/review/verdicts.tsv"),
        packs=corpus.guard_packs,
    output:
        trusted="{results}/{lang}/lexicon/{pair}.tsv",
        notes="{results}/{lang}/lexicon/{pair}.json",
    log:
        "{results}/logs/{lang}/gather_trusted/{pair}.log",
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1500, minutes=10, megabytes_per_input_mb=12, minutes_per_input_mb=0.4),
    params:
        job=job("corpus.trusted:gather_trusted"),
        source_names=lexicon.teachers,
        filters=lexicon.teachers_filters,
        dictionaries=lexicon.dictionaries,
        languages=pair,
        split=lambda w: plan.entry(w).split.plain(),
        store=lambda w: f"{plan.store(w)}/splits",
    script:
        "../workflow_scripts/run_job.py"


rule learn_lexicon:
    """The word links of the trusted pairs and of every shard's draft (lexicon/lexicon.py)."""
    input:
        trusted=lexicon.trusted,
        drafts=expand("{{results}}/{{lang}}/sources/{{source}}/parts/drafts/{shard}.tsv", shard=align.drafted),
        finished=expand(
            "{{results}}/{{lang}}/sources/{{source}}/parts/drafts/{shard}.json", shard=align.drafted
        ),
    output:
        lexicon="{results}/{lang}/sources/{source}/lexicon.npz",
    log:
        "{results}/logs/{lang}/learn_lexicon/{source}.log",
    benchmark:
        "{results}/logs/{lang}/learn_lexicon/{source}.benchmark.tsv"
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=2000, minutes=15, minutes_per_input_mb=0.1),
    params:
        job=job("lexicon.learning:learn_lexicon"),
        languages=plan.languages,
    script:
        "../workflow_scripts/run_job.py"
