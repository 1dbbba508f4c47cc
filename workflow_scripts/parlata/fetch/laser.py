"""Fetch the LASER models that the config's languages need."""

from pathlib import Path
from typing import Any

from parlata.config.base import File
from parlata.fetch.download import download
from parlata.io.files import file_digest, read_json, short_digest, write_json
from parlata.runtime.laser import SHARED_MODEL, LaserEncoder
from parlata.runtime.progress import tell
from parlata.text.languages import language

_ADDRESS = "https://dl.fbaipublicfiles.com/nllb/laser"


def prepare_laser(environment: Path, languages: list[str], downloads: Path, folder: Path) -> None:
    """Files that are already in `downloads`/laser are used as they are."""
    known = read_json(environment)
    tokens = {code: _token(code, [*known["laser3"], *known["laser2"]]) for code in languages}
    models = {code: token for code, token in tokens.items() if token in known["laser3"]}
    for code in sorted(code for code in tokens.keys() - models.keys() if tokens[code] not in known["laser2"]):
        tell(f"LASER was not trained on {code}; its shared model, LASER2, will read it.")

    weights = (downloads / "laser").resolve()
    names = sorted({name for model in (SHARED_MODEL, *models.values()) for name in _files(model, known)})
    for name in names:
        # The library's own downloader would keep an error page as the model.
        download(File(url=f"{_ADDRESS}/{name}"), weights / name, downloads)
    about = {
        "model": "laser",
        "runtime": "laser",
        "revision": short_digest(*(file_digest(weights / name) for name in names)),
        "python": known["python"],
        "weights": str(weights),
        "models": models,
        "dimension": 0,
    }
    # Loading every model now finds a damaged file while there is a network to replace it.
    trial = LaserEncoder(about, threads=1)
    about["dimension"] = max(trial.embed(["a"], code).shape[1] for code in ("", *models))
    folder.mkdir()
    write_json(folder / "encoder.json", about)


def _token(code: str, known: list[str]) -> str:
    """A language with no pack may be known to LASER in another script than its token says."""
    token = language(code).token
    return token if token in known else next((x for x in known if x.startswith(f"{code}_")), token)


def _files(model: str, known: dict[str, Any]) -> list[str]:
    stem = model if model == SHARED_MODEL else f"laser3-{model}.v1"
    has_pieces = model == SHARED_MODEL or model in known["own_pieces"]
    return [stem + suffix for suffix in ((".pt", ".spm", ".cvocab") if has_pieces else (".pt",))]
