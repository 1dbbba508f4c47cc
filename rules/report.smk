# The report, and tables for a paper.

from parlata.wiring import corpus, evaluate as scoring, people, proofs, report as reports


rule report_corpus:
    """The report up to the training pairs, which needs no model."""
    input:
        reading=expand("{{results}}/{{lang}}/sources/{source}/reading.json", source=corpus.sources),
        cleaning=expand("{{results}}/{{lang}}/sources/{source}/cleaning.json", source=corpus.paired_sources),
        page_notes=expand("{{results}}/{{lang}}/sources/{source}/pages.json", source=proofs.paged_sources),
        page_samples=expand("{{results}}/{{lang}}/sources/{source}/samples.json", source=proofs.paged_sources),
        kept=expand("{{results}}/{{lang}}/sources/{source}/pairs.tsv", source=corpus.paired_sources),
        rejected=expand("{{results}}/{{lang}}/sources/{source}/rejected.tsv", source=corpus.paired_sources),
        train=expand("{{results}}/{{lang}}/corpus/{pair}/train.tsv", pair=corpus.pairs),
        valid=expand("{{results}}/{{lang}}/corpus/{pair}/valid.tsv", pair=corpus.pairs),
        test=expand("{{results}}/{{lang}}/corpus/{pair}/test.tsv", pair=corpus.pairs),
        removed=expand("{{results}}/{{lang}}/corpus/{pair}/removed.tsv", pair=corpus.pairs),
        split_notes=expand("{{results}}/{{lang}}/corpus/{pair}/split.json", pair=corpus.pairs),
        test_set_notes=expand("{{results}}/{{lang}}/test_sets/{name}.json", name=corpus.outside_test_sets),
        mono_notes=branch(corpus.sources, then=["{results}/{lang}/corpus/mono.json"]),
        permissions="{results}/{lang}/corpus/permissions.json",
        correction_notes=branch(people.has_corrections, then=["{results}/{lang}/review/outcomes.json"]),
        estimates=branch(people.has_corrections, then=["{results}/{lang}/review/estimates.txt"]),
        templates=reports.TEMPLATES,
    output:
        page=report(
            "{results}/{lang}/corpus/report.html", category="{lang}", labels={"report": "corpus only"}
        ),
        summary="{results}/{lang}/corpus/summary.json",
    log:
        "{results}/logs/{lang}/report_corpus.log",
    group:
        site.group("corpus")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=10, minutes_per_input_mb=0.01, grouped=True),
    params:
        job=job("report.corpus:report_corpus"),
        lang="{lang}",
        types=lambda w: {name: source.type for name, source in plan.corpora(w).sources.items()},
        omissions=lambda w: list(plan.corpora(w).omissions()),
        encoder=reports.encoder_used,
        logs="{results}/logs/{lang}",
    script:
        "../workflow_scripts/run_job.py"


rule report_language:
    """One self-contained page, the same with no quoted text for the release, and the findings that it opens with."""
    input:
        summary="{results}/{lang}/corpus/summary.json",
        score_tables=expand("{{results}}/{{lang}}/{table}.tsv", table=reports.score_tables),
        test_sets=reports.test_tables,
        sentences=expand("{{results}}/{{lang}}/scores/{task}.sentences.tsv", task=scoring.task_names),
        score_notes=expand("{{results}}/{{lang}}/scores/{task}.json", task=scoring.task_names),
        translations=reports.translations,
        models=expand("{{results}}/{{lang}}/models/{model}", model=reports.scored_models),
        ratings=people.rating_results,
        templates=reports.TEMPLATES,
    output:
        page=report(
            "{results}/{lang}/report.html", category="{lang}", labels={"report": "corpus, models and scores"}
        ),
        public_page="{results}/{lang}/report.public.html",
        warned="{results}/{lang}/findings.json",
    log:
        "{results}/logs/{lang}/report_language.log",
    group:
        site.group("scoring")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=10, grouped=True),
    params:
        job=job("report.language:report_language"),
        compared=reports.compared,
        error_metrics=reports.error_metrics,
        omissions=reports.model_omissions,
        max_steps=lambda w: plan.config(w).max_steps,
        store=plan.store,
        logs="{results}/logs/{lang}",
    script:
        "../workflow_scripts/run_job.py"


rule tabulate_scores:
    """Each table of scores as CSV and as LaTeX, and all.tex, which typesets them."""
    input:
        scores="{results}/{lang}/scores.tsv",
        comparisons="{results}/{lang}/comparisons.tsv",
        seeds="{results}/{lang}/seeds.tsv",
    output:
        folder=directory("{results}/{lang}/tables"),
    log:
        "{results}/logs/{lang}/tabulate_scores.log",
    group:
        site.group("scoring")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=500, minutes=5, grouped=True),
    params:
        job=job("report.paper:tabulate_scores"),
        error_metrics=reports.error_metrics,
    script:
        "../workflow_scripts/run_job.py"
