"""Small stand-ins for NLLB and T5, in their file layouts, and toy languages for them to learn."""

import io
import json
import random
import string
from unittest import mock

import sentencepiece
import torch
from safetensors.torch import load_file, save_file
from sentencepiece import sentencepiece_model_pb2
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import (
    M2M100Config,
    M2M100ForConditionalGeneration,
    NllbTokenizer,
    T5Config,
    T5ForConditionalGeneration,
    T5Tokenizer,
)
from transformers.convert_slow_tokenizer import generate_merges
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

from parlata.config.bases import Pretrained
from parlata.config.recipes import Stage
from parlata.fetch.hub import download_base
from parlata.io.files import read_json, write_json
from parlata.io.tables import Pair, write_pairs
from parlata.models.data.datasets import DataEntry
from parlata.models.data.schedule import Dataset, Schedule
from parlata.models.finish import finish_model
from parlata.models.head_start import give_head_start
from parlata.models.network.device import Device
from parlata.models.network.network import Network
from parlata.models.prepare import VocabularySettings, prepare_vocabulary
from parlata.models.train import train_stage
from parlata.models.trainer import Trainer
from parlata.models.vocabulary import Conventions, TextPair, Vocabulary

# Word for word. The stand-ins know the first three, and lack the letter ë; the fourth mixes two of them.
_LISTS = {
    "scn": "lupu focu ventu mulinu jornu libbru pani casa acqua notti terra stidda",
    "ita": "volpe fiamma brezza torre alba pagina torta villa pioggia sera campo luna",
    "eng": "wolf fire wind mill day book bread house water night earth star",
    "pms": "vëlp focu brezza mulinu alba libbru torta casa pioggia notti campo stidda",
}
WORDS = {code: words.split() for code, words in _LISTS.items()}
KNOWN = ("scn", "ita", "eng")


def computing_in(precision):
    """A context in which the machine seems to suit this precision."""
    return mock.patch("parlata.models.network.device._precision", return_value=precision)


def pairs(languages, count, seed=0, end="!"):
    """The stand-in NLLB has seen only sentences that end in a full stop, so these have something to teach."""
    rng = random.Random(seed)
    chosen = (rng.sample(range(12), rng.randint(5, 7)) for _ in range(count))
    return [Pair(*(" ".join(WORDS[code][i] for i in one) + end for code in languages)) for one in chosen]


def _pieces(kind):
    lines = [" ".join(WORDS[code]) for code in KNOWN] * 20 + [
        string.ascii_letters + string.digits + ".,!?'\"-:_"
    ]
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=written,
        model_type=kind,
        vocab_size=400,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
    )
    return sentencepiece_model_pb2.ModelProto.FromString(written.getvalue())


def nllb(folder, steps=250):
    """Seven files, 202 language codes after the pieces, then `<mask>`, and two spare embedding rows."""
    learned = _pieces("bpe")
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *(piece.piece for piece in learned.pieces[3:])]
    vocabulary = {piece: n for n, piece in enumerate([*pieces, *FAIRSEQ_LANGUAGE_CODES, "<mask>"])}
    tokenizer = NllbTokenizer(
        vocabulary,
        generate_merges(
            {piece: vocabulary[piece] for piece in pieces}, {p.piece: p.score for p in learned.pieces}
        ),
        _spm_precompiled_charsmap=learned.normalizer_spec.precompiled_charsmap,
    )
    layers = {"layers": 1, "attention_heads": 2, "ffn_dim": 64, "layerdrop": 0.0}
    shape = {f"{side}_{key}": value for side in ("encoder", "decoder") for key, value in layers.items()}
    torch.manual_seed(0)
    config = M2M100Config(
        vocab_size=len(tokenizer) + 2,
        d_model=48,
        dropout=0.02,
        attention_dropout=0.02,
        init_std=0.14,
        **shape,
    )
    model = M2M100ForConditionalGeneration(config)
    give_head_start(model)
    _pretrain(model, tokenizer, steps)
    tokenizer.save_pretrained(folder)
    config.save_pretrained(folder)
    model.generation_config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    (folder / "sentencepiece.bpe.model").write_bytes(learned.SerializeToString())
    (folder / "special_tokens_map.json").write_text(json.dumps(tokenizer.special_tokens_map))
    return folder


