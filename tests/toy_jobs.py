"""Jobs that stand in for long ones, and a workflow that runs them as Parlata runs its own."""

import json
import os
import signal
import sys
import time
from pathlib import Path

from parlata import ROOT
from parlata.io.files import ASIDE

SNAKEFILE = """
include: {common!r}

rule toy:
    input:
        data=[path for path in ["data"] if Path(path).exists()],
    output:
        done="{{name}}.done",
    log:
        "{{name}}.log",
    resources:
        **site.needs({needs}),
    params:
        job={{"function": "toy_jobs:{function}", "code": ""}},
        name="{{name}}",
    script:
        {script!r}
"""
# Loaded by every Python that starts. No machine that runs the tests need have a GPU, so a job that
# is given a card goes on without it, on the CPU.
PRETEND_GPU = """
import os
from parlata.runtime import devices
if os.environ.get("CUDA_VISIBLE_DEVICES"):
    devices._stop_if_given = lambda trouble: None
"""


def snakefile(folder, function, needs):
    common = str(ROOT / "rules" / "common.smk")
    script = str(ROOT / "workflow_scripts" / "run_job.py")
    (folder / "Snakefile").write_text(
        SNAKEFILE.format(common=common, script=script, function=function, needs=needs)
    )
    return f"--snakefile={folder / 'Snakefile'}"


def starting_with(folder, code=""):
    """Environment variables with which every Python runs `code` first, and finds these jobs."""
    (folder / "startup").mkdir(exist_ok=True)
    (folder / "startup" / "sitecustomize.py").write_text(code)
    paths = (folder / "startup", ROOT / "workflow_scripts", ROOT / "tests")
    return {"PYTHONPATH": os.pathsep.join(map(str, paths))}


def attempts(folder, name):
    return [json.loads(line) for line in (folder / f"{name}.attempts").read_text().splitlines()]


def scripted(name, done, data=()):
    """Each attempt follows a letter of its name: f fails, d is done."""
    if _next_letter(name) != "d":
        sys.exit(1)
    Path(done).touch()


def outlast(name, done, data=()):
    """The same, but an attempt runs out of time, after it saves (s) or half saves (h)."""
    if (letter := _next_letter(name)) != "d":
        Path(name).mkdir(exist_ok=True)
        Path(name, "state" if letter == "s" else f"{ASIDE}state").write_text("saved")
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        time.sleep(60)
    Path(done).touch()


def _next_letter(name):
    asked = sys.modules["__main__"].snakemake.resources
    with Path(f"{name}.attempts").open("a") as file:
        print(json.dumps([asked.mem_mb, asked.runtime]), file=file)
    return name[len(attempts(Path(), name)) - 1]


def occupy(name, done, data=()):
    """Stays until as many jobs as the variable TOGETHER says have started."""
    started = time.time()
    Path(f"{name}.started").touch()
    while len(list(Path().glob("*.started"))) < int(os.environ.get("TOGETHER", 1)):
        assert time.time() < started + 60, "No other job started."
        time.sleep(0.05)
    time.sleep(0.5)
    Path(done).write_text(json.dumps([os.environ.get("CUDA_VISIBLE_DEVICES"), started, time.time()]))


def save_when_told(done):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Saved."))
    time.sleep(30)


def overfill(name, done, data=()):
    Path(done).write_text("Half of it.")
    Path("/dev/full").write_text("The rest.")


def chatter(name, done, data=()):
    """Prints much, tells one line, and then ends as its name begins."""
    from parlata.errors import ParlataError
    from parlata.runtime.progress import progress, tell

    print("A library's warning.\n" * 30, flush=True)
    os.write(2, b"The same from C.\n" * 30)
    tell("This runs on the CPU.")
    if name.startswith("slow"):
        for _ in progress(range(600), "Waiting"):
            if not Path("seen").exists():
                time.sleep(0.1)
    elif name.startswith("refused"):
        raise ParlataError("book.pdf has no text.")
    elif name.startswith("faulty"):
        raise KeyError(name)
    elif name.startswith("killed"):
        os.kill(os.getpid(), signal.SIGKILL)
    Path(done).touch()
