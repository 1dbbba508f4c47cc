"""A model with a network and phrases can translate in three ways. The validation set chooses one."""

import logging
from pathlib import Path
from typing import Any

from sacrebleu import CHRF

from parlata.io.tables import read_pairs, table_languages
from parlata.models.data.sample import fixed_sample
from parlata.models.decoder import SYSTEMS, Decoder

log = logging.getLogger(__name__)
_LINES, _BEAM = 150, 4
_CHANCE = 6  # Over the root of the lines, the lead in chrF that one part alone needs: 0.5 on 150 lines.


def choose_systems(model: Path, tables: list[Path]) -> dict[str, Any]:
    """For each direction, the chosen system and each one's chrF."""
    decoder, found = Decoder(model, threads=1), {}
    assert decoder.phrases
    for table in tables:
        languages = table_languages(table)
        for direction in (one for one in (languages, languages[::-1]) if one in decoder.phrases.proposers):
            pairs = fixed_sample([pair.texts for pair in read_pairs(table, direction)], _LINES, tuple)
            if not pairs:
                continue
            name, (sources, references), scores = "-".join(direction), zip(*pairs, strict=True), {}
            for system in SYSTEMS:
                decoder.systems[name] = system
                outputs = decoder.translate(sources, direction, _BEAM)
                scores[system] = round(CHRF().corpus_score(outputs, [references]).score, 1)
            judged = scores | {"both": scores["both"] + _CHANCE / len(pairs) ** 0.5}
            chosen = max(judged, key=judged.__getitem__)
            found[name] = {"chosen": chosen, "lines": len(pairs), "chrF": scores}
            log.info("%s: %s", name, found[name])
    return found
