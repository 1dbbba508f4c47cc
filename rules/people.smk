# Corrections, and sheets for native speakers. They are kept in the store, because Snakemake deletes a job's outputs.

from parlata.people.sheets.folder import digests
from parlata.wiring import align, corpus, evaluate as scoring, people


rule export_review:
    """Writes the sheet into the store. The listing has its path and its number of rows."""
    input:
        pairs="{results}/{lang}/sources/{source}/pairs.tsv",
        rejected="{results}/{lang}/sources/{source}/rejected.tsv",
        aligned="{results}/{lang}/sources/{source}/aligned.tsv",
        shard_sentences=align.all_sentences,
        packs=lambda w: packs(*plan.languages(w)),
    output:
        listing="{results}/{lang}/review/sheets/{source}.tsv",
        notes="{results}/{lang}/review/sheets/{source}.json",
    log:
        "{results}/logs/{lang}/export_review/{source}.log",
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1500, minutes=10, minutes_per_input_mb=0.05, grouped=True),
    params:
        job=job("people.review.outgoing:export_review"),
        name="{source}",
        settings=lambda w: plan.entry(w).people.review.plain(),
        low_is_good=people.low_is_good,
        outgoing=lambda w: f"{plan.store(w)}/review/outgoing",
    script:
        "../workflow_scripts/run_job.py"


rule export_suggestions:
    """As export_review, for what readers suggested to `parlata serve`. No source's name opens with _."""
    input:
        fingerprint=fingerprint(),
        reviews=branch(people.has_reviews, then="{results}/{lang}/review/verdicts.tsv"),
    output:
        listing="{results}/{lang}/review/sheets/_suggestions.tsv",
        notes="{results}/{lang}/review/sheets/_suggestions.json",
    log:
        "{results}/logs/{lang}/export_suggestions.log",
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=10),
    params:
        job=job("people.review.outgoing:export_suggestions"),
        folder=people.suggestion_folder,
        files=people.suggestion_files,
        corpora=lambda w: list(plan.corpora(w).pairs),
        size=lambda w: plan.entry(w).people.review.pairs,
        outgoing=lambda w: f"{plan.store(w)}/review/outgoing",
    script:
        "../workflow_scripts/run_job.py"


rule read_reviews:
    """verdicts.tsv: a row for each pair that a returned sheet judges (people/review/verdicts.py)."""
    input:
        fingerprint=fingerprint(),
    output:
        reviews="{results}/{lang}/review/verdicts.tsv",
        notes="{results}/{lang}/review/reading.json",
    log:
        "{results}/logs/{lang}/read_reviews.log",
    group:
        site.group("reading")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=2000, minutes=10, grouped=True),
    params:
        job=job("people.review.returned:read_reviews"),
        folder=lambda w: f"{plan.store(w)}/review/returned",
        sheets=lambda w: digests(f"{plan.store(w)}/review/returned"),
    script:
        "../workflow_scripts/run_job.py"


rule gather_corrections:
    """corrections.tsv: the sheets' verdicts, then those of the user's table. Only cleaning waits for it."""
    input:
        fingerprint=fingerprint(),
        reviews=branch(people.has_reviews, then="{results}/{lang}/review/verdicts.tsv"),
        packs=lambda w: packs(*people.text_languages(w)),
    output:
        corrections="{results}/{lang}/review/corrections.tsv",
        notes="{results}/{lang}/review/corrections.json",
    log:
        "{results}/logs/{lang}/gather_corrections.log",
    group:
        site.group("reading")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=2000, minutes=10, grouped=True),
    params:
        job=job("people.review.table:gather_corrections"),
        tables=people.table_digests,
        languages=people.text_languages,
        sources=lambda w: list(plan.entry(w).sources),
    script:
        "../workflow_scripts/run_job.py"


rule check_corrections:
    """outcomes.tsv: what came of each verdict. estimates.txt: what the sheets' random samples show."""
    input:
        corrections="{results}/{lang}/review/corrections.tsv",
        reading="{results}/{lang}/review/corrections.json",
        rejected=expand("{{results}}/{{lang}}/sources/{source}/rejected.tsv", source=corpus.paired_sources),
        kept=expand("{{results}}/{{lang}}/sources/{source}/pairs.tsv", source=corpus.paired_sources),
        train=expand("{{results}}/{{lang}}/corpus/{pair}/train.tsv", pair=corpus.pairs),
        removed=expand("{{results}}/{{lang}}/corpus/{pair}/removed.tsv", pair=corpus.pairs),
        mono_removed="{results}/{lang}/corpus/mono.removed.tsv",
        frozen=expand(
            "{{results}}/{{lang}}/corpus/{pair}/{part}.tsv", pair=corpus.pairs, part=["valid", "test"]
        ),
    output:
        outcomes="{results}/{lang}/review/outcomes.tsv",
        estimated="{results}/{lang}/review/estimates.txt",
        notes="{results}/{lang}/review/outcomes.json",
    log:
        "{results}/logs/{lang}/check_corrections.log",
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1500, minutes=10, minutes_per_input_mb=0.02, grouped=True),
    params:
        job=job("people.review.outcomes:check_corrections"),
    script:
        "../workflow_scripts/run_job.py"


rule export_rating:
    """Writes each rater's sheet, and their key, into the store. The listing has the sheets' paths."""
    input:
        table=scoring.test_table,
        translations=lambda w: list(people.rated_outputs(w).values()),
        scores="{results}/{lang}/scores/{test_set}.{pair}.tsv",
        sentence_scores="{results}/{lang}/scores/{test_set}.{pair}.sentences.tsv",
        packs=lambda w: packs(*pair(w)),
    output:
        listing="{results}/{lang}/rating/sheets/{test_set}.{pair}.tsv",
    log:
        "{results}/logs/{lang}/export_rating/{test_set}.{pair}.log",
    group:
        site.group("scoring")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=10, megabytes_per_input_mb=10, grouped=True),
    params:
        job=job("people.rating.outgoing:export_rating"),
        name="{test_set}",
        direction=pair,
        systems=lambda w: list(people.rated_outputs(w)),
        size=lambda w: plan.entry(w).people.rating.sentences,
        raters=lambda w: plan.entry(w).people.rating.raters,
        folder=lambda w: f"{plan.store(w)}/rating",
    script:
        "../workflow_scripts/run_job.py"


rule analyse_ratings:
    """Reads the store alone, so it needs no model. The columns are in docs/formats.md."""
    input:
        fingerprint=fingerprint(),
    output:
        systems="{results}/{lang}/rating/systems.tsv",
        agreement="{results}/{lang}/rating/agreement.tsv",
        correlations="{results}/{lang}/rating/correlations.tsv",
        ratings="{results}/{lang}/rating/ratings.tsv",
        notes="{results}/{lang}/rating/reading.json",
    log:
        "{results}/logs/{lang}/analyse_ratings.log",
    group:
        site.group("scoring")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=2000, minutes=30, grouped=True),
    params:
        job=job("people.rating.analysis:analyse_ratings"),
        folder=lambda w: f"{plan.store(w)}/rating",
        sheets=lambda w: digests(f"{plan.store(w)}/rating/returned"),
        key_files=lambda w: digests(f"{plan.store(w)}/rating/keys"),
    script:
        "../workflow_scripts/run_job.py"
