"""A finished model, as the commands that translate with it need it."""

from functools import partial
from pathlib import Path

from snakemake.utils import available_cpu_count

from parlata.documents.passages import Translator
from parlata.io.files import read_json
from parlata.io.tables import Languages
from parlata.models.decoder import Decoder
from parlata.models.vocabulary import RECORD

_BEAM = 4


class Model:
    def __init__(self, folder: Path, beam: int | None = None) -> None:
        self._decoder = Decoder(folder, available_cpu_count())
        self.folder, self.record = folder, read_json(folder / RECORD)
        self._beam = beam or self.record.get("beam", _BEAM)  # An export says which was scored.

    @property
    def languages(self) -> list[str]:
        """The language that it was made for comes first."""
        return list(self.record.get("tokens") or self.record["spelling"])

    @property
    def trained_directions(self) -> list[Languages]:
        """None for an untrained base, nor for a model of format 1, which did not record them."""
        counts = (count for stage in self.record["stages"] for count in stage.get("data", ()))
        names = dict.fromkeys(count["direction"] for count in counts if isinstance(count, dict))
        return [(source, target) for source, _, target in (name.partition("-") for name in names)]

    def translator(self, direction: Languages) -> Translator:
        translate = partial(self._decoder.translate, direction=direction, beam=self._beam)
        translate([])  # A language that the model lacks is an error.
        return Translator(translate, direction)

    def warm_up(self, direction: Languages) -> None:
        """Tables load on first use, which takes an unknown word in letters that the model can read."""
        letters = [one for one in map(chr, range(ord("a"), 0xB000, 5)) if one.isalpha()]
        lacking = self._decoder.lacking(letters, direction[0])
        word = "".join([one for one in letters if one not in lacking][:4]) * 2
        self.translator(direction).lines([f"{word} {word[1:]}."])
