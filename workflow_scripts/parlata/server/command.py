"""`parlata serve`: find what belongs to a model, and listen."""

import argparse
import logging
import socket
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import waitress

from parlata import PROJECT_FILE
from parlata.config.reading import read_yaml
from parlata.documents.model import Model
from parlata.errors import ParlataError
from parlata.models.store.versions import Version
from parlata.people.review.suggestions import FOLDER, SuggestionBox
from parlata.server import limits
from parlata.server.app import make_app
from parlata.server.quality import measurements
from parlata.server.service import Service

_THREADS = 32  # They mostly wait for the model.
_CONNECTIONS = 500  # A browser holds several open.


def main(arguments: list[str]) -> None:
    given = _parser().parse_args(arguments)
    if given.rate < 2 * limits.TEXT_CHARACTERS:
        raise ParlataError(f"--rate must be at least {2 * limits.TEXT_CHARACTERS}.")
    logging.basicConfig(format="%(message)s", level=logging.ERROR)  # A warning could quote a reader's text.
    offered = service_of(given.model, given.store, limits.Allowances(given.rate))
    server = listening(offered, given.host, given.port, given.proxy)
    host = f"[{server.effective_host}]" if ":" in server.effective_host else server.effective_host
    box = offered.suggestions
    print(
        f"Serving '{offered.name}' at http://{host}:{server.effective_port}/ until you press Ctrl-C.",
        "Only this machine can reach it; --host 0.0.0.0 opens it to the network."
        if ip_address(server.effective_host).is_loopback
        else "Anyone who can reach this machine can use it.",
        f"Suggestions are kept in {box.folder}, for `parlata review`."
        if box
        else "It takes no suggestions, because the project's store was not found. Name it with --store.",
        *([] if offered.measurements else ["No scores of this model were found, and the page says so."]),
        sep="\n",
        flush=True,
    )
    server.run()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "parlata serve", description="Give a model a web page, and LibreTranslate's API."
    )
    parser.add_argument("model", type=Path, help="a model's folder, such as results/LANGUAGE/models/small")
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, for this machine alone")
    parser.add_argument("--port", type=int, default=5000, help="default: 5000; 0 takes any free one")
    parser.add_argument(
        "--store", type=Path, metavar="FOLDER", help="where suggestions go; by default, the model's project's"
    )
    parser.add_argument(
        "--rate",
        type=int,
        default=limits.CHARACTERS_A_MINUTE,
        metavar="N",
        help="characters a minute from one address; default: %(default)s",
    )
    parser.add_argument(
        "--proxy",
        action="store_true",
        help="a proxy on this machine passes requests on, with X-Forwarded-For",
    )
    return parser


def service_of(folder: Path, store: Path | None, allowances: limits.Allowances) -> Service:
    model, folder = Model(folder), folder.resolve()
    own, *partners = model.languages
    both_ways = [way for partner in partners for way in ((partner, own), (own, partner))]
    trained = [way for way in model.trained_directions if way[0] != way[1]]
    # A network that was trained from scratch knows only what it was shown.
    untaught = [way for way in both_ways if trained and way not in trained and not model.record.get("base")]
    directions = [way for way in dict.fromkeys([*both_ways, *trained]) if way not in untaught]
    translators = {direction: model.translator(direction) for direction in directions}
    for direction in directions:
        model.warm_up(direction)
    store = store or store_near(folder)
    name = model.record["name"]
    box = SuggestionBox(store / own / FOLDER, f"{name} {Version(folder).id}") if store else None
    return Service(name, own, translators, measurements(folder, store and store / own), box, allowances)


def store_near(model: Path) -> Path | None:
    """The store that holds the model, or else that of the project in whose results it is."""
    if len(model.parents) < 4:
        return None
    if (model / "kept.json").exists() and model.parents[1].name == "models":
        return model.parents[3]
    results = model.parents[2]
    for project in results.parents:
        keys = read_yaml(project / PROJECT_FILE) if (project / PROJECT_FILE).exists() else {}
        if keys.get("store") and (project / keys.get("results", "results")).resolve() == results:
            return project / keys["store"]
    return next(filter(Path.is_dir, [Path(f"{results}-store")]), None)


def listening(offered: Service, host: str, port: int, behind_proxy: bool = False) -> Any:
    """A server that has its port, and answers once it is `run`."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise ParlataError(
            f"Port {port} of {host} cannot be used: {error}. Choose another with --port or --host."
        ) from error
    address = listener.getsockname()[0]
    is_private = ip_address(address).is_loopback and not behind_proxy
    proxy = {
        "trusted_proxy": "::1" if ":" in host else "127.0.0.1",
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-host",
    }
    return waitress.create_server(
        make_app(offered, tuple(dict.fromkeys(("localhost", host, address))) if is_private else ()),
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
        # Up to here the application explains the limit; past it, the upload is cut off.
        max_request_body_size=5 * limits.FILE_BYTES,
        ident="Parlata",
        **(proxy if behind_proxy else {}),
    )
