# Sheets for native speakers. They are kept in the store, because Snakemake deletes a job's outputs.

from parlata.wiring import people, tuning


rule export_review:
    """Writes the sheet into the store. The listing has its path and its number of rows."""
    input:
        pairs=f"{SOURCE}/pairs.tsv",
        aligned=f"{SOURCE}/aligned.tsv",
        shard_sentences=partial(tuning.shard_sentences, plan),
        packs=lambda w: packs(*plan.languages(w)),
    output:
        listing=f"{people.REVIEW_SHEETS}.tsv",
        notes=f"{people.REVIEW_SHEETS}.json",
    log:
        f"{LOGS}/export_review/{{source}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1500, minutes=10, minutes_per_input_mb=0.05),
    params:
        job=job("people.review.outgoing:export_review"),
        name=lambda w: w.source,
        size=lambda w: plan.entry(w).people.review.pairs,
        low_is_good=partial(people.low_is_good, plan),
        outgoing=lambda w: f"{plan.store(w)}/review/outgoing",
    script:
        JOB


rule read_reviews:
    """corrections.tsv: a row for each pair that has a verdict (verdicts.py)."""
    output:
        corrections=people.CORRECTIONS,
        notes=f"{LANG}/review/reading.json",
    log:
        f"{LOGS}/read_reviews.log",
    conda:
        ENV
    resources:
        **needs(megabytes=2000, minutes=10),
    params:
        job=job("people.review.returned:read_reviews"),
        folder=lambda w: f"{plan.store(w)}/review/returned",
        sheets=lambda w: people.contents(f"{plan.store(w)}/review/returned"),
    script:
        JOB


rule export_rating:
    """Writes each rater's sheet, and their key, into the store. The listing has the sheets' paths."""
    input:
        unpack(partial(people.rating_inputs, plan)),
        packs=lambda w: packs(*pair_of(w)),
    output:
        listing=people.RATING_SHEETS,
    log:
        f"{LOGS}/export_rating/{{test_set}}.{{pair}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=10, megabytes_per_input_mb=10),
    params:
        job=job("people.rating.outgoing:export_rating"),
        name=lambda w: w.test_set,
        direction=pair_of,
        systems=lambda w: list(people.rated_outputs(plan, w)),
        size=lambda w: plan.entry(w).people.rating.sentences,
        raters=lambda w: plan.entry(w).people.rating.raters,
        folder=lambda w: f"{plan.store(w)}/rating",
    script:
        JOB


rule analyse_ratings:
    """Reads the store alone, so it needs no model. The columns are in docs/people.md."""
    output:
        systems=f"{people.RATING}/systems.tsv",
        agreement=f"{people.RATING}/agreement.tsv",
        correlations=f"{people.RATING}/correlations.tsv",
        ratings=f"{people.RATING}/ratings.tsv",
        notes=f"{people.RATING}/reading.json",
    log:
        f"{LOGS}/analyse_ratings.log",
    conda:
        ENV
    resources:
        **needs(megabytes=2000, minutes=30),
    params:
        job=job("people.rating.analysis:analyse_ratings"),
        folder=lambda w: f"{plan.store(w)}/rating",
        sheets=lambda w: people.contents(f"{plan.store(w)}/rating/returned"),
        key_files=lambda w: people.contents(f"{plan.store(w)}/rating/keys"),
    script:
        JOB


rule review:
    input:
        this_run.target(people.review, plan.main),


rule rating:
    input:
        this_run.target(people.rating, plan.main),
