# The config, and the names that all rules share.

import shlex
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(workflow.basedir, "workflow_scripts")))

from parlata import PROJECT_FILE, ROOT
from parlata.config.base import LANGUAGE, NAME
from parlata.config.reading import read_yaml
from parlata.errors import ParlataError
from parlata.wiring import cluster, targets
from parlata.wiring.code import job, packs
from parlata.wiring.environment import ignore_age_of_script, main_environment
from parlata.wiring.plan import CORPUS, LANG, LOGS, MODEL, PART, SCORES, SOURCE, TEST_SET, TRANSLATION
from parlata.wiring.plan import Plan, one_of
from parlata.wiring.resources import Site
from parlata.wiring.run import Run

# Snakemake puts this path into shell commands unquoted, which fails in a folder with a space.
sys.executable = shlex.quote(sys.executable)

ENV = main_environment(workflow)
JOB = str(ROOT / "workflow_scripts" / "run_job.py")
ignore_age_of_script()

# Snakemake would merge the user's languages with the shipped ones.
if not workflow.overwrite_configfiles:

    configfile: PROJECT_FILE if Path(PROJECT_FILE).exists() else ROOT / "config" / "config.yaml"


try:
    for path in workflow.configfiles:
        read_yaml(Path(path))
    plan = Plan(config)
except ParlataError as error:
    sys.exit(str(error))
this_run = Run(workflow, plan)

site = Site(workflow)
needs = site.needs
cluster.resubmit_while_progressing(site)
cluster.group_small_jobs(workflow, site)


onstart:
    this_run.lock()


onsuccess:
    this_run.report_success()


onerror:
    this_run.report_failure()


wildcard_constraints:
    results=one_of(plan.configs),
    lang=one_of(code for code, _ in plan.entries()),
    pair=f"{LANGUAGE}-{LANGUAGE}",
    source=NAME,
    test_set=NAME,
    model=rf"{NAME}(\.{NAME})?",
    subset=rf"(\.{NAME})?",
    shard=r"[A-Za-z0-9_.-]+",
    key=r"[0-9a-f]{16}",
    file=r"[^/]+",
    encoder=r"[A-Za-z0-9_.-]+",
