# From Wikipedia's dumps to mined links and monolingual text; and the same scoring for a noisy table.

from parlata.wiring import wikipedia
from parlata.wiring.wikipedia import WHOLE, WIKI


rule read_wiki:
    """own.jsonl: id, revision, title and sentences of each article."""
    input:
        dump=partial(wikipedia.dump_files, plan, "dump"),
        packs=lambda w: wikipedia.reading_packs(w.lang),
    output:
        articles=f"{WIKI}/own.jsonl",
        notes=f"{WIKI}/own.notes.json",
    log:
        f"{LOGS}/read_wiki/{{source}}.log",
    conda:
        ENV
    threads: 8
    resources:
        **needs(megabytes=3000, minutes=15, minutes_per_input_mb=0.1),
    params:
        job=job("sources.wikipedia.read:read_wiki"),
        language="{lang}",
        skip_categories=lambda w: plan.source(w).skip_categories,
    script:
        JOB


rule read_partner_wiki:
    """partner.jsonl: the linked articles, like own.jsonl. article_links.tsv: id, partner_id."""
    input:
        own_articles=f"{WIKI}/own.jsonl",
        langlinks=lambda w: wikipedia.dump_files(plan, "langlinks", w)[0],
        dump=partial(wikipedia.dump_files, plan, "partner_dump"),
        indexes=partial(wikipedia.dump_files, plan, "partner_index"),
        packs=lambda w: wikipedia.reading_packs(plan.source(w).partner),
    output:
        articles=f"{WIKI}/partner.jsonl",
        links=f"{WIKI}/article_links.tsv",
        notes=f"{WIKI}/partner.notes.json",
    log:
        f"{LOGS}/read_partner_wiki/{{source}}.log",
    conda:
        ENV
    threads: 8
    resources:
        **needs(megabytes=3000, minutes=15, minutes_per_input_mb=0.05),
    params:
        job=job("sources.wikipedia.read:read_partner"),
        language=lambda w: plan.source(w).partner,
        prefix=lambda w: wikipedia.partner_prefix(plan.source(w)),
        skip_categories=lambda w: plan.source(w).skip_categories,
    script:
        JOB


rule mine_articles:
    """A pair table whose document is the title, with partner_title, revision and partner_revision."""
    input:
        articles=f"{WIKI}/own.jsonl",
        partner_articles=f"{WIKI}/partner.jsonl",
        article_links=f"{WIKI}/article_links.tsv",
        encoder=plan.encoder,
    output:
        links=f"{WIKI}/mined/{{shard}}.tsv",
        notes=f"{WIKI}/mined/{{shard}}.notes.json",
    log:
        f"{LOGS}/mine_articles/{{source}}-{{shard}}.log",
    conda:
        ENV
    threads: 8
    resources:
        **needs(
            megabytes=5000,
            minutes=30,
            megabytes_per_input_mb=8,
            minutes_per_input_mb=0.5,
            gpu=True,
            resumes=plan.embeddings,
        ),
    params:
        job=job("align.mining.articles:mine_articles"),
        languages=plan.languages,
        method=lambda w: plan.source(w).method,
        shard="{shard}",
        shards=lambda w: wikipedia.shard_count(plan.source(w)),
        cache=plan.embeddings,
    script:
        JOB


rule gather_wikipedia:
    """The shards' links, best first, and each article's unmined sentences, one a line."""
    input:
        unpack(partial(wikipedia.gathered, plan)),
        articles=f"{WIKI}/own.jsonl",
    output:
        links=f"{SOURCE}/parts/{WHOLE}.links.tsv",
        mono=f"{SOURCE}/parts/{WHOLE}.mono.jsonl",
        notes=f"{SOURCE}/parts/{WHOLE}.notes.json",
    log:
        f"{LOGS}/gather_wikipedia/{{source}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=10, megabytes_per_input_mb=10, minutes_per_input_mb=0.1),
    params:
        job=job("sources.wikipedia.gather:gather_wikipedia"),
        language="{lang}",
        languages=plan.languages,
        min_score=lambda w: plan.source(w).cleaning().min_score,
        max_per_template=lambda w: plan.source(w).max_mono_per_template,
    script:
        JOB


rule rescore_parallel:
    """The table's pairs with the miner's score; the table's own score moves to given_score."""
    input:
        table_links=f"{SOURCE}/parts/table.links.tsv",
        table_mono=f"{SOURCE}/parts/table.mono.jsonl",
        table_notes=f"{SOURCE}/parts/table.notes.json",
        encoder=plan.encoder,
    output:
        links=f"{PART}.links.tsv",
        mono=f"{PART}.mono.jsonl",
        notes=f"{PART}.notes.json",
    log:
        f"{LOGS}/rescore_parallel/{{source}}-{{shard}}.log",
    wildcard_constraints:
        shard="rescored",
    conda:
        ENV
    threads: 8
    resources:
        **needs(
            megabytes=5000,
            minutes=30,
            megabytes_per_input_mb=50,
            minutes_per_input_mb=1,
            gpu=True,
            resumes=plan.embeddings,
        ),
    params:
        job=job("align.mining.rescore:rescore_table"),
        cache=plan.embeddings,
    script:
        JOB
