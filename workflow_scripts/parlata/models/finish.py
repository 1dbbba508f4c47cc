"""Make a model's folder from its network, its phrases, or both."""

import shutil
from pathlib import Path
from typing import Any

from parlata.io.files import read_json, write_json
from parlata.models.card import write_card
from parlata.models.phrases import PHRASES, PHRASES_RECORD
from parlata.models.systems import choose_systems
from parlata.models.vocabulary import RECORD

FORMAT = 3


def finish_model(
    name: str,
    recipe: dict[str, Any],
    stages: list[Path],
    folder: Path,
    vocabulary: Path | None = None,
    located: Path | None = None,
    phrases: Path | None = None,
    valid: list[Path] | None = None,
) -> None:
    record: dict[str, Any] = {"format": FORMAT, "name": name, "recipe": recipe}
    if vocabulary:
        from parlata.models.saving import save_network  # Phrases alone need no torch.

        record |= save_network(recipe, vocabulary, stages, folder, located)
    if phrases:
        shutil.copytree(phrases, folder / PHRASES, ignore=shutil.ignore_patterns(".*"))
        record["phrases"] = learned = read_json(phrases / PHRASES_RECORD)
        if not vocabulary:  # Learning them is then the model's one stage.
            record |= {"base": None, "parameters": 0, "stages": [learned], "spelling": learned["spelling"]}
            record["tokens"] = {code: code for code in learned["spelling"]}
    write_json(folder / RECORD, record)
    if vocabulary and phrases and valid:
        record["systems"] = choose_systems(folder, valid)
        write_json(folder / RECORD, record)
    write_card(folder, record)
