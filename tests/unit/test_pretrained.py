"""Adapting NLLB and T5: new tokens, adapters, and the agreement of every form of a model."""

import numpy as np
import pytest
import torch
from sacrebleu import CHRF
from safetensors.torch import load_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import tiny_models
from parlata.config.recipes import Stage
from parlata.errors import ParlataError
from parlata.io.files import read_json, write_json
from parlata.io.tables import Pair
from parlata.models import network_decoder, train, trainer
from parlata.models.decoder import Decoder
from parlata.models.int8 import layers, output, reading
from parlata.models.network import sampling
from parlata.models.network.device import Device
from parlata.models.network_decoder import NetworkDecoder
from parlata.models.start import open_network
from parlata.models.vocabulary import TextPair, Vocabulary
from tiny_models import Project, computing_in, pairs

INTO = ("ita", "pms")
UNSEEN = pairs(INTO, 25, seed=9)
SOURCES = [pair.text for pair in UNSEEN]
LORA = {"rank": 16, "alpha": 16, "feed_forward": True, "dropout": 0}
ODD_TEXTS = ["«Ḍḍu picciriḍḍu» – dissi – “nun c’è”", "ël përché"]


@pytest.fixture(scope="module")
def nllb(tmp_path_factory):
    return tiny_models.nllb(tmp_path_factory.mktemp("nllb"))


@pytest.fixture(scope="module", params=["nllb", "madlad", "t5"])
def base(request, tmp_path_factory):
    if request.param == "nllb":
        return request.getfixturevalue("nllb")
    return getattr(tiny_models, request.param)(tmp_path_factory.mktemp(request.param))


def examples(folder, made=UNSEEN, direction=INTO):
    return Vocabulary.of_folder(folder).encode([TextPair(*pair.texts, direction) for pair in made])


def stock_loss(model, batch, label_smoothing=0.0):
    """What transformers computes, an example at a time. NLLB's first label is forced, not predicted."""
    total, forced = 0, int(model.config.model_type == "m2m_100")
    for example in batch:
        labels = torch.tensor(example.target)
        logits = model(torch.tensor([example.source]), labels=labels[None]).logits[0]
        total += torch.nn.functional.cross_entropy(
            logits[forced:], labels[forced:], label_smoothing=label_smoothing, reduction="sum"
        )
    return total


def test_the_packed_loss_and_its_gradients_are_those_of_transformers(base, tmp_path):
    project = Project(tmp_path, base)
    network = open_network(project.vocabulary, project.located, [], 0, Stage()).eval()
    batch = examples(project.vocabulary, [*UNSEEN, Pair("a", "b c"), Pair(" ".join(SOURCES[:3]), "d")])
    results = []
    for loss in (network.loss, lambda *given: stock_loss(network.model, *given)):
        network.zero_grad()
        (value := loss(batch, 0.1)).backward()
        results.append([value, *(weight.grad.clone() for weight in network.trained().values())])
    for ours, theirs in zip(*results, strict=True):
        assert torch.allclose(ours, theirs, atol=2e-3, rtol=1e-3)


def test_added_rows_get_the_gradient_that_the_whole_table_would(base, tmp_path):
    project = Project(tmp_path, base)
    first = read_json(project.vocabulary / "training.json")["first_added_row"]
    full, adapted = (
        open_network(project.vocabulary, project.located, [], 0, stage).eval()
        for stage in (Stage(), Stage(lora=LORA))
    )
    for network in (full, adapted):
        network.loss(examples(project.vocabulary), 0.1).backward()
    tables = full.model.get_input_embeddings().weight, full.model.lm_head.weight
    for rows, table in zip(adapted.rows, tables, strict=False):
        assert rows.grad.any() and torch.allclose(rows.grad, table.grad[first:][: len(rows)], atol=1e-3)


def test_lacking_characters_are_added_inside_words_and_old_logits_stay(base, tmp_path):
    folder = Project(tmp_path, base, train=[Pair(*ODD_TEXTS)]).finish()
    before, after = map(AutoTokenizer.from_pretrained, (base, folder))
    assert before.get_vocab().items() < after.get_vocab().items()
    assert {"ḍ", "Ḍ", "ë", "«", "“"} <= {*read_json(folder / "training.json")["added_characters"]}
    for text in ODD_TEXTS:
        assert before.decode(before(text).input_ids, skip_special_tokens=True) != text
        assert after.decode(after(text).input_ids, skip_special_tokens=True) == text
    inputs = before("volpe fiamma", text_target="wolf fire", return_tensors="pt")
    old, new = (AutoModelForSeq2SeqLM.from_pretrained(path)(**inputs).logits for path in (base, folder))
    assert new.shape[-1] > old.shape[-1]
    assert torch.allclose(old[..., : len(before)], new[..., : len(before)], atol=1e-5)


