"""`parlata serve` for one user and for 20 at once. The arguments are a Sicilian-Italian model's folder and,
optionally, the number of FLORES sentences.

The baseline is the same application and model with no batching: each request calls the decoder from its own
thread, as a server built on CTranslate2 usually does. No other server can run a model that has phrases.
"""

import multiprocessing
import os
import signal
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from libretranslatepy import LibreTranslateAPI

from parlata.documents.model import Model
from parlata.server.command import listening, service_of
from parlata.server.limits import Allowances
from support import SHARED

USERS, DIRECTION = 20, ("scn", "ita")


def serve(model, store, is_batched, ports):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    service = service_of(model, store, Allowances(10**9))
    if not is_batched:
        service.translator = service.translators.get
    server = listening(service, "127.0.0.1", 0)
    ports.put(server.effective_port)
    server.run()


@contextmanager
def client_of(model, store, is_batched):
    context = multiprocessing.get_context("spawn")
    ports = context.Queue()
    server = context.Process(target=serve, args=(model, store, is_batched, ports))
    server.start()
    try:
        yield LibreTranslateAPI(f"http://127.0.0.1:{ports.get(timeout=300)}")
    finally:
        server.terminate()
        server.join()


def measured(client, sentences, wanted, users):
    """Each user sends the next sentence as soon as the last is answered."""

    def ask(sentence):
        start = time.perf_counter()
        return client.translate(sentence, *DIRECTION), 1000 * (time.perf_counter() - start)

    start = time.perf_counter()
    with ThreadPoolExecutor(users) as pool:
        answers, waits = zip(*pool.map(ask, sentences), strict=True)
    return {
        "median_ms": round(statistics.median(waits)),
        "p95_ms": round(statistics.quantiles(waits, n=20)[-1]),
        "sentences_a_second": round(len(sentences) / (time.perf_counter() - start), 1),
        "wrong": sum(answer != right for answer, right in zip(answers, wanted, strict=True)),
    }


def run(scratch, arguments):
    source = SHARED / "data/flores200/scn_Latn.dev"
    if not arguments or not source.exists():
        sys.exit(f"Usage: ./run bench serve results/scn/models/small [SENTENCES]. It needs {source}.")
    model, size = Path(arguments[0]), int(arguments[1]) if arguments[1:] else 300
    sentences = source.read_text().splitlines()[:size]
    wanted = Model(model).translator(DIRECTION).plain(sentences)  # What `parlata translate` gives.
    os.environ["TQDM_DISABLE"] = "1"  # Twenty threads' bars would litter the screen.
    with client_of(model, scratch, is_batched=True) as client:
        figures = {
            "one_user": measured(client, sentences, wanted, 1),
            "twenty_users": measured(client, sentences, wanted, USERS),
        }
    with client_of(model, scratch, is_batched=False) as client:
        figures["twenty_users_unbatched"] = measured(client, sentences, wanted, USERS)
    for name, figure in figures.items():
        print(name, figure)
    ours, theirs = (
        figures[name]["sentences_a_second"] for name in ("twenty_users", "twenty_users_unbatched")
    )
    return figures | {"peer": "our own server with no batching", "ratio": round(ours / theirs, 2)}
