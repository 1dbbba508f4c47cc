# The report, and tables for a paper.

from parlata.wiring import report as reports
from parlata.wiring import systems


rule report_corpus:
    """The report up to the training pairs, which needs no model."""
    input:
        unpack(partial(reports.corpus_inputs, plan)),
    output:
        page=report(reports.CORPUS_REPORT, category="{lang}", labels={"report": "corpus only"}),
        summary=reports.CORPUS_SUMMARY,
    log:
        f"{LOGS}/report_corpus.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=10, minutes_per_input_mb=0.01),
    params:
        job=job("report.corpus:report_corpus"),
        lang=lambda w: w.lang,
        types=lambda w: {name: source.type for name, source in Corpora.of(plan, w).sources.items()},
        omissions=lambda w: list(reports.absent_inputs(Corpora.of(plan, w))),
        encoder=partial(reports.encoder_used, plan),
        logs=lambda w: LOGS.format(**w),
    script:
        JOB


rule report_language:
    """One self-contained page."""
    input:
        unpack(partial(reports.report_inputs, plan)),
    output:
        page=report(reports.REPORT, category="{lang}", labels={"report": "corpus, models and scores"}),
    log:
        f"{LOGS}/report_language.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=10),
    params:
        job=job("report.language:report_language"),
        compared=partial(reports.compared, plan),
        error_metrics=partial(reports.error_metrics, plan),
        omissions=lambda w: list(systems.omissions(plan, w.results, w.lang)),
        max_steps=lambda w: plan.config(w).max_steps,
        logs=lambda w: LOGS.format(**w),
    script:
        JOB


rule tabulate_scores:
    """Each table of scores as CSV and as LaTeX, and all.tex, which typesets them."""
    input:
        scores=f"{LANG}/scores.tsv",
        comparisons=f"{LANG}/comparisons.tsv",
        seeds=f"{LANG}/seeds.tsv",
    output:
        folder=directory(reports.TABLES),
    log:
        f"{LOGS}/tabulate_scores.log",
    conda:
        ENV
    resources:
        **needs(megabytes=500, minutes=5),
    params:
        job=job("report.paper:tabulate_scores"),
        error_metrics=partial(reports.error_metrics, plan),
    script:
        JOB
