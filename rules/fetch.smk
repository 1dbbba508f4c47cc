# Downloads. These rules run where there is a network, and never again just because code changed.


rule download_file:
    output:
        destination=f"{plan.downloads}/files/{{key}}/{{file}}",
    log:
        f"{plan.downloads}/logs/{{key}}-{{file}}.log",
    localrule: True
    conda:
        ENV
    resources:
        **needs(megabytes=500, minutes=120),
    params:
        job=job("fetch.download:download", track_code=False),
        file=lambda w: plan.remote(w).plain(),
        downloads=lambda w: plan.downloads,
    script:
        JOB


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
        ENV
    resources:
        **needs(megabytes=500, minutes=240),
    params:
        job=job("fetch.wikimedia:download_dump", track_code=False),
        wiki="{wiki}",
        date="{date}",
        content="{content}",
        server=plan.main.wikimedia.plain(),
        downloads=lambda w: plan.downloads,
    script:
        JOB


rule unpack_file:
    input:
        archive=lambda w: plan.local(plan.remote(w).archive),
    output:
        destination=f"{plan.downloads}/unpacked/{{key}}/{{file}}",
    log:
        f"{plan.downloads}/logs/{{key}}-{{file}}.log",
    localrule: True
    conda:
        ENV
    resources:
        **needs(megabytes=500, minutes=30),
    params:
        job=job("fetch.download:unpack", track_code=False),
        member=lambda w: plan.remote(w).member,
    script:
        JOB


rule prepare_encoder:
    output:
        folder=directory(f"{plan.downloads}/encoders/{{encoder}}"),
    log:
        f"{plan.downloads}/logs/{{encoder}}.log",
    localrule: True
    conda:
        ENV
    resources:
        **needs(megabytes=8000, minutes=60),
    params:
        job=job("fetch.encoder:prepare_encoder"),
        model=plan.encoder_model,
    script:
        JOB
