"""Decoding at NLLB-600M's shape with beam 5, against CTranslate2 in the same precision.

The peer has a batch on each core, sorted sentences and the faster of two batch sizes. `paper_ratio` is
against `generate` with batches of 8, in float32 on a CPU. Random weights never stop, so each output is held
to its source's length. The vocabulary is XLM-R's, which decides how many rows Parlata can skip. The argument
is the number of sentences.

With a trained model and a direction instead, as in `google/flan-t5-base eng-fra 200`, outputs end by
themselves, and it also compares them on FLORES dev. The model is a finished one's folder, or any base.
"""

import statistics
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest import mock

import ctranslate2
import torch
from ctranslate2.converters import TransformersConverter
from sacrebleu import CHRF
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer

from benchmarks._nllb import DEVICE, DIRECTION, MULTILINGUAL, PAD, flores, random_nllb, seed_pairs, timed
from parlata.io.files import write_json
from parlata.io.tables import Pair
from parlata.models.network_decoder import NetworkDecoder
from parlata.models.vocabulary import RECORD, TextPair, Vocabulary
from parlata.text.sentences import split_sentences
from tiny_models import Project

BEAM, PAPER_BATCH, PEER_BATCHES = 5, 8, (32, 64)
CORES = torch.get_num_threads()
PRECISION = "float16" if DEVICE == "cuda" else "int8_float32"


class Peer:
    def __init__(self, folder, vocabulary, precision):
        self.vocabulary, self.workers = vocabulary, CORES if DEVICE == "cpu" else 1
        self.translator = ctranslate2.Translator(
            str(folder / "ctranslate2"),
            DEVICE,
            compute_type=precision,
            inter_threads=self.workers,
            intra_threads=1,
        )

    def translate(self, examples, size, is_held=False):
        """The examples are sorted."""
        batches = [examples[start : start + size] for start in range(0, len(examples), size)]
        with ThreadPoolExecutor(self.workers) as pool:
            return [text for texts in pool.map(partial(self._batch, is_held), batches) for text in texts]

    def _batch(self, is_held, batch):
        prefix = self.vocabulary.tokens(batch[0].target[:-1])
        lengths = [len(example.source) for example in batch]
        least, most = [round(statistics.mean(lengths))] * 2 if is_held else (1, 3 * max(lengths) + 10)
        results = self.translator.translate_batch(
            [self.vocabulary.tokens(example.source) for example in batch],
            target_prefix=[prefix] * len(batch) if prefix else None,
            beam_size=BEAM,
            disable_unk=True,
            min_decoding_length=least + len(prefix),
            max_decoding_length=most + len(prefix),
        )
        outputs = (
            result.hypotheses[0][: 3 * length + 10] for result, length in zip(results, lengths, strict=True)
        )
        return list(map(self.vocabulary.decode, outputs))


def generate(model, batch):
    ids = pad_sequence([torch.tensor(example.source) for example in batch], True, PAD).to(DEVICE)
    length = round(statistics.mean(len(example.source) for example in batch)) + 1  # With the language.
    options = {"forced_bos_token_id": batch[0].target[0], "min_new_tokens": length, "max_new_tokens": length}
    return model.generate(ids, attention_mask=ids != PAD, num_beams=BEAM, **options)


def encoded(vocabulary, sentences, direction):
    return vocabulary.encode([TextPair(sentence, "", direction) for sentence in sentences])


