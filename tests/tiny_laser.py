"""Run by LASER's own Python: write untrained LASER2 and Sicilian LASER3 checkpoints. FOLDER TEXT"""

import argparse
import shutil
import sys
from pathlib import Path

import sentencepiece
import torch
from fairseq.data import Dictionary
from fairseq.models.transformer import Embedding, TransformerEncoder, base_architecture
from laser_encoders.models import LaserLstmEncoder

folder, text = map(Path, sys.argv[1:])
folder.mkdir(parents=True)
torch.manual_seed(0)

with (folder / "laser2.spm").open("wb") as model:
    sentencepiece.SentencePieceTrainer.train(
        input=str(text), model_writer=model, vocab_size=300, minloglevel=2
    )
splitter = sentencepiece.SentencePieceProcessor(model_file=str(folder / "laser2.spm"))
pieces = [splitter.id_to_piece(index) for index in range(3, len(splitter))]
(folder / "laser2.cvocab").write_text("".join(f"{piece} 1\n" for piece in pieces), encoding="utf-8")
dictionary = Dictionary.load(str(folder / "laser2.cvocab"))

params = {"num_embeddings": len(dictionary), "padding_idx": 1, "embed_dim": 16, "hidden_size": 32}
state = LaserLstmEncoder(**params).state_dict()
torch.save({"params": params, "model": state, "dictionary": dictionary.indices}, folder / "laser2.pt")

sizes = {
    "encoder_embed_dim": 32,
    "encoder_ffn_embed_dim": 32,
    "encoder_layers": 1,
    "encoder_attention_heads": 2,
}
settings = argparse.Namespace(**sizes, sentemb_criterion="maxpool", prepend_bos=False, left_pad_source=False)
settings.max_source_positions = 1024
base_architecture(settings)
state = TransformerEncoder(settings, dictionary, Embedding(len(dictionary), 32, 1)).state_dict()
torch.save({"cfg": {"model": settings}, "model": state}, folder / "laser3-scn_Latn.v1.pt")
for suffix in (".spm", ".cvocab"):
    shutil.copy(folder / f"laser2{suffix}", folder / f"laser3-scn_Latn.v1{suffix}")
