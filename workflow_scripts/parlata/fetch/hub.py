"""Find a pretrained model in a folder or on the Hugging Face hub."""

from pathlib import Path

from huggingface_hub import ModelCard, snapshot_download

from parlata.config.bases import Pretrained
from parlata.errors import ParlataError
from parlata.io.files import file_digest, short_digest, write_json


def locate(model: str, revision: str | None = None) -> tuple[Path, str]:
    """The model's folder on this machine, and what identifies its weights."""
    if (folder := Path(model).expanduser()).is_dir():
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        return folder.resolve(), short_digest(*map(file_digest, files))
    patterns = ["*.json", "*.txt", "*.model", "*.safetensors", "README.md"]
    try:
        snapshot = Path(snapshot_download(model, revision=revision, allow_patterns=patterns))
        # Older models have only pickled weights; newer ones have both, and one copy is enough.
        folders = {path.parent for path in snapshot.rglob("config.json") if "Pooling" not in path.parent.name}
        bare = [folder.relative_to(snapshot) for folder in folders if not any(folder.glob("*.safetensors"))]
        if bare:
            pickled = [str(folder / "pytorch_model*.bin") for folder in bare]
            snapshot_download(model, revision=snapshot.name, allow_patterns=pickled)
    except (OSError, ValueError) as error:
        raise ParlataError(
            f"The model '{model}' is not a folder and could not be downloaded: {error}"
        ) from error
    return snapshot, snapshot.name


def download_base(base: Pretrained, located: Path, files: list[Path]) -> None:
    """`files` are those of a base in a folder: when they change, so does its revision."""
    folder, revision = locate(base.model, base.revision)
    card = folder / "README.md"
    licence = ModelCard.load(card, ignore_metadata_errors=True).data.license if card.exists() else None
    name = folder.name if files else base.model
    write_json(located, {"name": name, "revision": revision, "licence": licence, "folder": str(folder)})
