# Preparing LASER, and measuring any encoder. A sentence-transformers model is prepared in fetch.smk.

from parlata.wiring import laser


ruleorder: prepare_laser > prepare_encoder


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
        str(ROOT / "envs" / "laser.yaml")
    resources:
        **needs(megabytes=2000, minutes=10),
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
        folder=directory(laser.folder(plan)),
    log:
        f"{plan.downloads}/logs/prepare_laser.log",
    localrule: True
    conda:
        ENV
    resources:
        **needs(megabytes=8000, minutes=120),
    params:
        job=job("fetch.laser:prepare_laser"),
        languages=laser.languages(plan),
        downloads=lambda w, input: str(Path(input.environment).parent),
    script:
        JOB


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
        ENV
    resources:
        **needs(megabytes=2000, minutes=10),
    params:
        job=job("align.scale:measure_scale"),
    script:
        JOB