def test_only_the_end_of_a_text_is_read_as_its_end(base, tmp_path):
    """In our own encoding, in the tokenizer that goes out with the model, and in CTranslate2's settings."""
    folder = Project(tmp_path, base).finish()
    vocabulary, tokenizer = Vocabulary.of_folder(folder), AutoTokenizer.from_pretrained(folder)
    assert vocabulary.lacking(["volpe Ж"], "ita") == {"Ж": 1}
    (example,) = examples(folder, [Pair("volpe Ж", "a <s>b</s> <pad> <unk>")])
    for ids in (example.source, tokenizer("volpe Ж").input_ids):
        assert vocabulary.tokens(ids)[-2:] == ["<unk>", "</s>"]
    assert vocabulary.decode(vocabulary.tokens(example.target)) == "a <s>b</s> <pad> <unk>"

    config, converted = read_json(folder / "config.json"), read_json(folder / "ctranslate2/config.json")
    ids = config["eos_token_id"], config["decoder_start_token_id"], vocabulary.unknown
    assert vocabulary.tokens(ids) == [converted[f"{name}_token"] for name in ("eos", "decoder_start", "unk")]
    assert config["eos_token_id"] == example.source[-1]


def test_madlad_keeps_its_embeddings_and_an_earlier_releases_model_reads_unknown_characters(tmp_path):
    base = tiny_models.madlad(tmp_path)
    folder = Project(tmp_path / "project", base).finish()
    published = load_file(base / "model.safetensors")["decoder.embed_tokens.weight"][:-1]
    model = AutoModelForSeq2SeqLM.from_pretrained(folder)
    for stack in (model.encoder, model.decoder):
        assert torch.equal(stack.embed_tokens.weight[: len(published)], published)

    saved = read_json(folder / "tokenizer.json")
    saved["model"]["unk_id"] = 2
    write_json(folder / "tokenizer.json", saved)
    assert Vocabulary.of_folder(folder).lacking(["Ж"], "ita") == {"Ж": 1}


def test_a_base_whose_config_and_tokenizer_disagree_on_the_end_is_refused(tmp_path):
    base = tiny_models.madlad(tmp_path)
    write_json(base / "config.json", read_json(base / "config.json") | {"eos_token_id": 1})
    with pytest.raises(ParlataError, match="eos_token_id, 1"):
        Project(tmp_path / "project", base)


@pytest.mark.parametrize(
    ("language", "relatives"), [("pms", ("ita", "oci", "lij", "lmo")), ("calabrese", ("scn", "ita"))]
)
def test_a_new_token_starts_as_the_mean_of_its_relatives(nllb, tmp_path, monkeypatch, language, relatives):
    monkeypatch.setitem(tiny_models.WORDS, language, tiny_models.WORDS["pms"])
    folder = Project(tmp_path, nllb, (language, "ita")).finish()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    new, *old = tokenizer.convert_tokens_to_ids([f"{code}_Latn" for code in (language, *relatives)])
    assert new == len(AutoTokenizer.from_pretrained(nllb))  # The first spare row.
    assert {new, *old} <= {*tokenizer.all_special_ids}
    table = AutoModelForSeq2SeqLM.from_pretrained(folder).lm_head.weight
    assert torch.allclose(table[new], table[old].mean(0))


def test_a_language_with_no_token_and_no_relatives_is_an_error(nllb, tmp_path, monkeypatch):
    monkeypatch.setitem(tiny_models.WORDS, "snc", tiny_models.WORDS["scn"])
    with pytest.raises(ParlataError, match="no token 'snc_Latn' for the language 'snc'"):
        Project(tmp_path, nllb, ("snc", "ita"))


@pytest.mark.parametrize(
    ("code", "text", "token", "starts_from"),
    [
        ("zho", "這個國家的語言", "zho_Hant", None),
        ("bjn", "ميديا ساتمڤت", "bjn_Arab", None),
        ("tzm", "azul fellawen", "tzm_Latn", "tzm_Tfng"),
    ],
)
def test_a_languages_token_has_the_script_of_its_text(
    nllb, tmp_path, monkeypatch, code, text, token, starts_from
):
    monkeypatch.setitem(tiny_models.WORDS, code, tiny_models.WORDS["pms"])
    folder = Project(tmp_path, nllb, (code, "ita"), [Pair(text, "volpe")]).vocabulary
    record, vocabulary = read_json(folder / "training.json"), Vocabulary.of_folder(folder)
    assert record["tokens"] == {code: token, "ita": "ita_Latn"}
    assert record["added_tokens"] == ([token] if starts_from else [])
    assert not starts_from or vocabulary.tokens(record["rows_from"][0]) == [starts_from]
    assert vocabulary.tokens(vocabulary.openings(("khm", "ita"))[0]) == ["khm_Khmr"]