def speed(scratch, count):
    tokenizer, model = AutoTokenizer.from_pretrained(MULTILINGUAL), random_nllb("600M")
    tokenizer.add_special_tokens({"extra_special_tokens": [f"{code}_Latn" for code in DIRECTION]})
    model.save_pretrained(scratch)
    tokenizer.save_pretrained(scratch)
    TransformersConverter(str(scratch)).convert(str(scratch / "ctranslate2"))
    write_json(scratch / RECORD, {"tokens": {}, "recipe": {}, "parameters": model.num_parameters()})

    # The middle of a large sorted test set, so that the peer pads nothing.
    corpus = {split_sentences(source, DIRECTION[0])[0] for source, _ in seed_pairs()}
    corpus = sorted(corpus, key=lambda sentence: (-len(tokenizer.tokenize(sentence)), sentence))
    sentences = corpus[(len(corpus) - count) // 2 :][:count]
    model.eval().to(DEVICE, torch.float16 if DEVICE == "cuda" else torch.float32)
    vocabulary = Vocabulary.of_folder(scratch)
    examples = encoded(vocabulary, sentences, DIRECTION)
    warming = corpus[-2 * CORES :]
    generate(model, encoded(vocabulary, warming[:1], DIRECTION))
    paper = timed(partial(generate, model, examples[:PAPER_BATCH]))[1] * count / PAPER_BATCH
    del model

    with mock.patch("parlata.models.network_decoder._output_limit", lambda example: len(example.source)):
        decoder = NetworkDecoder(scratch, CORES)
        decoder.guesses(warming, DIRECTION, BEAM)
        _, seconds = timed(partial(decoder.guesses, sentences, DIRECTION, BEAM))
    del decoder
    peer = Peer(scratch, vocabulary, PRECISION)
    peer.translate(encoded(vocabulary, warming, DIRECTION), 2, is_held=True)
    theirs = {size: timed(partial(peer.translate, examples, size, is_held=True))[1] for size in PEER_BATCHES}
    figures = {
        "output_tokens": sum(len(example.source) for example in examples),
        "paper_ratio": round(paper / seconds, 2),
    }
    return figures, seconds, theirs


def quality(scratch, model, direction, count):
    pairs = [pair for pair in flores(direction) if len(split_sentences(pair[0], direction[0])) == 1][:count]
    folder = Path(model)
    if not (folder / RECORD).exists():
        with mock.patch("tiny_models.pairs", return_value=[Pair(*pair) for pair in pairs]):
            folder = Project(scratch, model, direction).finish()
    decoder = NetworkDecoder(folder, CORES)
    vocabulary = decoder.vocabulary
    pairs.sort(key=lambda pair: -len(encoded(vocabulary, pair[:1], direction)[0].source))
    sources, references = zip(*pairs, strict=True)
    sources = vocabulary.spelled(sources, direction[0])
    examples = encoded(vocabulary, sources, direction)

    decoder.guesses(sources[-CORES:], direction, BEAM)
    guesses, seconds = timed(partial(decoder.guesses, sources, direction, BEAM))
    precision = "bfloat16" if DEVICE == "cuda" and vocabulary.conventions.prefix else PRECISION
    peer = Peer(folder, vocabulary, precision)
    peer.translate(examples[-CORES:], 1)
    theirs, their_seconds = timed(partial(peer.translate, examples, 32))
    exact = Peer(folder, vocabulary, "float32").translate(examples, 32)
    outputs = {"parlata": [own[0] for own in guesses], "peer": theirs, "float32": exact}
    figures = {
        "chrF": {
            name: round(CHRF().corpus_score(own, [references]).score, 2) for name, own in outputs.items()
        },
        "same_as_float32": {name: sum(map(str.__eq__, own, exact)) for name, own in outputs.items()},
    }
    return figures, seconds, {32: their_seconds}


def run(scratch, arguments):
    if len(arguments) > 1:
        count = int(arguments[2]) if arguments[2:] else 200
        figures, seconds, theirs = quality(scratch, arguments[0], tuple(arguments[1].split("-")), count)
    else:
        count = int(arguments[0]) if arguments else 1024 if DEVICE == "cuda" else max(PEER_BATCHES) * CORES
        figures, seconds, theirs = speed(scratch, count)
    best = min(theirs, key=theirs.get)
    return {
        "device": DEVICE,
        "sentences": count,
        "seconds": round(seconds, 1),
        "peer": f"CTranslate2, sorted batches of {best}",
        "peer_seconds": {size: round(found, 1) for size, found in theirs.items()},
        **figures,
        "ratio": round(theirs[best] / seconds, 2),
    }