def _pretrain(model, tokenizer, steps):
    directions = [(source, target) for source in KNOWN for target in KNOWN if source != target]
    datasets = [Dataset([TextPair(*p.texts, way) for p in pairs(way, 500, 1, ".")]) for way in directions]
    stage = Stage(max_steps=steps, batch_tokens=700, guided_attention=1, optimiser="muon", label_smoothing=0)
    vocabulary = Vocabulary(tokenizer.backend_tokenizer.to_str(), Conventions(tokens={}))
    network = Network(model)
    trainer = Trainer(network, Device(network), stage, pretrained=False)
    for step, batch in zip(range(steps), Schedule(datasets, vocabulary, stage, 0).batches(), strict=False):
        trainer.update(batch, 0.02 * min((step + 1) / 20, 1 - step / steps))
    model.cpu()


def t5(folder):
    """Untrained, in the order of T5's tokens, and with an output layer of its own like Flan-T5's."""
    T5Tokenizer(_unigrams("<pad>", "</s>", "<unk>"), extra_ids=0).save_pretrained(folder)
    _t5_model(folder, pad_token_id=0, eos_token_id=1)
    return folder


def madlad(folder, codes=("en", "it", "oc", "lij", "lmo", "scn")):
    """Untrained, with MADLAD-400's order of tokens. It pads with `<s>`, and starts to decode with `<unk>`."""
    special = {"unk_token": "<unk>", "pad_token": "<s>", "eos_token": "</s>"}
    pieces = _unigrams(*special.values(), "\n", *(f"<2{code}>" for code in codes))
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=0))
    tokenizer.add_special_tokens([*special.values()])
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 2)])
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {"tokenizer_class": "T5Tokenizer", "extra_ids": 0, "additional_special_tokens": []}
    write_json(folder / "tokenizer_config.json", settings | special)
    _t5_model(folder, pad_token_id=1, eos_token_id=2)
    # The published file has its embeddings under this name alone.
    weights = load_file(folder / "model.safetensors")
    weights["decoder.embed_tokens.weight"] = weights.pop("shared.weight")
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


def _unigrams(*first):
    learned = _pieces("unigram").pieces[3:]
    return [(name, 0.0) for name in first] + [(piece.piece, piece.score) for piece in learned]


def _t5_model(folder, **token_ids):
    torch.manual_seed(0)
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 48, "num_layers": 2, "num_heads": 2}
    config = T5Config(
        vocab_size=len(read_json(folder / "tokenizer.json")["model"]["vocab"]) + 1,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
        **shape,
        **token_ids,
    )
    model = T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 4)
    model.save_pretrained(folder)


class Project:
    """The jobs that make a model, called as the workflow calls them."""

    def __init__(self, folder, base, languages=("pms", "ita"), train=None, spelling="raw", **lexicon):
        folder.mkdir(exist_ok=True)
        self.folder, self.languages, self.located, self.stages = folder, languages, None, []
        self.write("train.tsv", train or pairs(languages, 400, 2))
        self.write("valid.tsv", pairs(languages, 30, 3))
        if not isinstance(base, dict):
            base, self.located = Pretrained(model=str(base)).plain(), folder / "base.json"
            download_base(Pretrained(**base), self.located, [folder])
        self.recipe = {"base": base, "seed": 13}
        start = VocabularySettings(
            base=base, language=languages[0], spelling=dict.fromkeys(languages, spelling)
        )
        self.vocabulary = folder / "vocabulary"
        prepare_vocabulary(start, [folder / "train.tsv"], self.vocabulary, located=self.located, **lexicon)

    def write(self, name, made):
        sourced = (Pair(*pair.texts, extra={"source": "books"} | pair.extra) for pair in made)
        write_pairs(self.folder / name, self.languages, sourced, ["source"])

    def train(self, **settings):
        stage = Stage.model_validate({"max_steps": 10, "epochs": 1000, "batch_tokens": 500} | settings)
        ways = self.languages, self.languages[::-1]
        parts = [DataEntry(data=stage.all_data()[0], direction=way) for way in ways]
        tables = [self.folder / "train.tsv"] * 2, parts, [self.folder / "valid.tsv"] * 2, parts
        folder, saves = (self.folder / f"{kind}{len(self.stages)}" for kind in ("stage", "saves"))
        try:
            train_stage(stage, 13, self.vocabulary, self.stages, *tables, saves, "", 1, folder, self.located)
        finally:
            torch.set_flush_denormal(False)  # The job sets it for its process, which other tests share here.
        self.stages.append(folder)
        return folder

    def finish(self):
        folder = self.folder / f"model{len(self.stages)}"
        finish_model("model", self.recipe, self.stages, folder, self.vocabulary, self.located)
        return folder
