# Training and translating. A step that recipes share is named after the first that has it.

from parlata.wiring import corpus, evaluate as scoring, models


ruleorder: restore_model > finish_model


rule download_base:
    """Where a pretrained model is on this machine, with its revision and licence."""
    input:
        files=models.base_files,
        fingerprint=fingerprint(models.base_files),
    output:
        located=f"{plan.downloads}/bases/{{base}}.json",
    log:
        f"{plan.downloads}/logs/{{base}}.base.log",
    wildcard_constraints:
        base=r"[A-Za-z0-9_.-]+",
    localrule: True
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=120),
    params:
        job=job("fetch.hub:download_base"),
        base=lambda w: models.base(w).plain(),
    script:
        "../workflow_scripts/run_job.py"


rule prepare_vocabulary:
    """A tokenizer learned from the corpus, or the base's with the tokens and characters that it lacks."""
    input:
        tables=lambda w: models.model(w).vocabulary_tables,
        mono=branch(lambda w: models.model(w).vocabulary_reads_mono, then="{results}/{lang}/corpus/mono.tsv"),
        located=models.located,
        words=models.word_list,
        lemmas=models.lemma_table,
        fingerprint=fingerprint(models.word_list, models.lemma_table),
        packs=models.vocabulary_packs,
    output:
        folder=directory("{results}/{lang}/training/vocabularies/{model}"),
    log:
        "{results}/logs/{lang}/prepare_vocabulary/{model}.log",
    benchmark:
        "{results}/logs/{lang}/prepare_vocabulary/{model}.benchmark.tsv"
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=2500, minutes=15, megabytes_per_input_mb=8, minutes_per_input_mb=0.02),
    params:
        job=job("models.prepare:prepare_vocabulary"),
        start=lambda w: models.model(w).start,
    script:
        "../workflow_scripts/run_job.py"


rule check_text:
    """Stops a run before anything trains, if a recipe's sources turn out to have no monolingual text."""
    input:
        mono=branch(lambda w: bool(models.needed_text(w)), then="{results}/{lang}/corpus/mono.tsv"),
    output:
        checked="{results}/{lang}/training/text.checked",
    log:
        "{results}/logs/{lang}/check_text.log",
    localrule: True
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=500, minutes=10),
    params:
        job=job("models.needed_text:check_text"),
        needed=models.needed_text,
    script:
        "../workflow_scripts/run_job.py"


rule train_stage:
    """weights.safetensors holds what was trained; stage.json its data, counts and learning curve.

    If the store has weights from the same texts and settings, the job only copies them.
    """
    input:
        ancient("{results}/{lang}/training/text.checked"),
        train=models.training_tables,
        valid=models.validation_tables,
        vocabulary=models.vocabulary,
        earlier=expand("{{results}}/{{lang}}/training/stages/{step}", step=models.stages),
        located=models.located,
        packs=lambda w: spelling_packs(*models.model(w).start["spelling"]),
    output:
        folder=directory("{results}/{lang}/training/stages/{model}.stage{stage}"),
    log:
        "{results}/logs/{lang}/train_stage/{model}.stage{stage}.log",
    benchmark:
        "{results}/logs/{lang}/train_stage/{model}.stage{stage}.benchmark.tsv"
    conda:
        MAIN_ENV
    threads: 8
    resources:
        **site.needs(
            # Without an adapter there are also gradients, two moments, the best weights and a save.
            megabytes=lambda w: 3000 + models.megabytes(w, copies=2 if models.stage(w).lora else 7),
            minutes=lambda w: models.minutes(w, for_a_billion=300),
            megabytes_per_input_mb=4,
            minutes_per_input_mb=0.5,
            gpu=True,
            resumes=models.checkpoints,
        ),
    params:
        job=job("models.train:train_stage"),
        stage=lambda w: models.stage(w).plain(),
        seed=lambda w: models.model(w).recipe.seed,
        train_parts=lambda w: models.entries(models.model(w).training_tables(models.stage(w))),
        valid_parts=lambda w: models.entries(models.model(w).validation_tables(models.stage(w))),
        checkpoints=models.checkpoints,
        store=plan.store,
    script:
        "../workflow_scripts/run_job.py"


