# What became of each part of a PDF.

from parlata.wiring import proofs, sources


rule draw_proofs:
    """The document's pages, with each block coloured by its fate and the sides of each pair marked alike."""
    input:
        layout=proofs.layout,
        links=proofs.links,
    output:
        proofs="{results}/{lang}/sources/{source}/proofs/{document}.pdf",
    log:
        "{results}/logs/{lang}/draw_proofs/{source}/{document}.log",
    wildcard_constraints:
        document=r"[A-Za-z0-9_.-]+",
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=2000, minutes=15),
    params:
        job=job("report.proofs.sheets:draw_proofs"),
    script:
        "../workflow_scripts/run_job.py"


rule survey_pages:
    """samples.json has each document's sample pages. pages.json names those that lost much of their text."""
    input:
        layouts=sources.layouts,
        aligned="{results}/{lang}/sources/{source}/aligned.tsv",
        pairs="{results}/{lang}/sources/{source}/pairs.tsv",
        rejected="{results}/{lang}/sources/{source}/rejected.tsv",
    output:
        samples="{results}/{lang}/sources/{source}/samples.json",
        notes="{results}/{lang}/sources/{source}/pages.json",
    log:
        "{results}/logs/{lang}/survey_pages/{source}.log",
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=1000, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.05, grouped=True
        ),
    params:
        job=job("report.proofs.survey:survey_pages"),
    script:
        "../workflow_scripts/run_job.py"
