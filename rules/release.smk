# The release.

from parlata.wiring import corpus, release


rule write_release:
    """corpus/, monolingual/, translations/, report.html and the data card, README.md, which describes them."""
    input:
        tables=expand(
            "{{results}}/{{lang}}/corpus/{pair}/{part}.tsv",
            pair=corpus.pairs,
            part=["train", "valid", "test"],
        ),
        mono="{results}/{lang}/corpus/mono.tsv",
        task_files=release.task_files,
        permissions="{results}/{lang}/corpus/permissions.json",
        report="{results}/{lang}/report.public.html",
        packs=lambda w: packs(w.lang),
    output:
        folder=directory("{results}/{lang}/release"),
    log:
        "{results}/logs/{lang}/write_release.log",
    group:
        site.group("scoring")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=1000, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.05, grouped=True
        ),
    params:
        job=job("report.release.write:write_release"),
        lang="{lang}",
        tasks=release.tasks,
    script:
        "../workflow_scripts/run_job.py"
