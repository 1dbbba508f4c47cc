"""Make the pins the dependencies, so that an install from a wheel or from git gets those versions."""

import tomllib
from pathlib import Path

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Pins(MetadataHookInterface):
    def update(self, metadata):
        project = tomllib.loads(Path(self.root, "pyproject.toml").read_text(encoding="utf-8"))
        pins = Path(self.root, "envs", "requirements.txt").read_text(encoding="utf-8").splitlines()
        tools = project["dependency-groups"]["dev"]
        metadata["dependencies"] = [
            pin for pin in pins if not pin.startswith("#") and pin.partition("==")[0] not in tools
        ]