rule learn_phrases:
    """An .npz file for each language and each direction; phrases.json has the data's counts and the weights."""
    input:
        ancient("{results}/{lang}/training/text.checked"),
        tables=lambda w: list(models.model(w).phrase_corpora),
        mono=branch(
            lambda w: models.model(w).recipe.phrases.monolingual > 0, then="{results}/{lang}/corpus/mono.tsv"
        ),
        packs=lambda w: spelling_packs(*models.model(w).start["spelling"]),
    output:
        folder=directory("{results}/{lang}/training/phrases/{model}"),
    log:
        "{results}/logs/{lang}/learn_phrases/{model}.log",
    benchmark:
        "{results}/logs/{lang}/learn_phrases/{model}.benchmark.tsv"
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=4000, minutes=30),
    params:
        job=job("models.phrases.train:learn_phrases"),
        corpora=lambda w: [list(one) for one in models.model(w).phrase_corpora.values()],
        monolingual=lambda w: models.model(w).recipe.phrases.monolingual,
        spelling=lambda w: models.model(w).start["spelling"],
    script:
        "../workflow_scripts/run_job.py"


rule finish_model:
    """training.json and the card, README.md; a network for transformers and in ctranslate2/; phrases/."""
    input:
        phrases=models.phrases,
        valid=models.choice_tables,
        vocabulary=models.vocabulary,
        stages=expand("{{results}}/{{lang}}/training/stages/{step}", step=models.stages),
        located=models.located,
    output:
        folder=directory("{results}/{lang}/models/{model}"),
    log:
        "{results}/logs/{lang}/finish_model/{model}.log",
    benchmark:
        "{results}/logs/{lang}/finish_model/{model}.benchmark.tsv"
    conda:
        MAIN_ENV
    resources:
        **site.needs(
            megabytes=lambda w: models.megabytes(w, copies=3),
            minutes=lambda w: models.minutes(w, for_a_billion=40),
        ),
    params:
        job=job("models.finish:finish_model"),
        name="{model}",
        recipe=models.recipe_as_trained,
    script:
        "../workflow_scripts/run_job.py"


rule restore_model:
    """The version that `parlata models restore` chose. Without that choice, the model is trained."""
    input:
        choice=models.restored,
        fingerprint=fingerprint(models.restored),
    output:
        folder=directory("{results}/{lang}/models/{model}"),
    log:
        "{results}/logs/{lang}/restore_model/{model}.log",
    localrule: True
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=500, minutes=10),
    params:
        job=job("models.store.versions:restore_model"),
    script:
        "../workflow_scripts/run_job.py"


rule back_translate:
    """A pair table of synthetic sources and real targets, whose score is the forward score."""
    input:
        mono="{results}/{lang}/corpus/mono.tsv",
        translator=lambda w: f"{w.results}/{w.lang}/models/{models.synthetic(w).translator}",
        scorer=lambda w: f"{w.results}/{w.lang}/models/{models.synthetic(w).scorer}",
        packs=models.back_translation_packs,
    output:
        pairs="{results}/{lang}/training/back_translated/{synthetic}/{shard}.tsv",
    log:
        "{results}/logs/{lang}/back_translate/{synthetic}.{shard}.log",
    benchmark:
        "{results}/logs/{lang}/back_translate/{synthetic}.{shard}.benchmark.tsv"
    conda:
        MAIN_ENV
    threads: 4
    resources:
        **site.needs(
            megabytes=lambda w: models.megabytes(w, copies=2),
            minutes=lambda w: models.minutes(w, for_a_billion=200),
            gpu=True,
            resumes=models.checkpoints,
        ),
    params:
        job=job("models.back_translation:back_translate"),
        direction=lambda w: models.synthetic(w).direction,
        limit=lambda w: models.synthetic(w).data.limit,
        beam=lambda w: models.synthetic(w).data.beam,
        shard=lambda w: w.shard.split("of"),
        checkpoints=models.checkpoints,
    script:
        "../workflow_scripts/run_job.py"