def test_a_new_vocabulary_names_the_script_and_keeps_its_zero_width_spaces(tmp_path, monkeypatch):
    monkeypatch.setitem(tiny_models.WORDS, "khm", tiny_models.WORDS["pms"])
    text = "ខ្ញុំ\u200bទៅ\u200bផ្សារ។"
    vocabulary = Vocabulary.of_folder(Project(tmp_path, {}, ("khm", "ita"), [Pair(text, "volpe")]).vocabulary)
    [example] = vocabulary.encode([TextPair(text, "", ("khm", "ita"))])
    tokens = vocabulary.tokens(example.source)
    assert (tokens[0], vocabulary.decode(tokens)) == ("khm_Khmr", text)


def test_zero_shot_writes_the_language_that_is_asked_for(nllb, tmp_path):
    folder = Project(tmp_path, nllb, ("scn", "eng")).finish()
    decoder, made = Decoder(folder, 1), pairs(("scn", "eng"), 20, seed=9, end=".")
    sides = dict(zip(("scn", "eng"), zip(*(pair.texts for pair in made), strict=True), strict=True))
    for source, target in (("scn", "eng"), ("eng", "scn")):
        (example,) = decoder.network.vocabulary.encode([TextPair("a </s> ita_Latn", "b", (source, target))])
        tokens = decoder.network.vocabulary.tokens(example.source)
        assert (tokens[0], tokens.index("</s>")) == (f"{source}_Latn", len(tokens) - 1)
        assert (
            "ita_Latn" not in tokens
            and decoder.network.vocabulary.tokens(example.target)[0] == f"{target}_Latn"
        )
        outputs = decoder.translate(sides[source], (source, target), 2)
        assert CHRF().corpus_score(outputs, [sides[target]]).score > 80
    with pytest.raises(ParlataError, match="no token 'pms_Latn'"):
        decoder.translate([], INTO, 2)


def test_lora_teaches_a_new_language(nllb, tmp_path, monkeypatch):
    """With a sample of the rows, as a vocabulary of NLLB's size would have."""
    monkeypatch.setattr(sampling, "SAMPLED_ROWS", 150)
    monkeypatch.setattr(sampling, "TOKENS_A_SAMPLE", 64)
    assert sampling.is_worth_sampling(read_json(nllb / "config.json")["vocab_size"], 4)
    project = Project(tmp_path, nllb)
    untrained = project.finish()
    project.train(lora=LORA, max_steps=300, learning_rate=0.005)
    folders = untrained, project.finish()
    references = [[pair.partner_text for pair in UNSEEN]]
    before, after = (
        CHRF().corpus_score(Decoder(folder, 1).translate(SOURCES, INTO, 2), references).score
        for folder in folders
    )
    assert after > max(70, before + 20)
    first = len(AutoTokenizer.from_pretrained(nllb))
    old, new = (AutoModelForSeq2SeqLM.from_pretrained(folder).lm_head.weight for folder in folders)
    assert torch.equal(old[:first], new[:first]) and not torch.equal(old[first], new[first])


def test_the_live_reloaded_merged_and_converted_models_agree(base, tmp_path, monkeypatch):
    """After an adapter, a new adapter, that one continued, and every weight trained."""
    project, live = Project(tmp_path, base), []
    monkeypatch.setattr(train, "Device", lambda network, **_: live.append(network) or Device(network))
    monkeypatch.setattr("parlata.models.network.device._precision", lambda *_: torch.float32)
    batch = examples(project.vocabulary)
    for settings in ({"lora": LORA}, {"lora": LORA, "new_adapter": True}, {"lora": LORA}, {}):
        record = read_json(project.train(learning_rate=0.004, **settings) / "stage.json")
        assert record["curve"][-1]["valid_loss"] < record["valid_loss_before"]
        if len(live) > 1:
            previous = read_json(project.stages[-2] / "stage.json")["curve"][-1]["valid_loss"]
            assert record["valid_loss_before"] == pytest.approx(previous, abs=1e-4)
        folder = project.finish()
        merged = AutoModelForSeq2SeqLM.from_pretrained(folder)
        expected = live[-1].eval().loss(batch).item()
        assert stock_loss(merged, batch).item() == pytest.approx(expected, rel=1e-4)

    decoder = Decoder(folder, 1)
    scores = decoder.score(SOURCES, [pair.partner_text for pair in UNSEEN], INTO)
    lengths = (live[-1].predicted([example]) for example in batch)
    assert sum(map(float.__mul__, scores, lengths)) == pytest.approx(expected, rel=1e-4)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    for example, ours in zip(batch[:5], decoder.translate(SOURCES[:5], INTO, 1), strict=True):
        forced = {"forced_bos_token_id": example.target[0]} if merged.config.model_type == "m2m_100" else {}
        limits = {"max_new_tokens": 12, "min_new_tokens": 1 + len(forced)}
        ids = merged.generate(torch.tensor([example.source]), **limits, **forced)
        assert ours.startswith(tokenizer.decode(ids[0], skip_special_tokens=True).strip())


