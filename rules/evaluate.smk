# Scores.

from parlata.runtime.resources import gpu_prefix
from parlata.wiring import evaluate as scoring


rule import_translations:
    """Another system's output, as one line for each row of the test set."""
    input:
        file=scoring.imported_file,
        fingerprint=fingerprint(scoring.imported_file),
        table=scoring.test_table,
    output:
        translations="{results}/{lang}/imported/{model}/{test_set}.{pair}.txt",
    log:
        "{results}/logs/{lang}/import_translations/{model}/{test_set}.{pair}.log",
    group:
        site.group("importing")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=5, grouped=True),
    params:
        job=job("evaluate.imported:import_translations"),
        column=lambda w: scoring.imported(w).column,
        direction=pair,
    script:
        "../workflow_scripts/run_job.py"


rule find_seen:
    """The test lines that another system was trained on: line, match, trained_on."""
    input:
        trained_on=scoring.trained_on,
        fingerprint=fingerprint(scoring.trained_on),
        table=scoring.test_table,
        packs=lambda w: splitting_packs(*pair(w)),
    output:
        seen="{results}/{lang}/imported/{model}/{test_set}.{pair}.seen.tsv",
    log:
        "{results}/logs/{lang}/find_seen/{model}/{test_set}.{pair}.log",
    group:
        site.group("importing")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=2000, minutes=10, minutes_per_input_mb=0.05, grouped=True),
    params:
        job=job("evaluate.imported:find_seen"),
        direction=pair,
    script:
        "../workflow_scripts/run_job.py"


rule prepare_comet:
    input:
        worker=ancient(ROOT / "workflow_scripts" / "comet_worker.py"),
    output:
        folder=directory(f"{plan.downloads}/comet/{{encoder}}"),
    log:
        f"{plan.downloads}/logs/comet-{{encoder}}.log",
    localrule: True
    conda:
        "../envs/comet.yaml"
    resources:
        **site.needs(megabytes=8000, minutes=120),
    params:
        python=lambda w: scoring.comet_settings(w).python,
        model=lambda w: scoring.comet_settings(w).model,
        advice="COMET needs its model, and its own environment: add --sdm conda, or set evaluation.comet.python.",
    shell:
        "{params.python:q} {input.worker:q} prepare {output:q} {params.model:q} 2>&1 | tee {log:q}"
        " || {{ echo Error: {params.advice:q} | tee -a {log:q} >&2; exit 1; }}"


rule score_comet:
    """model, line, score: the mean over a line's references."""
    input:
        worker=ancient(ROOT / "workflow_scripts" / "comet_worker.py"),
        model=scoring.comet_folder,
        table=scoring.test_table,
        translations=scoring.translations,
    output:
        scores="{results}/{lang}/scores/{test_set}.{pair}.comet.tsv",
    log:
        "{results}/logs/{lang}/score_comet/{test_set}.{pair}.log",
    benchmark:
        "{results}/logs/{lang}/score_comet/{test_set}.{pair}.benchmark.tsv"
    conda:
        "../envs/comet.yaml"
    threads: 4
    resources:
        **site.needs(megabytes=8000, minutes=240, gpu=True),
    params:
        on_its_gpu=gpu_prefix,
        python=lambda w: plan.entry(w).evaluation.comet.python,
        systems=lambda w: [word for named in scoring.outputs(w).items() for word in named],
    shell:
        "{params.on_its_gpu:q} {params.python:q} {input.worker:q} score {input.model:q} {input.table:q} {wildcards.pair}"
        " {threads} {output:q} {params.systems:q} 2>&1 | tee {log:q}"


rule score_test_set:
    """One direction's share of scores.tsv and comparisons.tsv. sentences.tsv: model, line, metric, score."""
    input:
        table=scoring.test_table,
        translations=scoring.translations,
        seen=expand(
            "{{results}}/{{lang}}/imported/{model}/{{test_set}}.{{pair}}.seen.tsv", model=scoring.seen_by
        ),
        comet=branch(scoring.comet_folder, then=["{results}/{lang}/scores/{test_set}.{pair}.comet.tsv"]),
        metric_tables=scoring.metric_tables,
        pieces=scoring.spbleu_model,
        fingerprint=fingerprint(scoring.metric_tables, scoring.spbleu_model),
        packs=scoring.scoring_packs,
    output:
        scores="{results}/{lang}/scores/{test_set}.{pair}.tsv",
        comparisons="{results}/{lang}/scores/{test_set}.{pair}.comparisons.tsv",
        sentences="{results}/{lang}/scores/{test_set}.{pair}.sentences.tsv",
        notes="{results}/{lang}/scores/{test_set}.{pair}.json",
    log:
        "{results}/logs/{lang}/score_test_set/{test_set}.{pair}.log",
    benchmark:
        "{results}/logs/{lang}/score_test_set/{test_set}.{pair}.benchmark.tsv"
    group:
        site.group("scoring")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=2500, minutes=20, megabytes_per_input_mb=500, minutes_per_input_mb=5, grouped=True
        ),
    params:
        job=job("evaluate.scores:score_test_set"),
        name="{test_set}",
        direction=pair,
        writes=scoring.writes,
        reference_names=scoring.reference_names,
        seen_by=scoring.seen_by,
        comet_model=lambda w: (comet := plan.entry(w).evaluation.comet) and comet.model,
        lower_is_better=scoring.lower_is_better,
        options=lambda w: plan.entry(w).evaluation.model_dump(include={"lowercase", "normalize_ter"}),
    script:
        "../workflow_scripts/run_job.py"


rule join_scores:
    """scores.tsv: model, test_set, direction, space, references, subset, metric, score, low, high, signature."""
    input:
        score_parts=expand("{{results}}/{{lang}}/scores/{task}.tsv", task=scoring.task_names),
        comparison_parts=expand("{{results}}/{{lang}}/scores/{task}.comparisons.tsv", task=scoring.task_names),
    output:
        scores="{results}/{lang}/scores.tsv",
        comparisons="{results}/{lang}/comparisons.tsv",
        seeds="{results}/{lang}/seeds.tsv",
        forgetting="{results}/{lang}/forgetting.tsv",
    log:
        "{results}/logs/{lang}/join_scores.log",
    group:
        site.group("scoring")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=5, grouped=True),
    params:
        job=job("evaluate.join:join_scores"),
        recipes=scoring.recipes,
        bases=scoring.bases,
    script:
        "../workflow_scripts/run_job.py"
