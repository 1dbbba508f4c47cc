"""Fork each job from a process that has imported torch, which is most of a tiny job's time."""

import gc
import importlib
import runpy
import socketserver
import subprocess
import sys
import tempfile
import traceback
from contextlib import contextmanager
from pathlib import Path

import toy_jobs

_IMPORTED = ("snakemake.script", "parlata.runtime.job", "parlata.models.train", "parlata.models.saving")
# Every Python runs this first. If it was started for a job, it hands that over and ends as it does.
_HAND_OVER = """
import sys
if sys.orig_argv[-1].endswith(".run_job.py"):
    import os, socket
    connection = socket.socket(socket.AF_UNIX)
    connection.connect({address!r})
    connection.sendall(os.fsencode(sys.orig_argv[-1]) + b"\\n")
    failure = connection.makefile("rb").read()
    os.write(2, failure.removeprefix(b"done"))
    os._exit(failure != b"done")
"""


@contextmanager
def warm_jobs(folder):
    """Yield the environment variables for a workflow in `folder`."""
    with tempfile.TemporaryDirectory() as short:  # A socket's path is limited in length.
        address = str(Path(short, "jobs"))
        with subprocess.Popen(
            [sys.executable, __file__, address], cwd=folder, stdout=subprocess.PIPE
        ) as server:
            try:
                assert server.stdout.readline() == b"ready\n"
                yield toy_jobs.starting_with(folder, _HAND_OVER.format(address=address))
            finally:
                server.kill()


class _Job(socketserver.StreamRequestHandler):
    def handle(self):
        try:
            runpy.run_path(self.rfile.readline().decode().strip(), run_name="__main__")
            self.wfile.write(b"done")
        except BaseException:
            self.wfile.write(traceback.format_exc().encode())


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


if __name__ == "__main__":
    for module in _IMPORTED:
        importlib.import_module(module)
    gc.freeze()
    with _Server(sys.argv[1], _Job) as forking:
        print("ready", flush=True)
        forking.serve_forever()