def unrounded(rows):
    return rows + layers.ZERO_POINT, np.ones_like(rows[:, :1])


class Unquantised(layers.Linear):
    def __init__(self, weight, bias=None):
        self._weight, self._bias = weight, torch.zeros(len(weight)) if bias is None else bias

    def product(self, quantised):
        return (quantised - layers.ZERO_POINT) @ self._weight.T


def test_but_for_rounding_the_int8_search_finds_what_ctranslate2_finds(base, tmp_path, monkeypatch):
    folder = Project(tmp_path, base).finish()
    sources = [*SOURCES[:6], "luna", " ".join(SOURCES)]  # The last is past the reach of T5's buckets.
    monkeypatch.setattr(network_decoder, "_output_limit", lambda example: min(len(example.source) + 3, 24))
    stock = NetworkDecoder(folder, 1)
    expected = {beam: [stock.guesses([one], INTO, beam)[0] for one in sources] for beam in (1, 4)}

    monkeypatch.setattr(network_decoder, "_VERY_LARGE", 0)
    monkeypatch.setattr(reading, "has_fast_int8", lambda: True)
    for module in (layers, output):
        monkeypatch.setattr(module, "quantise", unrounded)
    for module in (reading, output):
        monkeypatch.setattr(module, "Linear", Unquantised)
    (folder / "ctranslate2" / "model.bin").unlink()
    assert {beam: NetworkDecoder(folder, 2).guesses(sources, INTO, beam) for beam in expected} == expected


@pytest.mark.skipif(not layers.has_fast_int8(), reason="this CPU lacks VNNI")
def test_a_very_large_model_translates_in_int8_and_scores(nllb, tmp_path, monkeypatch):
    folder, way = Project(tmp_path, nllb).finish(), ("ita", "eng")
    sources, targets = zip(*(pair.texts for pair in pairs(way, 25, 9, end=".")), strict=True)
    stock = Decoder(folder, 1)
    monkeypatch.setattr(network_decoder, "_VERY_LARGE", 0)
    decoder = Decoder(folder, 2)
    assert sum(map(str.__eq__, *(one.translate(sources, way, 4) for one in (decoder, stock)))) >= 23
    assert decoder.score(sources, targets, way) == pytest.approx(stock.score(sources, targets, way), abs=1e-4)
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:-9])
    with pytest.raises(ParlataError, match=r"model\.safetensors cannot be loaded"):
        Decoder(folder, 1)
    (folder / "model.safetensors").unlink()
    assert Decoder(folder, 1).translate(sources, way, 4) == stock.translate(sources, way, 4)


def test_the_cards_example_runs(base, tmp_path, capsys):
    project = Project(tmp_path, base)
    project.train(lora=LORA, max_steps=1)
    folder = project.finish()
    code = (folder / "README.md").read_text().partition("```python")[2].partition("```")[0]
    exec(code, {"FOLDER": folder, "SENTENCE": SOURCES[0]})
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("precision", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("lora", [LORA, None])
def test_half_precision_learns_too(base, tmp_path, precision, lora):
    project = Project(tmp_path, base)
    stage, batch = Stage(lora=lora), examples(project.vocabulary)
    network = open_network(project.vocabulary, project.located, [], 0, stage)
    exact = network.eval().loss(batch).item() / network.predicted(batch)
    with computing_in(precision):
        learner = trainer.Trainer(network, Device(network), stage, pretrained=True)
    assert learner.validate(batch) == pytest.approx(exact, rel=0.03)
    for _ in range(8):
        learner.update(batch, 0.003)
    assert learner.validate(batch) < 0.97 * exact
