"""Run by COMET's own Python: write an untrained COMET model on a tiny encoder. FOLDER TEXT"""

import sys
from pathlib import Path

import pytorch_lightning
import sentencepiece
import torch
import yaml
from comet.models import RegressionMetric
from transformers import XLMRobertaConfig, XLMRobertaTokenizerFast

folder, text = (Path(argument).resolve() for argument in sys.argv[1:])
encoder = folder / "encoder"
encoder.mkdir(parents=True)
torch.manual_seed(0)

with (encoder / "sentencepiece.bpe.model").open("wb") as pieces:
    sentencepiece.SentencePieceTrainer.train(
        input=str(text), model_writer=pieces, vocab_size=80, minloglevel=2
    )
tokenizer = XLMRobertaTokenizerFast(str(encoder / "sentencepiece.bpe.model"))
tokenizer.save_pretrained(encoder)
sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
XLMRobertaConfig(vocab_size=len(tokenizer), **sizes).save_pretrained(encoder)

settings = {"pretrained_model": str(encoder), "hidden_sizes": [16], "load_pretrained_weights": False}
checkpoint = {
    "state_dict": RegressionMetric(**settings).state_dict(),
    "hyper_parameters": settings,
    "pytorch-lightning_version": pytorch_lightning.__version__,
}
(folder / "checkpoints").mkdir()
torch.save(checkpoint, folder / "checkpoints/model.ckpt")
(folder / "hparams.yaml").write_text(yaml.safe_dump(settings | {"class_identifier": "regression_metric"}))
