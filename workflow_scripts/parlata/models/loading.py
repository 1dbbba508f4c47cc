"""Name the file of a model that cannot be loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from parlata.errors import ParlataError


@contextmanager
def loading(path: Path) -> Iterator[None]:
    try:
        yield
    except ParlataError:
        raise
    except Exception as error:  # The tokenizers library raises nothing narrower.
        raise ParlataError(
            f"{path} cannot be loaded: {error}\nIf a file was cut short, copy or export the model again."
        ) from error
