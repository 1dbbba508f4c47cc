"""What is lost by scoring only some rows of the output layer, on trained weights and real text.

XLM-R stands in for NLLB: its output layer has 250,000 rows in many scripts, and its states at masked tokens
of FLORES dev take the place of a decoder's. The argument is the number of sentences of each language.

- `training`: the error of the sampled softmax's loss and gradient, on Sicilian and Italian.
- `decoding`: how often the likeliest token is the one that all rows give, and the share of rows scored. Here
  a script is not carried over from the source or from earlier tokens, as it is in a search.
- `learning`: Flan-T5-small learns Sicilian to Italian from Seed with LoRA, with the whole softmax and with a
  sample of the same share of rows as NLLB gets. The figures are losses on other lines of Seed and, for
  forgetting, on FLORES dev from English into German.

`ratio` is the time of the whole softmax's loss and gradient over that of the sampled one.
"""

from functools import partial
from unittest import mock

import numpy as np
import torch
from torch.nn.functional import gelu, pad
from transformers import AutoModelForMaskedLM, AutoTokenizer

from benchmarks._nllb import MULTILINGUAL, flores, seed_pairs, timed
from parlata.config.recipes import Lora, Stage
from parlata.io.files import read_lines
from parlata.io.tables import Pair
from parlata.models.int8.output import Output
from parlata.models.network import sampling
from parlata.models.network.device import Device
from parlata.models.network.head import ChunkedCrossEntropy
from parlata.models.network.sampling import TOKENS_A_SAMPLE, RowSampler
from parlata.models.start import open_network
from parlata.models.trainer import Trainer
from parlata.models.vocabulary import TextPair, Vocabulary
from support import SHARED
from tiny_models import Project

BIAS_COLUMNS = 32
LATIN = ("scn_Latn", "ita_Latn")
OTHERS = ("amh_Ethi", "arb_Arab", "ell_Grek", "hin_Deva", "hye_Armn", "kat_Geor", "tha_Thai", "zho_Hans")


@torch.no_grad()
def masked_states(model, tokenizer, code, count):
    """The states and the labels. Further columns of ones take up the layer's bias."""
    lines = list(read_lines(SHARED / f"data/flores200/{code}.dev"))[:count]
    ids, mask = map(tokenizer(lines, padding=True, return_tensors="pt").get, ("input_ids", "attention_mask"))
    hidden = (torch.rand(ids.shape) < 0.2) & (ids > tokenizer.unk_token_id)
    with torch.autocast("cpu", torch.bfloat16):
        states = model.roberta(ids.masked_fill(hidden, tokenizer.mask_token_id), mask)[0][hidden]
        states = model.lm_head.layer_norm(gelu(model.lm_head.dense(states)))
    return pad(states.float(), (0, BIAS_COLUMNS), value=1), ids[hidden]


def training(weight, states, labels):
    def loss_and_gradient(sampler):
        hidden = states.bfloat16().requires_grad_()
        loss = ChunkedCrossEntropy.apply(hidden, weight, weight[:0], slice(0, 0), labels, 0.1, sampler)
        return loss.item() / len(labels), torch.autograd.grad(loss, hidden)[0].float()

    sampler = RowSampler(weight, slice(0, 0))
    loss_and_gradient(sampler)
    ((loss, gradient), seconds), ((sampled_loss, sampled), sampled_seconds) = (
        timed(partial(loss_and_gradient, one)) for one in (None, sampler)
    )
    figures = {"tokens": len(labels), "loss": round(loss, 4), "sampled_loss": round(sampled_loss, 4)}
    error = ((sampled - gradient).norm() / gradient.norm()).item()
    return figures | {"gradient_error": round(error, 4)}, seconds / sampled_seconds


def learning(scratch, updates=40, size=8):
    way = "scn", "ita"
    train = seed_pairs(way)[: updates * size]
    project = Project(scratch, "google/flan-t5-small", way, [Pair(*pair) for pair in train])
    vocabulary, stage = (
        Vocabulary.of_folder(project.vocabulary),
        Stage(lora=Lora(feed_forward=True), label_smoothing=0),
    )
    examples = vocabulary.encode([TextPair(*pair, way) for pair in train])
    valid = {
        "-".join(one): vocabulary.encode([TextPair(*pair, one) for pair in pairs[-48:]])
        for one, pairs in ((way, seed_pairs(way)), (("eng", "deu"), flores(("eng", "deu"))))
    }

    def curve(rows):
        network = open_network(project.vocabulary, project.located, [], 0, stage)
        trainer, losses = Trainer(network, Device(network), stage, pretrained=True), {}
        for step in range(updates + 1):
            if step % (updates // 2) == 0:
                losses[step] = {name: round(trainer.validate(own), 3) for name, own in valid.items()}
            if step < updates:
                torch.manual_seed(step)
                with mock.patch.object(sampling, "SAMPLED_ROWS", rows):
                    trainer.update(examples[step * size :][:size], 2e-3 * (1 - step / updates))
        return losses

    return {"whole": curve(10**6), "sampled": curve(1536)}


def decoding(output, states):
    scripts = output.scripts_of([[0]] * len(states))
    (_, ids), (_, exact) = (
        output.likeliest(states, 1, [], scripts, False),
        output.likeliest(states, 1, [], scripts.copy(), True),
    )
    sizes = np.array([sum(len(rows) for rows, _ in blocks) for blocks in output._blocks])
    share = (scripts @ sizes).mean() / sizes.sum()
    return {"tokens": len(states), "same": int((ids == exact).sum()), "rows_scored": round(share, 3)}


def run(scratch, arguments):
    torch.manual_seed(0)
    tokenizer, model = (kind.from_pretrained(MULTILINGUAL) for kind in (AutoTokenizer, AutoModelForMaskedLM))
    count = int(arguments[0]) if arguments else 64
    found = {code: masked_states(model, tokenizer, code, count) for code in (*LATIN, *OTHERS)}
    weight = torch.column_stack(
        [model.lm_head.decoder.weight, *[model.lm_head.bias / BIAS_COLUMNS] * BIAS_COLUMNS]
    ).detach()
    output = Output(weight, tokenizer.convert_ids_to_tokens(range(len(weight))))
    states, labels = (
        torch.cat(parts)[:TOKENS_A_SAMPLE] for parts in zip(*map(found.get, LATIN), strict=True)
    )
    figures, ratio = training(weight.bfloat16(), states, labels)
    return {
        "training": figures,
        "decoding": {code: decoding(output, states) for code, (states, _) in found.items()},
        "learning": learning(scratch),
        "ratio": round(ratio, 2),
    }
