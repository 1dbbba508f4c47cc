"""The `parlata` command, which `./run` calls too."""

import shutil
import signal
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from parlata import PROJECT_FILE, ROOT
from parlata.cli import usage
from parlata.cli.workflow import FULL, build
from parlata.errors import ParlataError
from parlata.runtime.disk import disk_trouble

_HELP = ("-h", "--help")


def main() -> None:
    try:
        match _help_last(sys.argv[1:]):
            case []:
                print(usage.overview([]))
            case ["init", "-h" | "--help"]:
                print(f"usage: parlata init [FOLDER]\n\n{init.__doc__}")
            case ["--version"]:
                print(version("parlata"))
            case ["init"]:
                init(Path())
            case ["init", folder] if not folder.startswith("-"):
                init(Path(folder))
            case ["init", *_]:
                raise ParlataError("init takes one folder, and no options.")
            case ["translate", *arguments]:
                from parlata.documents import command  # Slow, so only when needed.

                command.main(arguments)
            case ["serve", *arguments]:
                from parlata.server import command as serving

                serving.main(arguments)
            case ["why", *arguments]:
                from parlata.cli import why

                sys.exit(0 if why.main(arguments) else 1)
            case ["models", *arguments]:
                from parlata.cli import models

                sys.exit(0 if models.main(arguments, build) else 1)
            case [first, *_] as arguments if FULL not in arguments and set(_HELP) & set(arguments):
                print(
                    usage.overview(arguments)
                    if first.startswith("-")
                    else usage.target_help(first, arguments)
                )
            case arguments:
                sys.exit(0 if build(arguments) else 1)
    except ParlataError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # As in `parlata why TEXT | head`. Closing spares a second error at exit.
        with suppress(BrokenPipeError):
            sys.stdout.close()
        sys.exit(128 + signal.SIGPIPE)
    except OSError as error:
        if message := disk_trouble(error, ["."]):
            sys.exit(f"Error: {message}")
        raise


def _help_last(arguments: list[str]) -> list[str]:
    """`help review` is `review --help`."""
    return [*arguments[1:], "--help"] if arguments[:1] == ["help"] else arguments


def init(folder: Path) -> None:
    """Write a project that runs as it is. No file that is already there is changed."""
    files = {
        PROJECT_FILE: "config/starter.yaml",
        "data/sample.tsv": "resources/demo/journal.tsv",
        "profiles/slurm/profile.yaml": "config/profiles/slurm/profile.yaml",
        "profiles/gpu/profile.yaml": "config/profiles/gpu/profile.yaml",
    }
    for name, shipped in files.items():
        path = folder / name
        if path.exists():
            print(f"Kept {path}, which was already there.")
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / shipped, path)
        except OSError as error:
            raise ParlataError(f"{path} cannot be written: {error.strerror}.") from error
        print(f"Wrote {path}")
    print(f"In {folder.resolve()}, try `parlata all`; then name your own files in {PROJECT_FILE}.")
