# From Wikipedia's dumps to mined links and monolingual text; and the same scoring for a noisy table.

from parlata.planning import dumps
from parlata.wiring import encoder, lexicon, wikipedia


rule read_wiki:
    """own.jsonl: id, revision, title and sentences of each article."""
    input:
        dump=wikipedia.dump,
        fingerprint=fingerprint(wikipedia.dump),
        packs=lambda w: wikipedia.reading_packs(w.lang),
    output:
        articles="{results}/{lang}/sources/{source}/wikipedia/own.jsonl",
        notes="{results}/{lang}/sources/{source}/wikipedia/own.notes.json",
    log:
        "{results}/logs/{lang}/read_wiki/{source}.log",
    benchmark:
        "{results}/logs/{lang}/read_wiki/{source}.benchmark.tsv"
    conda:
        MAIN_ENV
    threads: 8
    resources:
        **site.needs(megabytes=3000, minutes=15, minutes_per_input_mb=0.1),
    params:
        job=job("sources.wikipedia.read:read_wiki"),
        language="{lang}",
        skip_categories=lambda w: plan.source(w).skip_categories,
    script:
        "../workflow_scripts/run_job.py"


rule read_partner_wiki:
    """partner.jsonl: the linked articles, like own.jsonl. article_links.tsv: id, partner_id."""
    input:
        own_articles="{results}/{lang}/sources/{source}/wikipedia/own.jsonl",
        langlinks=wikipedia.langlinks,
        dump=wikipedia.partner_dump,
        indexes=wikipedia.partner_indexes,
        fingerprint=fingerprint(wikipedia.langlinks, wikipedia.partner_dump, wikipedia.partner_indexes),
        packs=lambda w: wikipedia.reading_packs(plan.source(w).partner),
    output:
        articles="{results}/{lang}/sources/{source}/wikipedia/partner.jsonl",
        links="{results}/{lang}/sources/{source}/wikipedia/article_links.tsv",
        notes="{results}/{lang}/sources/{source}/wikipedia/partner.notes.json",
    log:
        "{results}/logs/{lang}/read_partner_wiki/{source}.log",
    benchmark:
        "{results}/logs/{lang}/read_partner_wiki/{source}.benchmark.tsv"
    conda:
        MAIN_ENV
    threads: 8
    resources:
        **site.needs(megabytes=3000, minutes=15, minutes_per_input_mb=0.05),
    params:
        job=job("sources.wikipedia.read:read_partner"),
        language=lambda w: plan.source(w).partner,
        prefix=lambda w: dumps.partner_prefix(plan.source(w)),
        skip_categories=lambda w: plan.source(w).skip_categories,
    script:
        "../workflow_scripts/run_job.py"


rule mine_articles:
    """A pair table: document is the title; then partner_title, both revisions and the unmatched words."""
    input:
        articles="{results}/{lang}/sources/{source}/wikipedia/own.jsonl",
        partner_articles="{results}/{lang}/sources/{source}/wikipedia/partner.jsonl",
        article_links="{results}/{lang}/sources/{source}/wikipedia/article_links.tsv",
        trusted=lexicon.trusted,
        encoder=encoder.folder,
    output:
        links="{results}/{lang}/sources/{source}/wikipedia/mined/{shard}.tsv",
        notes="{results}/{lang}/sources/{source}/wikipedia/mined/{shard}.notes.json",
    log:
        "{results}/logs/{lang}/mine_articles/{source}-{shard}.log",
    benchmark:
        "{results}/logs/{lang}/mine_articles/{source}-{shard}.benchmark.tsv"
    conda:
        MAIN_ENV
    # Comparing sentences keeps only one core busy, so the shards share the cores.
    threads: lambda w: min(8, max(1, workflow.cores // len(wikipedia.shards(w))))
    resources:
        **site.needs(
            megabytes=5000,
            minutes=30,
            megabytes_per_input_mb=8,
            minutes_per_input_mb=0.5,
            gpu=True,
            resumes=encoder.cache,
        ),
    params:
        job=job("align.mining.articles:mine_articles"),
        languages=plan.languages,
        method=lambda w: plan.source(w).method,
        shard="{shard}",
        shards=lambda w: dumps.shard_count(plan.source(w)),
        max_per_template=lambda w: plan.source(w).cleaning().max_per_template,
        cache=encoder.cache,
    script:
        "../workflow_scripts/run_job.py"


rule gather_wikipedia:
    """The shards' links, best first, and the unmined sentences of our articles and of some of the partner's."""
    input:
        shard_links=expand(
            "{{results}}/{{lang}}/sources/{{source}}/wikipedia/mined/{shard}.tsv", shard=wikipedia.shards
        ),
        shard_notes=expand(
            "{{results}}/{{lang}}/sources/{{source}}/wikipedia/{job}.notes.json", job=wikipedia.earlier_jobs
        ),
        articles="{results}/{lang}/sources/{source}/wikipedia/own.jsonl",
        partner_articles=branch(
            wikipedia.has_partner, then="{results}/{lang}/sources/{source}/wikipedia/partner.jsonl"
        ),
        article_links=branch(
            wikipedia.has_partner, then="{results}/{lang}/sources/{source}/wikipedia/article_links.tsv"
        ),
    output:
        links="{results}/{lang}/sources/{source}/parts/articles.links.tsv",
        mono="{results}/{lang}/sources/{source}/parts/articles.mono.jsonl",
        notes="{results}/{lang}/sources/{source}/parts/articles.notes.json",
    log:
        "{results}/logs/{lang}/gather_wikipedia/{source}.log",
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=10, megabytes_per_input_mb=10, minutes_per_input_mb=0.1),
    params:
        job=job("sources.wikipedia.gather:gather_wikipedia"),
        language="{lang}",
        languages=plan.languages,
        min_score=lambda w: plan.source(w).cleaning().min_score,
        max_per_template=lambda w: plan.source(w).max_mono_per_template,
    script:
        "../workflow_scripts/run_job.py"


rule rescore_parallel:
    """The table's pairs with the miner's score; the table's own score moves to given_score."""
    input:
        table_links="{results}/{lang}/sources/{source}/parts/table.links.tsv",
        table_mono="{results}/{lang}/sources/{source}/parts/table.mono.jsonl",
        table_notes="{results}/{lang}/sources/{source}/parts/table.notes.json",
        trusted=lexicon.trusted,
        encoder=encoder.folder,
    output:
        links="{results}/{lang}/sources/{source}/parts/{shard}.links.tsv",
        mono="{results}/{lang}/sources/{source}/parts/{shard}.mono.jsonl",
        notes="{results}/{lang}/sources/{source}/parts/{shard}.notes.json",
    log:
        "{results}/logs/{lang}/rescore_parallel/{source}-{shard}.log",
    benchmark:
        "{results}/logs/{lang}/rescore_parallel/{source}-{shard}.benchmark.tsv"
    wildcard_constraints:
        shard="rescored",
    conda:
        MAIN_ENV
    threads: 8
    resources:
        **site.needs(
            megabytes=5000,
            minutes=30,
            megabytes_per_input_mb=50,
            minutes_per_input_mb=1,
            gpu=True,
            resumes=encoder.cache,
        ),
    params:
        job=job("align.mining.rescore:rescore_table"),
        max_per_template=lambda w: plan.source(w).cleaning().max_per_template,
        cache=encoder.cache,
    script:
        "../workflow_scripts/run_job.py"
