"""Functions that stand in for a model, for the tests of translated documents."""

import random
import re

from parlata.documents.kinds import WRITERS
from parlata.documents.passages import Translator
from parlata.models.protection import ProtectedLine
from parlata.text.tidy import tidy

SICILIAN = {"casa": "casuzza", "bella": "bedda", "mare": "mari", "Il": "Lu", "il": "lu", "Apri": "Grapi"}


def standing_in(model, read=None, direction=("ita", "scn")):
    """A translator around a function, protected as a real model is. `read` collects what it is shown."""

    def lines(texts):
        protected = [ProtectedLine(tidy(text)) for text in texts]
        if read is not None:
            read.extend(line.text for line in protected)
        return [tidy(line.restore(model(line.text))) for line in protected]

    return Translator(lines, direction)


def word_for_word(text):
    return re.sub(r"\w+", lambda word: SICILIAN.get(word[0], word[0]), text)


def careless(seed):
    """It drops, repeats and shuffles words, and writes signs that mean something in markup."""
    rng = random.Random(seed)
    return lambda text: " ".join(
        rng.choices([*text.split(), "*a", "[b", "c<d", "1.", "-", "#", "e|f"], k=rng.randint(0, 12))
    )


def translated(folder, name, content, model=word_for_word, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return WRITERS[(folder / name).suffix](folder / name, standing_in(model, **options))
