"""Run Snakemake on the workflow, with brief output unless the user asks for Snakemake's."""

import gc
import io
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, redirect_stderr
from pathlib import Path

from parlata import PROJECT_FILE, ROOT
from parlata.cli import usage
from parlata.errors import ParlataError

FULL = "--full"
_PLUGIN = "parlata"
_DEFAULTS = Path("profiles", "default")
# With one of these, Snakemake does something other than build, or the user has asked for its own output.
_NOT_BRIEF = (
    *("lint", "list_rules", "list_target_rules", "print_compilation", "dag", "rulegraph", "filegraph"),
    *("d3dag", "containerize", "report", "reporter", "generate_unit_tests", "unlock", "cleanup_metadata"),
    *("conda_cleanup_envs", "conda_create_envs_only", "list_conda_envs", "cleanup_shadow"),
    *("container_cleanup_images", "list_changes", "list_input_changes", "list_params_changes"),
    *("list_untracked", "summary", "detailed_summary", "archive", "delete_all_output"),
    *("delete_temp_output", "touch", "immediate_submit", "no_hooks"),
    *("logger", "verbose", "debug", "debug_dag", "printshellcmds", "show_failed_logs"),
)


def build(arguments: list[str]) -> bool:
    gc.set_threshold(100_000)  # Importing and planning make many objects, and nearly all of them last.
    from snakemake.cli import args_to_api
    from snakemake.exceptions import print_exception
    from snakemake.utils import available_cpu_count

    from parlata.config.reading import read_yaml
    from parlata.runtime.disk import check_writable
    from parlata.runtime.environment import restart_if_path_needs_quotes

    restart_if_path_needs_quotes()
    try:
        given = [word for word in arguments if word != FULL]
        parser, options, remarks = _parse(given)
        if _DEFAULTS.exists() and not _DEFAULTS.samefile(ROOT / _DEFAULTS):
            # A project's own would replace ours, and with them the rule that editing code reruns nothing.
            profiles = (f"--profile={name}" for name in (ROOT / _DEFAULTS, *(options.profile or ())))
            parser, options, remarks = _parse([*profiles, *given])
        check_writable([Path(options.directory or "", ".snakemake")])
        # Snakemake would read it first, and not say which line is wrong.
        project = Path(options.directory or "", PROJECT_FILE)
        for path in options.configfile or filter(Path.exists, [project]):
            read_yaml(Path(path))
        # Not as an argument, which would override a profile's.
        options.cores = options.cores or available_cpu_count()
        if FULL in arguments or any(getattr(options, name) for name in _NOT_BRIEF):
            sys.stderr.write(remarks)
            return args_to_api(options, parser)
        return _briefly(options, parser)
    except ParlataError:
        raise
    except Exception as error:
        print_exception(error)
        return False


def _parse(arguments: list[str]) -> tuple[ArgumentParser, Namespace, str]:
    """With what Snakemake printed meanwhile. To a wrong option it answers with a page of usage."""
    from snakemake.cli import parse_args

    with redirect_stderr(io.StringIO()) as said:
        try:
            parser, options = parse_args([f"--snakefile={ROOT / 'Snakefile'}", *arguments])
            return parser, options, said.getvalue()
        except SystemExit as ending:
            if not ending.code:
                raise
    if arguments and usage.is_like_a_command(arguments[0]):
        raise ParlataError(usage.no_such_target(arguments[0]))
    cause = said.getvalue().strip().rpartition("\n")[2].rpartition("rror: ")[2]
    raise ParlataError(f"{cause}\n`parlata --help` lists the targets and the options.")


def _briefly(options: Namespace, parser: ArgumentParser) -> bool:
    from snakemake.cli import args_to_api
    from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

    from parlata.cli import logger
    from parlata.cli.screen import screen
    from parlata.runtime.progress import watching

    LoggerPluginRegistry().register_plugin(_PLUGIN, logger)
    options.logger = [_PLUGIN]
    with ExitStack() as stack:
        stack.enter_context(screen.brief(sys.stdout if options.dryrun else sys.stderr))
        if not options.dryrun:
            stack.enter_context(watching(Path(options.directory or "", ".snakemake", "parlata")))
        succeeded = args_to_api(options, parser)
        screen.close(succeeded)
        return succeeded
