"""LoRA at NLLB-600M's shape, against the Sicilian paper's settings on the stock Seq2SeqTrainer.

Both train on the same batches of 16 pairs, with the same adapter and loss. The argument is the number of
timed updates; one more comes first, untimed.
"""

import time

import torch
from peft import LoraConfig, get_peft_model
from transformers import DataCollatorForSeq2Seq, Seq2SeqTrainer, Seq2SeqTrainingArguments, TrainerCallback

from benchmarks._nllb import DEVICE, random_nllb, real_examples, wait
from parlata.config.recipes import Lora, Stage
from parlata.models.network.device import Device
from parlata.models.network.network import Network
from parlata.models.trainer import Trainer

BATCH = 16


def ours(examples):
    """Seconds, the precision, and the loss of the first four pairs before training."""
    network = Network(random_nllb("600M"), added=slice(256204, 256206))
    network.adapt(Lora())
    device = Device(network)
    trainer = Trainer(network, device, Stage(lora=Lora(), label_smoothing=0), pretrained=True)
    loss = trainer.validate(examples[:4])
    ends = []
    for start in range(0, len(examples), BATCH):
        trainer.update(examples[start : start + BATCH], 2e-4)
        wait()
        ends.append(time.perf_counter())
    return ends[-1] - ends[0], device.precision, loss


def stock(examples, tokenizer, precision, scratch):
    model = random_nllb("600M").to(DEVICE, precision)
    model.set_attn_implementation("eager")
    targets = ["q_proj", "k_proj", "v_proj", "out_proj"]
    model = get_peft_model(model, LoraConfig(r=32, lora_alpha=64, lora_dropout=0.05, target_modules=targets))
    rows = [
        {
            "input_ids": example.source,
            "decoder_input_ids": [2, *example.target[:-1]],
            "labels": [-100, *example.target[1:]],
        }
        for example in examples
    ]
    pad = DataCollatorForSeq2Seq(tokenizer)

    def collate(batch):
        decoder = tokenizer.pad(
            [{"input_ids": row["decoder_input_ids"]} for row in batch], return_tensors="pt"
        )
        padded = pad([{key: row[key] for key in ("input_ids", "labels")} for row in batch])
        return dict(padded) | {"decoder_input_ids": decoder.input_ids}

    with torch.no_grad():
        loss = model.eval()(**{key: value.to(DEVICE) for key, value in collate(rows[:4]).items()}).loss.item()
    ends = []

    class Clock(TrainerCallback):
        def on_step_end(self, *_, **__):
            wait()
            ends.append(time.perf_counter())

    arguments = Seq2SeqTrainingArguments(
        scratch,
        per_device_train_batch_size=4,
        gradient_accumulation_steps=4,
        gradient_checkpointing=True,
        learning_rate=2e-4,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        fp16=precision == torch.float16,
        bf16=precision == torch.bfloat16,
        use_cpu=DEVICE == "cpu",
        remove_unused_columns=False,
        save_strategy="no",
        report_to=[],
    )
    Seq2SeqTrainer(model, arguments, collate, rows, callbacks=[Clock()]).train()
    return ends[-1] - ends[0], loss


def run(scratch, arguments):
    updates = int(arguments[0]) if arguments else 50 if DEVICE == "cuda" else 3
    tokenizer, examples = real_examples(BATCH * (updates + 1))
    tokens = sum(example.size for example in examples[BATCH:])
    seconds, precision, loss = ours(examples)
    papers = torch.float16 if DEVICE == "cuda" else torch.float32
    theirs = {one: stock(examples, tokenizer, one, scratch) for one in {papers, precision}}
    assert abs(loss - theirs[papers][1]) < 0.05, (loss, theirs)
    return {
        "device": DEVICE,
        "precision": str(precision),
        "tokens_per_pair": round(tokens / (BATCH * updates), 1),
        "tokens_per_second": round(tokens / seconds, 1),
        "stock_tokens_per_second": round(tokens / theirs[papers][0], 1),
        "loss": round(loss, 4),
        "stock_loss": round(theirs[papers][1], 4),
        "ratio_at_equal_precision": round(theirs[precision][0] / seconds, 2),
        "ratio": round(theirs[papers][0] / seconds, 2),
    }