rule select_synthetic:
    """train.tsv is what passed the filters and the guard; removed.tsv adds reason and detail."""
    input:
        shards=expand(
            "{{results}}/{{lang}}/training/back_translated/{shard}.tsv", shard=models.back_translated_shards
        ),
        held_out=corpus.held_out_tables,
        documents=expand("{{results}}/{{lang}}/corpus/{pair}/held_out_documents.txt", pair=corpus.pairs),
        packs=corpus.guard_packs,
    output:
        train="{results}/{lang}/training/synthetic/{synthetic}/train.tsv",
        removed="{results}/{lang}/training/synthetic/{synthetic}/removed.tsv",
        notes="{results}/{lang}/training/synthetic/{synthetic}/train.json",
    log:
        "{results}/logs/{lang}/select_synthetic/{synthetic}.log",
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=1000, minutes=10, megabytes_per_input_mb=6, minutes_per_input_mb=0.05),
    params:
        job=job("models.synthetic:select_synthetic"),
        direction=lambda w: models.synthetic(w).direction,
        select=lambda w: models.synthetic(w).data.select.plain(),
        held_out_names=corpus.held_out_names,
    script:
        "../workflow_scripts/run_job.py"


rule translate_test_set:
    """One line for each row of the test set."""
    input:
        model="{results}/{lang}/models/{model}",
        table=scoring.test_table,
        packs=lambda w: sorted({*splitting_packs(*pair(w)), *spelling_packs(pair(w)[0])}),
    output:
        translations="{results}/{lang}/translations/{model}/{test_set}.{pair}.txt",
    log:
        "{results}/logs/{lang}/translate_test_set/{model}/{test_set}.{pair}.log",
    benchmark:
        "{results}/logs/{lang}/translate_test_set/{model}/{test_set}.{pair}.benchmark.tsv"
    group:
        site.group("translating")
    conda:
        MAIN_ENV
    threads: lambda w: 4 if models.model(w).pretrained else 1
    resources:
        **site.needs(
            megabytes=lambda w: models.megabytes(w, copies=2),
            minutes=lambda w: models.minutes(w, for_a_billion=60),
            gpu=True,
            grouped=True,
        ),
    params:
        job=job("models.decoder:translate_test_set"),
        direction=pair,
        beam=lambda w: models.model(w).recipe.beam,
    script:
        "../workflow_scripts/run_job.py"


rule export_model:
    """The model again, with the report's verdict, its scores and its sources' licences in the card."""
    input:
        model="{results}/{lang}/models/{model}",
        scores="{results}/{lang}/scores.tsv",
        comparisons="{results}/{lang}/comparisons.tsv",
        forgetting="{results}/{lang}/forgetting.tsv",
        score_notes=expand("{{results}}/{{lang}}/scores/{task}.json", task=scoring.task_names),
        permissions="{results}/{lang}/corpus/permissions.json",
        tables=lambda w: list(plan.corpora(w).training_tables(None).values()),
        mono="{results}/{lang}/corpus/mono.tsv",
    output:
        folder=directory("{results}/{lang}/exports/{model}"),
    log:
        "{results}/logs/{lang}/export_model/{model}.log",
    group:
        site.group("scoring")
    conda:
        MAIN_ENV
    resources:
        **site.needs(megabytes=500, minutes=5, grouped=True),
    params:
        job=job("report.export:export_model"),
        beam=lambda w: models.model(w).recipe.beam,
        is_trial=lambda w: bool(plan.config(w).max_steps),
    script:
        "../workflow_scripts/run_job.py"
