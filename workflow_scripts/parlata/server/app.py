"""The web application: the page, the API, and what every request and answer goes through."""

from urllib.parse import urlsplit

from flask import Flask, Response, jsonify, render_template, request
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, RequestEntityTooLarge

from parlata.config.base import DRAWN_TEST
from parlata.documents.kinds import WRITERS
from parlata.errors import ParlataError
from parlata.server import limits
from parlata.server.api import api, service
from parlata.server.service import Service, name_of, short_code

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def make_app(offered: Service, names: tuple[str, ...] = ()) -> Flask:
    """If there are `names`, it answers under no other, so that a site cannot pass for this machine."""
    app = Flask(__name__)
    app.extensions["parlata"] = offered
    app.config |= {"MAX_CONTENT_LENGTH": limits.REQUEST_BYTES}
    app.jinja_env.globals |= {"name_of": name_of, "short_code": short_code, "drawn_test": DRAWN_TEST}
    app.register_blueprint(api)
    app.add_url_rule("/", view_func=_page)
    app.before_request(lambda: _check_sender(names))
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(ParlataError, lambda error: _refusal(BadRequest(str(error))))
    return app


def _page() -> str:
    return render_template("page.html", service=service(), limits=limits, suffixes=list(WRITERS))


def _check_sender(names: tuple[str, ...]) -> None:
    if names and urlsplit(f"//{request.host}").hostname not in names:
        raise Forbidden(f"This server answers only as {' or '.join(names)}. Behind a proxy, give it --proxy.")
    # A page of another site could otherwise fill the store through its visitors' browsers.
    origin = urlsplit(request.origin or "")
    is_foreign = origin.netloc != request.host and request.headers.get("Sec-Fetch-Site") != "same-origin"
    if (
        request.method == "POST"
        and request.origin
        and is_foreign
        and not origin.scheme.endswith("-extension")
    ):
        raise Forbidden("Pages of other sites may not use this server.")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _refusal(error: HTTPException) -> Response:
    """As LibreTranslate gives it: {"error": "..."}."""
    message = error.description
    if message == RequestEntityTooLarge.description:
        message = (
            f"The request is too large. The limits are {limits.TEXT_CHARACTERS:,} characters of text, "
            f"and {limits.FILE_BYTES // 10**6} MB for a file."
        )
    response = jsonify(error=message)
    response.status_code = error.code or 500
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response
