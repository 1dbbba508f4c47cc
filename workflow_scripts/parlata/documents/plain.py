"""Text, a line at a time."""

from pathlib import Path

from parlata.documents.passages import Translator
from parlata.documents.text_files import rewritten


def translated(path: Path, translator: Translator) -> bytes:
    return rewritten(path, lambda text: "\n".join(translator.plain(text.split("\n"))))
