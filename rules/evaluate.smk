# Scores.

from parlata.wiring import scoring


rule score_test_set:
    input:
        unpack(partial(scoring.scoring_inputs, plan)),
    output:
        scores=SCORES,
    log:
        f"{LOGS}/score_test_set/{{test_set}}.{{pair}}.log",
    conda:
        ENV
    resources:
        mem_mb=1000,
        runtime=20,
    params:
        job=job("evaluate.scores:score_test_set"),
        name=lambda w: w.test_set,
        direction=pair_of,
        models=partial(scoring.scored_models, plan),
    script:
        JOB


rule join_scores:
    """scores.tsv: model, test_set, direction, space, references, subset, metric, score, low, high, signature."""
    input:
        parts=partial(scoring.score_parts, plan),
    output:
        scores=f"{LANG}/scores.tsv",
    log:
        f"{LOGS}/join_scores.log",
    conda:
        ENV
    resources:
        mem_mb=500,
        runtime=5,
    params:
        job=job("evaluate.scores:join_scores"),
    script:
        JOB
