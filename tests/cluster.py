"""A real single-node SLURM with a `cpu` and a `gpu` partition, sealed off from the rest of the machine.

It lives in namespaces of its own, where the only network is loopback and /etc/slurm and /run are private.
So it cannot reach or change a real SLURM, its jobs are offline, and all its processes end with it.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

UNSHARE = ["unshare", "--net", "--mount", "--ipc", "--pid", "--fork", "--mount-proc", "--kill-child"]
CONFIG = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=/run/munge.socket,cred_expire=5
StateSaveLocation=/run/state
SlurmdSpoolDir=/run/spool
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MinJobAge=3600
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
EnforcePartLimits=ALL
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=64000 Gres=gpu:2
PartitionName=cpu Nodes=localhost MaxTime=24:00:00 State=UP
PartitionName=gpu Nodes=localhost MaxTime=24:00:00 State=UP
"""
START = """
set -e
mount --bind "$PWD" /etc/slurm
mount -t tmpfs tmpfs /run
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # SLURM resolves no name on a machine whose only address is 127.0.0.1.
mkdir /run/state /run/spool
mknod /run/card0 c 1 3
mknod /run/card1 c 1 5
mungekey --keyfile /run/munge.key
munged --force --key-file /run/munge.key --socket /run/munge.socket --pid-file /run/munge.pid \
    --log-file /run/munge.log --seed-file /run/munge.seed
slurmctld -D &
slurmd -D -N localhost &
touch started
wait
"""


class Cluster:
    def __init__(self, first_process, environment):
        self._enter = ["nsenter", f"--target={first_process}", "--net", "--mount", "--ipc", "--pid"]
        self.environment = environment

    def command(self, folder, *arguments):
        """A command to be run on the login node, in `folder`."""
        return [*self._enter, "env", f"--chdir={folder}", *map(str, arguments)]

    def ask(self, *arguments):
        run = subprocess.run(self.command("/", *arguments), env=self.environment, capture_output=True)
        return run.stdout.decode()

    def jobs(self):
        """SLURM's own record of every job so far, by number."""
        lines = self.ask("scontrol", "--oneliner", "show", "job").splitlines()
        records = (dict(word.split("=", 1) for word in line.split() if "=" in word) for line in lines)
        return {record["JobId"]: record for record in records if record}


def wait_for(condition, seconds, explain):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.1)
    return found


@contextmanager
def slurm(folder):
    programs = ("slurmctld", "slurmd", "sbatch", "munged", "unshare", "nsenter", "ip")
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs SLURM, munge and iproute2; not found: {', '.join(missing)}")
    if not Path("/etc/slurm").is_dir():
        pytest.skip("needs a SLURM that reads /etc/slurm, as Debian's does")
    if os.geteuid() or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("needs root, to start SLURM in namespaces of its own")

    (folder / "slurm.conf").write_text(CONFIG)
    (folder / "gres.conf").write_text("Name=gpu File=/run/card[0-1]\n")
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")  # Version 2 would turn to systemd.
    foreign = ("SLURM", "SBATCH", "SRUN", "SQUEUE", "SCANCEL", "SNAKEMAKE", "CUDA")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    log = folder / "daemons.log"
    with log.open("w") as output:
        keeper = subprocess.Popen(
            [*UNSHARE, "sh", "-c", START], cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        wait_for((folder / "started").exists, 30, log.read_text)
        first_process = Path(f"/proc/{keeper.pid}/task/{keeper.pid}/children").read_text().strip()
        cluster = Cluster(first_process, environment)
        wait_for(lambda: cluster.ask("sinfo", "--noheader", "--format=%T") == "idle\n", 60, log.read_text)
        yield cluster
    finally:
        keeper.kill()
        keeper.wait()
