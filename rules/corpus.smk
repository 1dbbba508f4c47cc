# From each source's links to one guarded corpus for each language pair.

from parlata.wiring import corpora, people, sources
from parlata.wiring.corpora import Corpora, pair_of


rule collect_source:
    """aligned.tsv: id, document, location, score, the two texts. mono.jsonl: id, title, language, text."""
    input:
        unpack(partial(sources.parts, plan)),
    output:
        aligned=f"{SOURCE}/aligned.tsv",
        mono=f"{SOURCE}/mono.jsonl",
        notes=f"{SOURCE}/reading.json",
    log:
        f"{LOGS}/collect_source/{{source}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=500, minutes=10, minutes_per_input_mb=0.02),
    params:
        job=job("corpus.collect:collect_source"),
        name=lambda w: w.source,
        languages=plan.languages,
    script:
        JOB


rule clean_pairs:
    """pairs.tsv has the columns of aligned.tsv, and those of reviews; rejected.tsv adds reason and detail."""
    input:
        unpack(partial(people.corrections, plan)),
        aligned=f"{SOURCE}/aligned.tsv",
        packs=lambda w: packs(*plan.languages(w)),
    output:
        pairs=f"{SOURCE}/pairs.tsv",
        rejected=f"{SOURCE}/rejected.tsv",
        notes=f"{SOURCE}/cleaning.json",
    log:
        f"{LOGS}/clean_pairs/{{source}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=2000, minutes=15, megabytes_per_input_mb=2, minutes_per_input_mb=0.3),
    params:
        job=job("corpus.clean:clean_pairs"),
        name=lambda w: w.source,
        filters=lambda w: plan.source(w).cleaning().plain(),
        realigns=lambda w: plan.source(w).type != "parallel",
    script:
        JOB


rule freeze_split:
    """Pair tables with a source column, copied from the store; drawn only if the store has none."""
    input:
        unpack(partial(corpora.split_inputs, plan)),
        unpack(partial(people.corrections, plan)),
    output:
        valid=f"{CORPUS}/valid.tsv",
        test=f"{CORPUS}/test.tsv",
        documents=f"{CORPUS}/held_out_documents.txt",
        notes=f"{CORPUS}/split.json",
    log:
        f"{LOGS}/freeze_split/{{pair}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1500, minutes=10, megabytes_per_input_mb=12, minutes_per_input_mb=0.1),
    params:
        job=job("corpus.frozen:freeze_split"),
        source_names=partial(corpora.split_sources, plan),
        languages=pair_of,
        split=lambda w: plan.entry(w).split.plain(),
        store=lambda w: f"{plan.store(w)}/splits/{w.pair}",
    script:
        JOB


rule select_pairs:
    """train.tsv, or train.NAME.tsv for a named training set. removed.tsv adds reason and detail."""
    input:
        unpack(partial(corpora.training_inputs, plan)),
    output:
        train=f"{CORPUS}/train{{subset}}.tsv",
        removed=f"{CORPUS}/removed{{subset}}.tsv",
        notes=f"{CORPUS}/train{{subset}}.json",
    log:
        f"{LOGS}/select_pairs/{{pair}}{{subset}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1500, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.1),
    params:
        job=job("corpus.training:select_pairs"),
        source_names=partial(corpora.training_sources, plan),
        languages=pair_of,
        held_out_names=lambda w: list(Corpora.of(plan, w).held_out()),
    script:
        JOB


rule select_sentences:
    """mono.tsv: source, document, language, text; a sentence a row. removed.tsv adds reason and detail."""
    input:
        unpack(partial(corpora.mono_inputs, plan)),
    output:
        mono=f"{LANG}/corpus/mono.tsv",
        removed=f"{LANG}/corpus/mono.removed.tsv",
        notes=f"{LANG}/corpus/mono.json",
    log:
        f"{LOGS}/select_sentences.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1500, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.1),
    params:
        job=job("corpus.training:select_sentences"),
        source_names=lambda w: list(Corpora.of(plan, w).sources),
        held_out_names=lambda w: list(Corpora.of(plan, w).held_out()),
    script:
        JOB
