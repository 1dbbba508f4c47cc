"""Runs in COMET's own environment, so it imports nothing of Parlata's.

`prepare FOLDER MODEL` downloads all that the model needs. `score FOLDER TABLE DIRECTION THREADS OUT
[NAME FILE]...` then works offline, and writes the sentence scores of `copy` and of each named system.
"""

import os
import sys
from pathlib import Path
from statistics import fmean

BATCH = 16


def prepare(folder: Path, model: str) -> None:
    from comet import download_model, load_from_checkpoint

    if Path(model).is_dir():
        checkpoint = Path(model, "checkpoints", "model.ckpt").resolve()
    else:
        checkpoint = Path(download_model(model, saving_directory=folder))
    load_from_checkpoint(checkpoint)  # This fetches its encoder's tokenizer.
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "checkpoint.txt").write_text(os.path.relpath(checkpoint, folder), encoding="utf-8")


def score(folder: Path, table: str, direction: str, threads: str, out: str, *systems: str) -> None:
    os.environ["HF_HUB_OFFLINE"] = "1"
    import torch
    from comet import load_from_checkpoint

    source, target = direction.split("-")
    header, *rows = (line.split("\t") for line in _lines(table))
    sources = [row[header.index(source)] for row in rows]
    columns = [index for index, name in enumerate(header) if name.partition(".")[0] == target]
    references = [[row[index] for index in columns if row[index]] for row in rows]
    outputs = {"copy": sources} | dict(zip(systems[::2], map(_lines, systems[1::2]), strict=True))
    triples = {
        (name, line): [(sources[line], text, reference) for reference in references[line]]
        for name, texts in outputs.items()
        for line, text in enumerate(texts)
    }

    torch.set_num_threads(int(threads))
    model = load_from_checkpoint(folder / (folder / "checkpoint.txt").read_text(encoding="utf-8"))
    distinct = sorted({triple for own in triples.values() for triple in own})
    samples = [dict(zip(("src", "mt", "ref"), triple, strict=True)) for triple in distinct]
    predicted = model.predict(samples, batch_size=BATCH, gpus=int(torch.cuda.is_available()))
    scores = dict(zip(distinct, predicted.scores, strict=True))
    with Path(out).open("w", encoding="utf-8") as file:
        print("model", "line", "score", sep="\t", file=file)
        for (name, line), own in triples.items():
            print(name, line + 1, fmean(scores[triple] for triple in own), sep="\t", file=file)


def _lines(path: str) -> list[str]:
    return Path(path).read_bytes().decode().removesuffix("\n").split("\n")


if __name__ == "__main__":
    action, place, *arguments = sys.argv[1:]
    os.environ["HF_HUB_CACHE"] = str(Path(place).resolve())
    {"prepare": prepare, "score": score}[action](Path(place).resolve(), *arguments)
