import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

import cards
from parlata.align.cache import open_encoder
from parlata.align.encoder import QuantisedEncoder, TorchEncoder, load_encoder
from parlata.align.monotonic.word_vectors import WordVectors
from parlata.errors import ParlataError
from parlata.fetch.encoder import prepare_encoder
from parlata.io.files import read_json
from pdfs import PIECES, texts

TEXTS = texts("eng", PIECES[:1])


def tiny_model(folder, architecture, pooling, seed=0):
    torch.manual_seed(seed)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted({*" ".join(TEXTS).lower().split()})]
    tokenizer = transformers.BertTokenizer(vocab={word: index for index, word in enumerate(words)})
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=len(words), initializer_range=0.2, **sizes
    )
    for part in (tokenizer, transformers.AutoModel.from_config(config)):
        part.save_pretrained(folder / "base")
    layers = [modules.Transformer(str(folder / "base"), max_seq_length=64), modules.Pooling(32, pooling)]
    model = SentenceTransformer(modules=[*layers, modules.Dense(32, 16)], device="cpu")
    model.save(str(folder / "model"), create_model_card=False)
    prepare_encoder(str(folder / "model"), folder / "prepared")
    return model


@pytest.mark.parametrize(
    ("architecture", "pooling", "runtime"),
    [
        ("bert", "mean", QuantisedEncoder),
        ("bert", "cls", QuantisedEncoder),
        ("bert", "max", TorchEncoder),
        ("electra", "mean", TorchEncoder),
    ],
)
def test_a_model_in_a_folder_gives_its_own_vectors(tmp_path, architecture, pooling, runtime):
    expected = tiny_model(tmp_path, architecture, pooling).encode(TEXTS, normalize_embeddings=True)
    encoder = load_encoder(tmp_path / "prepared", threads=1)
    assert isinstance(encoder, runtime) or torch.cuda.is_available()
    vectors = encoder.embed(TEXTS, "eng")
    # Random weights quantise worse than trained ones, and put all texts close together.
    assert (vectors * expected).sum(axis=1).min() > 0.9
    assert np.corrcoef(*((each - each.mean(axis=0)).ravel() for each in (vectors, expected)))[0, 1] > 0.85
    for text, vector, tokens in zip(TEXTS, vectors, encoder.embed_tokens(TEXTS, "eng"), strict=True):
        assert tokens.vector == pytest.approx(vector, abs=1e-4)
        assert len(tokens.states) == len(tokens.spans)
        assert text.replace(" ", "").startswith("".join(text[start:end] for start, end in tokens.spans))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no real GPU")
def test_a_card_that_torch_cannot_use_leaves_the_encoder_on_the_cpu(tmp_path, monkeypatch, capsys):
    (tmp_path / "encoder.json").write_text('{"runtime": "int8", "revision": "", "dimension": 1}')
    cards.pretend(monkeypatch, cards.V100)
    assert isinstance(load_encoder(tmp_path, threads=1), QuantisedEncoder)
    assert "The sentence encoder runs on the CPU" in capsys.readouterr().err


def test_the_cache_embeds_a_text_once_for_each_model(tmp_path):
    embedded = []
    for seed, folder in enumerate([tmp_path / "first", tmp_path / "second"]):
        tiny_model(folder, "bert", "mean", seed)
        for _ in range(2):
            with open_encoder(folder / "prepared", tmp_path / "cache.sqlite", threads=1) as encoder:
                encoder.embed(TEXTS * 2, "eng")
            embedded.append(encoder.embedded)
    assert embedded == [len(TEXTS), 0, len(TEXTS), 0]


def test_a_folder_that_holds_no_model_is_refused(tmp_path):
    with pytest.raises(ParlataError, match="not a sentence-transformers model"):
        prepare_encoder(str(tmp_path), tmp_path / "prepared")


def test_quantised_labse_agrees_with_the_published_model_in_any_batch(labse):
    encoder = QuantisedEncoder(labse, threads=2)
    vectors = encoder.embed(TEXTS, "eng")
    stock = SentenceTransformer(read_json(labse / "encoder.json")["original"], local_files_only=True)
    assert (vectors * stock.encode(TEXTS)).sum(axis=1).min() > 0.98
    assert np.array_equal(encoder.embed(TEXTS[3:4], "eng")[0], vectors[3])


def test_word_vectors_know_translations(labse):
    english, italian = map(WordVectors(labse), (["water", "house", "mother"], ["madre", "acqua", "casa"]))
    assert (english @ italian.T).argmax(axis=1).tolist() == [1, 2, 0]
