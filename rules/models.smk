# Training and translating.

from parlata.wiring import systems


rule train_model:
    """A folder that transformers loads, with ctranslate2/, training.json and the card, README.md."""
    input:
        unpack(partial(systems.training_inputs, plan)),
    output:
        folder=directory(MODEL),
    log:
        f"{LOGS}/train_model/{{model}}.log",
    conda:
        ENV
    threads: 8
    resources:
        **needs(megabytes=6000, minutes=240, gpu=True),
    params:
        job=job("models.train:train_model"),
        name=lambda w: w.model,
        recipe=partial(systems.training_settings, plan),
        train_stages=partial(systems.train_stages, plan),
        checkpoints=lambda w: f"{plan.store(w)}/checkpoints",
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
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        job=job("models.decoder:translate_test_set"),
        direction=pair_of,
        beam=lambda w: systems.recipe(plan, w).beam,
    script:
        JOB
