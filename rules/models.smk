# Training and translating.

from parlata.wiring import systems, training
from parlata.wiring.models import BACK_TRANSLATED, STAGE, SYNTHETIC, VOCABULARY


rule download_base:
    """Where a pretrained model is on this machine, with its revision and licence."""
    input:
        files=partial(training.base_files, plan),
    output:
        located=f"{plan.downloads}/bases/{{base}}.json",
    log:
        f"{plan.downloads}/logs/{{base}}.base.log",
    wildcard_constraints:
        base=r"[A-Za-z0-9_.-]+",
    localrule: True
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=120),
    params:
        job=job("fetch.hub:download_base", track_code=False),
        base=lambda w: training.base_of(plan, w).plain(),
    script:
        JOB


rule prepare_vocabulary:
    """A tokenizer learned from the corpus, or the base's with the tokens and characters that it lacks."""
    input:
        unpack(partial(training.vocabulary_inputs, plan)),
    output:
        folder=directory(VOCABULARY),
    log:
        f"{LOGS}/prepare_vocabulary/{{key}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=2500, minutes=15, megabytes_per_input_mb=8, minutes_per_input_mb=0.02),
    params:
        job=job("models.prepare:prepare_vocabulary"),
        start=lambda w: training.model_of(plan, w).start,
    script:
        JOB


rule train_stage:
    """weights.safetensors holds what was trained; stage.json its data, counts and learning curve."""
    input:
        unpack(partial(training.stage_inputs, plan)),
    output:
        folder=directory(STAGE),
    log:
        f"{LOGS}/train_stage/{{key}}.log",
    conda:
        ENV
    threads: 8
    resources:
        **needs(
            megabytes=partial(training.training_megabytes, plan),
            minutes=partial(training.minutes, plan, 300),
            megabytes_per_input_mb=4,
            minutes_per_input_mb=0.5,
            gpu=True,
            resumes=partial(training.checkpoints, plan),
        ),
    params:
        job=job("models.train:train_stage"),
        stage=lambda w: training.stage_of(plan, w).plain(),
        seed=lambda w: training.model_of(plan, w).recipe.seed,
        train_parts=partial(training.stage_parts, plan, "train"),
        valid_parts=partial(training.stage_parts, plan, "valid"),
        checkpoints=partial(training.checkpoints, plan),
    script:
        JOB


rule finish_model:
    """A folder that transformers loads, with ctranslate2/, training.json and the card, README.md."""
    input:
        unpack(partial(training.finishing_inputs, plan)),
    output:
        folder=directory(MODEL),
    log:
        f"{LOGS}/finish_model/{{model}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=partial(training.megabytes, plan, 3), minutes=partial(training.minutes, plan, 40)),
    params:
        job=job("models.finish:finish_model"),
        name=lambda w: w.model,
        recipe=partial(training.recipe_as_trained, plan),
    script:
        JOB


rule back_translate:
    """A pair table of synthetic sources and real targets, whose score is the forward score."""
    input:
        unpack(partial(training.back_translation_inputs, plan)),
    output:
        pairs=BACK_TRANSLATED,
    log:
        f"{LOGS}/back_translate/{{key}}.{{shard}}.log",
    conda:
        ENV
    threads: 4
    resources:
        **needs(
            megabytes=partial(training.megabytes, plan, 2),
            minutes=partial(training.minutes, plan, 200),
            gpu=True,
            resumes=partial(training.checkpoints, plan),
        ),
    params:
        job=job("models.back_translation:back_translate"),
        direction=lambda w: training.synthetic_of(plan, w).direction,
        limit=lambda w: training.synthetic_of(plan, w).data.limit,
        beam=lambda w: training.synthetic_of(plan, w).data.beam,
        shard=lambda w: w.shard.split("of"),
        checkpoints=partial(training.checkpoints, plan),
    script:
        JOB


rule select_synthetic:
    """train.tsv is what passed the filters and the guard; removed.tsv adds reason and detail."""
    input:
        unpack(partial(training.selection_inputs, plan)),
    output:
        train=f"{SYNTHETIC}/train.tsv",
        removed=f"{SYNTHETIC}/removed.tsv",
        notes=f"{SYNTHETIC}/train.json",
    log:
        f"{LOGS}/select_synthetic/{{key}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=1000, minutes=10, megabytes_per_input_mb=6, minutes_per_input_mb=0.05),
    params:
        job=job("models.synthetic:select_synthetic"),
        direction=lambda w: training.synthetic_of(plan, w).direction,
        select=lambda w: training.synthetic_of(plan, w).data.select.plain(),
        held_out_names=lambda w: list(Corpora.of(plan, w).held_out()),
    script:
        JOB


rule translate_test_set:
    """One line for each row of the test set."""
    input:
        unpack(partial(systems.translation_inputs, plan)),
    output:
        translations=TRANSLATION,
    log:
        f"{LOGS}/translate_test_set/{{model}}/{{test_set}}.{{pair}}.log",
    conda:
        ENV
    threads: lambda w: 4 if training.model_of(plan, w).pretrained else 1
    resources:
        **needs(
            megabytes=partial(training.megabytes, plan, 2),
            minutes=partial(training.minutes, plan, 60),
            gpu=True,
        ),
    params:
        job=job("models.decoder:translate_test_set"),
        direction=pair_of,
        beam=lambda w: training.model_of(plan, w).recipe.beam,
    script:
        JOB


rule export_model:
    """The model again, with its scores and its sources' licences in the card."""
    input:
        model=MODEL,
        scores=f"{LANG}/scores.tsv",
    output:
        folder=directory(systems.EXPORT),
    log:
        f"{LOGS}/export_model/{{model}}.log",
    conda:
        ENV
    resources:
        **needs(megabytes=500, minutes=5),
    params:
        job=job("models.card:export_model"),
        licences=lambda w: {name: source.licence for name, source in plan.entry(w).sources.items()},
        is_trial=lambda w: bool(plan.config(w).max_steps),
    script:
        JOB


rule export:
    input:
        this_run.target(systems.exports, plan.main),
