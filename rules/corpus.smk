# From each source's links to one guarded corpus for each language pair.

from parlata.planning.corpora import terms
from parlata.wiring import corpus, lexicon, people


rule clean_pairs:
    """pairs.tsv has the columns of aligned.tsv, and those of verdicts; rejected.tsv adds reason and detail."""
    input:
        aligned="{results}/{lang}/sources/{source}/aligned.tsv",
        corrections=branch(people.has_corrections, then="{results}/{lang}/review/corrections.tsv"),
        unaligned=branch(people.restores_pairs, then="{results}/{lang}/sources/{source}/mono.jsonl"),
        packs=lambda w: packs(*plan.languages(w)),
    output:
        pairs="{results}/{lang}/sources/{source}/pairs.tsv",
        rejected="{results}/{lang}/sources/{source}/rejected.tsv",
        notes="{results}/{lang}/sources/{source}/cleaning.json",
    log:
        "{results}/logs/{lang}/clean_pairs/{source}.log",
    benchmark:
        "{results}/logs/{lang}/clean_pairs/{source}.benchmark.tsv"
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=2000, minutes=15, megabytes_per_input_mb=2, minutes_per_input_mb=0.3, grouped=True
        ),
    params:
        job=job("corpus.clean:clean_pairs"),
        name="{source}",
        filters=lambda w: plan.source(w).cleaning().plain(),
    script:
        "../workflow_scripts/run_job.py"


rule freeze_split:
    """Pair tables with a source column, copied from the store; drawn only if the store has none."""
    input:
        source_pairs=expand("{{results}}/{{lang}}/sources/{source}/pairs.tsv", source=corpus.split_sources),
        trusted=lexicon.trusted,
        test_sets=corpus.earlier_test_sets,
    output:
        valid="{results}/{lang}/corpus/{pair}/valid.tsv",
        test="{results}/{lang}/corpus/{pair}/test.tsv",
        documents="{results}/{lang}/corpus/{pair}/held_out_documents.txt",
        notes="{results}/{lang}/corpus/{pair}/split.json",
    log:
        "{results}/logs/{lang}/freeze_split/{pair}.log",
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=1500, minutes=10, megabytes_per_input_mb=12, minutes_per_input_mb=0.1, grouped=True
        ),
    params:
        job=job("corpus.frozen:freeze_split"),
        source_names=corpus.split_sources,
        left_out=corpus.left_out_of_split,
        languages=pair,
        split=lambda w: plan.entry(w).split.plain(),
        store=corpus.split_store,
    script:
        "../workflow_scripts/run_job.py"


rule select_pairs:
    """train.tsv, or train.NAME.tsv for a named training set. removed.tsv adds reason and detail."""
    input:
        source_pairs=expand("{{results}}/{{lang}}/sources/{source}/pairs.tsv", source=corpus.training_sources),
        corrections=branch(people.takes_suggestions, then="{results}/{lang}/review/corrections.tsv"),
        own_sets=["{results}/{lang}/corpus/{pair}/valid.tsv", "{results}/{lang}/corpus/{pair}/test.tsv"],
        held_out=corpus.held_out_tables,
        documents=expand("{{results}}/{{lang}}/corpus/{pair}/held_out_documents.txt", pair=corpus.pairs),
        packs=corpus.guard_packs,
    output:
        train="{results}/{lang}/corpus/{pair}/train{subset}.tsv",
        removed="{results}/{lang}/corpus/{pair}/removed{subset}.tsv",
        notes="{results}/{lang}/corpus/{pair}/train{subset}.json",
    log:
        "{results}/logs/{lang}/select_pairs/{pair}{subset}.log",
    benchmark:
        "{results}/logs/{lang}/select_pairs/{pair}{subset}.benchmark.tsv"
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=1500, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.1, grouped=True
        ),
    params:
        job=job("corpus.training:select_pairs"),
        source_names=corpus.training_sources,
        languages=pair,
        held_out_names=corpus.held_out_names,
    script:
        "../workflow_scripts/run_job.py"


rule select_sentences:
    """mono.tsv: source, document, language, text; a sentence a row. removed.tsv adds the reason."""
    input:
        source_texts=expand("{{results}}/{{lang}}/sources/{source}/mono.jsonl", source=corpus.sources),
        corrections=branch(people.has_table, then="{results}/{lang}/review/corrections.tsv"),
        held_out=corpus.held_out_tables,
        documents=expand("{{results}}/{{lang}}/corpus/{pair}/held_out_documents.txt", pair=corpus.pairs),
        packs=corpus.guard_packs,
    output:
        mono="{results}/{lang}/corpus/mono.tsv",
        removed="{results}/{lang}/corpus/mono.removed.tsv",
        notes="{results}/{lang}/corpus/mono.json",
    log:
        "{results}/logs/{lang}/select_sentences.log",
    benchmark:
        "{results}/logs/{lang}/select_sentences.benchmark.tsv"
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=1500, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.1, grouped=True
        ),
    params:
        job=job("corpus.training:select_sentences"),
        source_names=corpus.sources,
        held_out_names=corpus.held_out_names,
    script:
        "../workflow_scripts/run_job.py"


rule check_permissions:
    """Each source's terms, and which redistributable source now holds each frozen or reviewed pair."""
    input:
        aligned=expand("{{results}}/{{lang}}/sources/{source}/aligned.tsv", source=corpus.open_sources),
        kept=expand("{{results}}/{{lang}}/sources/{source}/pairs.tsv", source=corpus.open_sources),
        unaligned=expand("{{results}}/{{lang}}/sources/{source}/mono.jsonl", source=corpus.open_sources),
        frozen=expand(
            "{{results}}/{{lang}}/corpus/{pair}/{part}.tsv", pair=corpus.pairs, part=["valid", "test"]
        ),
        corrections=branch(people.has_reviews, then="{results}/{lang}/review/corrections.tsv"),
    output:
        permissions="{results}/{lang}/corpus/permissions.json",
    log:
        "{results}/logs/{lang}/check_permissions.log",
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=1000, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.05, grouped=True
        ),
    params:
        job=job("corpus.permissions:check_permissions"),
        sources=lambda w: terms(plan.corpora(w).sources),
        test_sets=lambda w: terms(plan.corpora(w).given_test_sets),
    script:
        "../workflow_scripts/run_job.py"
