# Scores.

from parlata.wiring import scoring
from parlata.wiring.plan import SENTENCE_SCORES
from parlata.wiring.resources import gpu_prefix
from parlata.wiring.systems import test_set_of

COMET_ENV = str(ROOT / "envs" / "comet.yaml")
COMET_WORKER = ROOT / "workflow_scripts" / "comet_worker.py"


rule import_translations:
    """Another system's output, as one line for each row of the test set."""
    input:
        file=lambda w: plan.local(scoring.imported_output(plan, w).path),
        table=lambda w: test_set_of(plan, w).table,
    output:
        translations=scoring.IMPORTED,
    log:
        f"{LOGS}/import_translations/{{model}}/{{test_set}}.{{pair}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=5),
    params:
        job=job("evaluate.imported:import_translations"),
        column=lambda w: scoring.imported_output(plan, w).column,
        direction=pair_of,
    script:
        JOB


rule find_seen:
    """The test lines that another system was trained on: line, match, trained_on."""
    input:
        unpack(partial(scoring.seen_inputs, plan)),
    output:
        seen=scoring.SEEN,
    log:
        f"{LOGS}/find_seen/{{model}}/{{test_set}}.{{pair}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=2000, minutes=10, minutes_per_input_mb=0.05),
    params:
        job=job("evaluate.imported:find_seen"),
        direction=pair_of,
    script:
        JOB


rule prepare_comet:
    input:
        worker=ancient(COMET_WORKER),
    output:
        folder=directory(f"{plan.downloads}/comet/{{encoder}}"),
    log:
        f"{plan.downloads}/logs/comet-{{encoder}}.log",
    localrule: True
    conda:
        COMET_ENV
    resources:
        **needs(megabytes=8000, minutes=120),
    params:
        python=lambda w: scoring.comet_of(plan, w).python,
        model=lambda w: scoring.comet_of(plan, w).model,
        advice="COMET needs its model, and its own environment: add --sdm conda, or set evaluation.comet.python.",
    shell:
        "{params.python:q} {input.worker:q} prepare {output:q} {params.model:q} 2>&1 | tee {log:q}"
        " || {{ echo Error: {params.advice:q} | tee -a {log:q} >&2; exit 1; }}"


rule score_comet:
    """model, line, score: the mean over a line's references."""
    input:
        worker=COMET_WORKER,
        model=lambda w: scoring.comet_folder(plan, plan.entry(w).evaluation.comet),
        table=lambda w: test_set_of(plan, w).table,
        translations=lambda w: list(scoring.job_outputs(plan, w).values()),
    output:
        scores=scoring.COMET_SCORES,
    log:
        f"{LOGS}/score_comet/{{test_set}}.{{pair}}.log",
    conda:
        COMET_ENV
    threads: 4
    resources:
        **needs(megabytes=8000, minutes=240, gpu=True),
    params:
        on_its_gpu=lambda w, resources: gpu_prefix(resources),
        python=lambda w: plan.entry(w).evaluation.comet.python,
        systems=lambda w: [word for named in scoring.job_outputs(plan, w).items() for word in named],
    shell:
        "{params.on_its_gpu:q} {params.python:q} {input.worker:q} score {input.model:q} {input.table:q} {wildcards.pair}"
        " {threads} {output:q} {params.systems:q} 2>&1 | tee {log:q}"


rule score_test_set:
    """One direction's share of scores.tsv and comparisons.tsv. sentences.tsv: model, line, metric, score."""
    input:
        unpack(partial(scoring.scoring_inputs, plan)),
    output:
        scores=SCORES,
        comparisons=scoring.COMPARISONS,
        sentences=SENTENCE_SCORES,
        notes=scoring.SCORE_NOTES,
    log:
        f"{LOGS}/score_test_set/{{test_set}}.{{pair}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=2500, minutes=20, megabytes_per_input_mb=500, minutes_per_input_mb=5),
    params:
        job=job("evaluate.scores:score_test_set"),
        name=lambda w: w.test_set,
        direction=pair_of,
        writes=partial(scoring.writes, plan),
        reference_names=partial(scoring.reference_names, plan),
        seen_by=partial(scoring.seen_by, plan),
        comet_model=lambda w: (comet := plan.entry(w).evaluation.comet) and comet.model,
        lower_is_better=partial(scoring.lower_is_better, plan),
        options=lambda w: plan.entry(w).evaluation.model_dump(include={"lowercase", "normalize_ter"}),
    script:
        JOB


rule join_scores:
    """scores.tsv: model, test_set, direction, space, references, subset, metric, score, low, high, signature."""
    input:
        unpack(partial(scoring.join_inputs, plan)),
    output:
        scores=f"{LANG}/scores.tsv",
        comparisons=f"{LANG}/comparisons.tsv",
        seeds=f"{LANG}/seeds.tsv",
        forgetting=f"{LANG}/forgetting.tsv",
    log:
        f"{LOGS}/join_scores.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=5),
    params:
        job=job("evaluate.join:join_scores"),
        recipes=lambda w: {s.name: s.recipe for s, _ in scoring.scored_systems(plan, w)},
        bases=lambda w: [[s.name, way, s.base] for s, way in scoring.scored_systems(plan, w) if s.base],
    script:
        JOB
