"""The `parlata` command, which `./run` calls too."""

import gc
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from parlata import PROJECT_FILE, ROOT
from parlata.errors import ParlataError
from parlata.runtime.disk import check_writable, disk_trouble

USAGE = f"""\
parlata demo                  run the workflow on the shipped sample
parlata init [FOLDER]         write a starter project
parlata TARGET... [OPTIONS]   build a language, all, corpus, fetch, or any result's path
parlata models --help         list, restore or delete trained models
parlata translate --help      translate text or a document with a model
parlata serve MODEL           give a model a web page

The config is {PROJECT_FILE} in the working directory, or --configfile FILE, or else the shipped one.
Every Snakemake option works, after the targets; `parlata all --help` lists them."""


def main() -> None:
    try:
        match sys.argv[1:]:
            case [] | ["-h" | "--help" | "help"] | ["init", "-h" | "--help"]:
                print(USAGE)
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
            case ["models", *arguments]:
                from parlata.cli import models

                sys.exit(0 if models.main(arguments, _snakemake) else 1)
            case arguments:
                sys.exit(0 if _snakemake(arguments) else 1)
    except ParlataError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if message := disk_trouble(error, ["."]):
            sys.exit(f"Error: {message}")
        raise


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


def _snakemake(arguments: list[str]) -> bool:
    gc.set_threshold(100_000)  # Importing and planning make many objects, and nearly all of them last.
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception
    from snakemake.utils import available_cpu_count

    from parlata.config.reading import read_yaml

    try:
        parser, options = parse_args([f"--snakefile={ROOT / 'Snakefile'}", *arguments])
        check_writable([Path(options.directory or "", ".snakemake")])
        # Snakemake would read it first, and not say which line is wrong.
        project = Path(options.directory or "", PROJECT_FILE)
        for path in options.configfile or filter(Path.exists, [project]):
            read_yaml(Path(path))
        # Not as an argument, which would override a profile's.
        options.cores = options.cores or available_cpu_count()
        return args_to_api(options, parser)
    except ParlataError:
        raise
    except Exception as error:
        print_exception(error)
        return False
