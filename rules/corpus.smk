"""From each source's links to one guarded corpus for each language pair."""

from parlata.wiring import sources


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
        mem_mb=500,
        runtime=20,
    params:
        job=job("corpus.collect:collect_source"),
        name="{source}",
        languages=plan.languages,
    script:
        JOB


rule clean_pairs:
    """pairs.tsv has the columns of aligned.tsv; rejected.tsv adds reason and detail."""
    input:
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
        mem_mb=2000,
        runtime=60,
    params:
        job=job("corpus.clean:clean_pairs"),
        name="{source}",
        filters=lambda w: plan.source(w).cleaning().plain(),
    script:
        JOB
