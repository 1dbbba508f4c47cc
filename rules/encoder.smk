# Preparing the sentence encoder, and measuring it.

from parlata.config.encoder import LASER
from parlata.wiring import encoder


ruleorder: prepare_laser > prepare_encoder


rule prepare_encoder:
    output:
        folder=directory(f"{plan.downloads}/encoders/{{encoder}}"),
    log:
        f"{plan.downloads}/logs/{{encoder}}.log",
    localrule: True
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=8000, minutes=60),
    params:
        job=job("fetch.encoder:prepare_encoder"),
        model=encoder.model,
    script:
        "../workflow_scripts/run_job.py"


rule describe_laser:
    """The environment's Python and LASER's languages, so that jobs in the main environment can start it."""
    input:
        worker=ancient(ROOT / "workflow_scripts" / "laser_worker.py"),
    output:
        f"{plan.downloads}/laser.json",
    log:
        f"{plan.downloads}/logs/describe_laser.log",
    localrule: True
    conda:
        "../envs/laser.yaml"
    resources:
        **site.needs(megabytes=2000, minutes=10),
    params:
        python=plan.main.encoder.laser_python,
        advice="LASER needs its own environment: add --sdm conda, or set encoder.laser_python.",
    shell:
        "{params.python:q} {input.worker:q} describe >{output:q} 2>{log:q}"
        " || {{ echo Error: {params.advice:q} | tee -a {log:q} >&2; exit 1; }}"


rule prepare_laser:
    input:
        environment=f"{plan.downloads}/laser.json",
    output:
        folder=directory(f"{plan.downloads}/encoders/{LASER}"),
    log:
        f"{plan.downloads}/logs/prepare_laser.log",
    localrule: True
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=8000, minutes=120),
    params:
        job=job("fetch.laser:prepare_laser"),
        languages=encoder.laser_languages,
        downloads=lambda w: plan.downloads,
    script:
        "../workflow_scripts/run_job.py"


rule measure_encoder:
    """The encoder's mean cosines for unrelated and for translated sentences."""
    input:
        encoder=f"{plan.downloads}/encoders/{{encoder}}",
        sample=ancient(ROOT / "resources" / "calibration.tsv"),
    output:
        scale=f"{plan.downloads}/scales/{{encoder}}.json",
    log:
        f"{plan.downloads}/logs/{{encoder}}.scale.log",
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=2000, minutes=10),
    params:
        job=job("align.scale:measure_scale"),
    script:
        "../workflow_scripts/run_job.py"
