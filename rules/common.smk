# The config, and what all rules share.

import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

sys.path.insert(0, str(Path(workflow.basedir, "workflow_scripts")))

from parlata import ROOT
from parlata.cli.hooks import Hooks, target
from parlata.cli.optional_downloads import OptionalDownloads
from parlata.config.base import LANGUAGE, NAME
from parlata.config.load import implied_config
from parlata.config.reading import read_yaml
from parlata.errors import ParlataError
from parlata.planning.names import one_of
from parlata.runtime.environment import main_environment, restart_if_path_needs_quotes
from parlata.runtime.methods import job
from parlata.runtime.resources import Site
from parlata.wiring import targets
from parlata.wiring.packs import packs, spelling_packs, splitting_packs
from parlata.wiring.plan import fingerprint, pair, plan

restart_if_path_needs_quotes()

try:
    if implied := implied_config(workflow.overwrite_configfiles):
        read_yaml(implied)
except ParlataError as error:
    sys.exit(str(error))

# Only then, because Snakemake would merge the user's languages with the shipped ones.
if implied:

    configfile: implied


try:
    plan.load(config)
except ParlataError as error:
    sys.exit(str(error))

MAIN_ENV = main_environment(DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method)
site = Site(workflow)
optional_downloads = OptionalDownloads(workflow)
hooks = Hooks(workflow)

# The jobs of a group share one GPU, and take turns on it. A profile's limits would not reach the node.
workflow.register_resource("turns", 1)


resource_scopes:
    turns="local",


onstart:
    optional_downloads.settle()
    hooks.start()


onsuccess:
    hooks.succeed()


onerror:
    hooks.fail()


wildcard_constraints:
    results=one_of(plan.configs),
    lang=one_of(code for code, _ in plan.entries()),
    pair=f"{LANGUAGE}-{LANGUAGE}",
    source=NAME,
    test_set=NAME,
    model=rf"{NAME}(\.{NAME})?",
    stage=r"\d+",
    synthetic=r"[A-Za-z0-9_.+-]+",
    subset=rf"(\.{NAME})?",
    shard=r"[A-Za-z0-9_.-]+",
    key=r"[0-9a-f]{16}",
    file=r"[^/]+",
    encoder=r"[A-Za-z0-9_.-]+",
