"""Decoding at NLLB-600M's shape, against `generate` with batches of 8, both with beam 5.

Random weights never stop, so each sentence is held to the same output length in both. The argument is the
number of sentences. With a trained model's folder and a direction instead, it compares chrF on FLORES dev.
"""

import os
import time
from pathlib import Path

import torch
from ctranslate2.converters import TransformersConverter
from sacrebleu import CHRF
from transformers import AutoModelForSeq2SeqLM

from benchmarks._nllb import DEVICE, DIRECTION, random_nllb, real_examples, seed_pairs, wait
from parlata.io.files import read_lines, write_json
from parlata.models.decoder import Decoder
from parlata.models.vocabulary import RECORD, TextPair
from parlata.text.sentences import split_sentences
from support import SHARED

BEAM, BATCH, END = 5, 8, 2


class Held:
    """A CTranslate2 translator, each of whose outputs is as long as its batch's middle source."""

    def __init__(self, translator):
        self.translator, self.lengths = translator, {}

    def translate_batch(self, sources, **options):
        length = len(sources[len(sources) // 2])
        self.lengths |= dict.fromkeys(map(tuple, sources), length)
        limits = dict.fromkeys(
            ("min_decoding_length", "max_decoding_length"), length + 1
        )  # With the language.
        return self.translator.translate_batch(sources, **options | limits)


def generate(model, examples, lengths=None):
    outputs = []
    for start in range(0, len(examples), BATCH):
        batch = examples[start : start + BATCH]
        rows = [torch.tensor(example.source) for example in batch]
        pad = model.config.pad_token_id
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=pad).to(DEVICE)
        options = {"forced_bos_token_id": batch[0].target[0]} if len(batch[0].target) > 1 else {}
        options["max_new_tokens"] = 3 * ids.shape[1] + 10
        if lengths:
            wanted = torch.tensor([lengths[tuple(example.source)] for example in batch], device=DEVICE)

            def hold(written, scores, wanted=wanted):
                is_due = (written.shape[1] > wanted).repeat_interleave(BEAM)
                scores[:, END] = torch.where(is_due, 1e4, -torch.inf)
                return scores

            options |= {
                "logits_processor": [hold],
                "early_stopping": True,
                "max_new_tokens": int(wanted.max()) + 1,
            }
        outputs += model.generate(ids, attention_mask=ids != pad, num_beams=BEAM, **options).tolist()
    return outputs


def timed(work):
    start = time.perf_counter()
    result = work()
    wait()
    return result, time.perf_counter() - start


def on_device(model):
    return model.eval().to(DEVICE, torch.float16 if DEVICE == "cuda" else torch.float32)


def speed(scratch, count):
    tokenizer, _ = real_examples(0)
    random_nllb("600M").save_pretrained(scratch)
    tokenizer.save_pretrained(scratch)
    TransformersConverter(str(scratch)).convert(str(scratch / "ctranslate2"))
    model = on_device(AutoModelForSeq2SeqLM.from_pretrained(scratch))
    write_json(scratch / RECORD, {"tokens": {}, "recipe": {}, "parameters": model.num_parameters()})
    decoder = Decoder(scratch, os.cpu_count())
    held = decoder.network._translator = Held(decoder.network._translator)
    sentences = [split_sentences(source, DIRECTION[0])[0] for source, _ in seed_pairs()[:count]]
    _, seconds = timed(lambda: decoder.translate(sentences, DIRECTION, BEAM))
    examples = decoder.network.vocabulary.encode(
        [TextPair(sentence, "", DIRECTION) for sentence in sentences]
    )
    lengths = {
        tuple(one.source): held.lengths[tuple(decoder.network.vocabulary.tokens(one.source))]
        for one in examples
    }
    _, stock_seconds = timed(lambda: generate(model, examples, lengths))
    tokens = sum(lengths[tuple(example.source)] for example in examples)
    return {"sentences": count, "output_tokens": tokens}, seconds, stock_seconds


def quality(folder, direction, count=200):
    files = (read_lines(SHARED / f"data/flores200/{code}_Latn.dev") for code in direction)
    pairs = [pair for pair in zip(*files, strict=True) if len(split_sentences(pair[0], direction[0])) == 1]
    sources, references = zip(*pairs[: int(count)], strict=True)
    decoder = Decoder(folder, os.cpu_count())
    vocabulary, model = decoder.network.vocabulary, on_device(AutoModelForSeq2SeqLM.from_pretrained(folder))
    ours, seconds = timed(lambda: decoder.translate(sources, direction, BEAM))
    examples = vocabulary.encode(
        [TextPair(text, "", direction) for text in vocabulary.spelled(sources, direction[0])]
    )
    outputs, stock_seconds = timed(lambda: generate(model, examples))
    theirs = [vocabulary.decode(filter(None, vocabulary.tokens(ids))) for ids in outputs]
    scores = (round(CHRF().corpus_score(texts, [references]).score, 2) for texts in (ours, theirs))
    return dict(zip(("chrF", "stock_chrF"), scores, strict=True)), seconds, stock_seconds


def run(scratch, arguments):
    if len(arguments) > 1:
        figures, seconds, stock = quality(Path(arguments[0]), tuple(arguments[1].split("-")), *arguments[2:])
    else:
        figures, seconds, stock = speed(
            scratch, int(arguments[0]) if arguments else 500 if DEVICE == "cuda" else 16
        )
    times = {"seconds": round(seconds, 1), "stock_seconds": round(stock, 1)}
    return {"device": DEVICE, **figures, **times, "ratio": round(stock / seconds, 2)}
