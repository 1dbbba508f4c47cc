"""A real server on loopback, in a thread."""

import threading
from contextlib import contextmanager

from parlata.server.command import listening


@contextmanager
def served(service, **options):
    """Yield its address."""
    server = listening(service, "127.0.0.1", 0, **options)
    threading.Thread(target=server.run, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}"
    finally:
        server.trigger.pull_trigger(server.close)
        server.task_dispatcher.shutdown()
