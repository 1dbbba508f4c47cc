"""The command's help, and what to say to a word that it does not know."""

from argparse import ArgumentError, ArgumentParser
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches

from parlata import PROJECT_FILE, ROOT
from parlata.errors import ParlataError, suggest

# The Snakefile's named targets: a line for the list, and more for the target's own help.
TARGETS = {
    "all": (
        "build everything for every language of the config",
        "That is its corpora, its models, their scores and RESULTS/LANGUAGE/report.html.",
    ),
    "demo": (
        "run the whole workflow on the shipped sample",
        "It needs no config, and builds into results/demo. Its first run downloads the encoder.",
    ),
    "fetch": (
        "only download, for a cluster whose nodes have no network",
        "Files, dumps and the prepared encoder go to the config's `downloads` folder, and pretrained\n"
        "models to Hugging Face's cache.",
    ),
    "corpus": (
        "build the corpora and their report, and train nothing",
        "The pairs go to RESULTS/LANGUAGE/corpus, and report.html there says what was lost and why.",
    ),
    "proofs": (
        "draw each PDF's pages with what became of their text",
        "The sheets go to RESULTS/LANGUAGE/sources/SOURCE/proofs.",
    ),
    "review": (
        "make sheets of pairs for a speaker to check",
        "They go to STORE/LANGUAGE/review/outgoing. Put filled ones in `returned` beside it, and the\n"
        "next run applies them. The language's `people.review` sets the sample.",
    ),
    "rating": (
        "make sheets on which speakers rate translations blind",
        "They go to STORE/LANGUAGE/rating/outgoing. Put filled ones in `returned` beside it, and the\n"
        "next run analyses them. The language's `people.rating` sets the sample.",
    ),
    "release": (
        "gather the data that may be shared, with its card",
        "It goes to RESULTS/LANGUAGE/release. Sources not marked `redistributable` are withheld.",
    ),
    "export": (
        "make the models ready to share, with scores in their cards",
        "They go to RESULTS/LANGUAGE/exports.",
    ),
}
# By name: the arguments, and what it does. Each has a --help of its own.
COMMANDS = {
    "init": ("[FOLDER]", "write a starter project"),
    "why": ("TEXT", "find a sentence, and say what became of it"),
    "translate": ("MODEL ...", "translate text or a document"),
    "serve": ("MODEL", "give a model a web page and an API"),
    "models": ("[ACTION]", "list, restore or delete trained models"),
}
if (ROOT / "run").exists():
    COMMANDS["test"] = ("[OPTIONS]", "run the tests (./run only)")
    COMMANDS["bench"] = ("NAME", "time a feature beside its peer (./run only)")
_OPTIONS = {
    "-n": "show the plan, with estimates, and build nothing",
    "--configfile FILE": f"by default {PROJECT_FILE}, or else the shipped config; one with\n"
    f"{'':<24}only `models` and `recipes` is laid over that",
    "--config models=NAME": "try one more recipe",
    "--directory FOLDER": "the project's folder",
    "--cores N": "by default, all",
    "--profile FOLDER": "run on a cluster or on GPUs",
    "--full": "show Snakemake's full output; with --help, its other options",
}


def overview(arguments: Sequence[str]) -> str:
    languages = ", ".join(_languages(arguments)) or "one of the config's"
    targets = {"LANGUAGE": f"build everything for one language: {languages}"}
    targets |= {name: line for name, (line, _) in TARGETS.items()}
    targets |= {"PATH": "build one result, such as RESULTS/LANGUAGE/scores.tsv"}
    return "\n\n".join(
        [
            "usage: parlata TARGET... [OPTIONS]\n       parlata COMMAND [ARGUMENTS]",
            _table("Targets:", targets),
            _table("Commands:", {f"{name} {given}": line for name, (given, line) in COMMANDS.items()}),
            _table("Options, after the targets:", _OPTIONS),
            "Each target and command has its own --help. In a clone, ./run stands for parlata;\n"
            "PARLATA_CUDA=12 ./run ... installs for a V100, a P100 or a CUDA 12 driver.",
        ]
    )


def target_help(name: str, arguments: Sequence[str]) -> str:
    """For a word that is no named target, language or path, it raises."""
    if name in TARGETS:
        line, more = TARGETS[name]
    elif name in _languages(arguments):
        line, more = f"build everything for {name}", TARGETS["all"][1].replace("LANGUAGE", name)
    elif "/" in name:
        line, more = "build this result", "What it is made from is built first, if that is out of date."
    else:
        raise ParlataError(no_such_target(name, arguments))
    about = f"{line[0].upper()}{line[1:]}.\n{more}"
    return f"usage: parlata {name} [OPTIONS]\n\n{about}\n\n{_table('Options:', _OPTIONS)}"


def is_like_a_command(word: str) -> bool:
    return any(name in COMMANDS for name in get_close_matches(word.lower(), [*TARGETS, *COMMANDS], n=1))


def no_such_target(name: str, arguments: Sequence[str] = ()) -> str:
    from parlata.text.languages import language
    from parlata.wiring import targets
    from parlata.wiring.plan import Language, plan

    config = getattr(plan, "main", None)  # The workflow has loaded it, unless this is for --help.
    if config and "/" in name:
        owners = [Language(one.results, lang) for one in plan.configs.values() for lang in one.languages]
        paths = [path for owner in owners for path in targets.usual_results(owner)]
        nearest = get_close_matches(name, paths, n=1, cutoff=0)
        return f"Nothing builds {name}." + "".join(f" The nearest result is {path}." for path in nearest)
    if name in COMMANDS:
        return f"'{name}' is a command, not a target: put it first, as in `./run {name}`."
    codes = list(config.languages) if config else _languages(arguments)
    by_name = {spelled.lower(): code for code in codes for spelled in language(code).names}
    meant = next((by_name[close] for close in get_close_matches(name.lower(), by_name, 1, 0.8)), name)
    return f"'{name}' is no target or command. {suggest(meant, [*codes, *TARGETS, *COMMANDS])}"


def _languages(arguments: Sequence[str]) -> list[str]:
    """Those of the config that the arguments imply. Help must work beside a broken one too."""
    from parlata.cli.project import add_project_options, in_project

    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    add_project_options(parser)
    with suppress(ParlataError, ArgumentError), in_project(parser.parse_known_args(arguments)[0]) as config:
        return list(config.languages)
    return []


def _table(title: str, rows: dict[str, str]) -> str:
    return "\n".join([title, *(f"  {name:<22}{line}" for name, line in rows.items())])
