# The release.

from parlata.wiring import release as releases


rule write_release:
    """corpus/, monolingual/, translations/ and the data card, README.md, which describes them."""
    input:
        unpack(partial(releases.inputs, plan)),
    output:
        folder=directory(releases.RELEASE),
    log:
        f"{LOGS}/write_release.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=10, megabytes_per_input_mb=2, minutes_per_input_mb=0.05),
    params:
        job=job("report.release:write_release"),
        lang=lambda w: w.lang,
        tasks=partial(releases.tasks, plan),
        sources=lambda w: releases.terms(plan.entry(w).sources),
        test_sets=lambda w: releases.terms(plan.entry(w).test_sets),
    script:
        JOB


rule release:
    input:
        this_run.target(releases.release, plan.main),
