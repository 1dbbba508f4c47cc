# Downloads. These rules run where there is a network. A change to their params downloads everything again.

from parlata.wiring import fetch


rule download_file:
    output:
        destination=f"{plan.downloads}/files/{{key}}/{{file}}",
    log:
        f"{plan.downloads}/logs/{{key}}-{{file}}.log",
    localrule: True
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=500, minutes=120),
    params:
        job=job("fetch.download:download"),
        file=lambda w: fetch.file(w).plain(),
        downloads=lambda w: plan.downloads,
        early=fetch.early,
        advice=fetch.advice,
    script:
        "../workflow_scripts/run_job.py"


rule download_dump:
    """Links to a dump's files, under their own names. Every language shares them."""
    output:
        folder=directory(f"{plan.downloads}/wikimedia/{{wiki}}/{{date}}/{{content}}"),
    log:
        f"{plan.downloads}/logs/{{wiki}}-{{date}}-{{content}}.log",
    wildcard_constraints:
        wiki=r"[a-z_]+",
        date=r"\d{8}|latest",
        content="articles|langlinks",
    localrule: True
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=500, minutes=240),
    params:
        job=job("fetch.wikimedia:download_dump"),
        wiki="{wiki}",
        date="{date}",
        content="{content}",
        server=plan.main.wikimedia.plain(),
        downloads=lambda w: plan.downloads,
        early=fetch.early,
        advice=fetch.advice,
    script:
        "../workflow_scripts/run_job.py"


rule unpack_file:
    input:
        archive=fetch.archive,
        fingerprint=fingerprint(fetch.archive),
    output:
        destination=f"{plan.downloads}/unpacked/{{key}}/{{file}}",
    log:
        f"{plan.downloads}/logs/{{key}}-{{file}}.log",
    localrule: True
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=500, minutes=30),
    params:
        job=job("sources.formats.archives:unpack"),
        member=lambda w: fetch.file(w).member,
    script:
        "../workflow_scripts/run_job.py"
