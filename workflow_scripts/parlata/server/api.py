"""LibreTranslate's /languages, /translate and /suggest, and /document, which answers with a file."""

import re
import zipfile
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypeVar

from flask import Blueprint, Response, current_app, request, send_file
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import BadRequest, Forbidden, ServiceUnavailable

from parlata.documents.html import translated_html
from parlata.documents.kinds import WRITERS, unknown_kind
from parlata.documents.passages import Translator
from parlata.errors import ParlataError
from parlata.people.review.suggestions import BoxIsFull
from parlata.server import limits
from parlata.server.service import AUTO, Service, name_of, short_code
from parlata.sources.formats.limits import check_unpacked, checked_package, chunks

api = Blueprint("api", __name__)


class _Directed(BaseModel):
    source: str = Field(max_length=50)
    target: str = Field(max_length=50)


class _Translation(_Directed):
    q: str | list[str]
    format: Literal["text", "html"] | None = None
    alternatives: int | None = None


class _Suggestion(_Directed):
    q: str
    s: str


_Asked = TypeVar("_Asked", bound=_Directed)


def service() -> Service:
    return current_app.extensions["parlata"]


@api.get("/languages")
def languages() -> list[dict[str, Any]]:
    targets = service().targets
    return [
        {"code": short_code(code), "name": name_of(code), "targets": list(map(short_code, targets(code)))}
        for code in service().codes
    ]


@api.post("/translate")
def translate() -> dict[str, Any]:
    asked = _asked(_Translation)
    texts = [asked.q] if isinstance(asked.q, str) else asked.q
    characters = sum(len(text) or 1 for text in texts)
    limits.check_length(characters, limits.TEXT_CHARACTERS)
    service().allowances.spend_characters(_address(), characters)
    direction = service().direction(asked.source, asked.target, " ".join(texts))
    translated = translated_html if asked.format == "html" else _translated_texts
    answer: dict[str, list[Any]] = {"translatedText": translated(texts, service().translator(direction))}
    if asked.source == AUTO:  # The choice among so few languages has no measured confidence.
        answer["detectedLanguage"] = [{"language": short_code(direction[0]), "confidence": 0}] * len(texts)
    if asked.alternatives:
        answer["alternatives"] = [[]] * len(texts)
    return {key: values[0] if isinstance(asked.q, str) else values for key, values in answer.items()}


@api.post("/suggest")
def suggest() -> dict[str, bool]:
    if not (box := service().suggestions):
        raise Forbidden("This server takes no suggestions.")
    asked = _asked(_Suggestion)
    limits.check_length(max(len(asked.q), len(asked.s)), limits.TEXT_CHARACTERS)
    service().allowances.spend_suggestion(_address())
    try:
        box.add(service().direction(asked.source, asked.target, asked.q), asked.q, asked.s)
    except BoxIsFull as error:
        raise ServiceUnavailable(str(error)) from error
    return {"success": True}


@api.post("/document")
def document() -> Response:
    request.max_content_length = limits.FILE_BYTES + limits.REQUEST_BYTES
    asked, upload, allowances = _asked(_Directed), request.files.get("file"), service().allowances
    if not upload or not upload.filename:
        raise BadRequest("Invalid request: the parameter 'file' is missing.")
    name = Path(re.sub(r"(?s).*[/\\]|[\x00-\x1f\x7f]", "", upload.filename))
    if not (writer := WRITERS.get(name.suffix.lower())):
        raise unknown_kind(name)
    if asked.source == AUTO:
        raise BadRequest("Name the language of the file: 'auto' is only for text.")
    direction, total = service().direction(asked.source, asked.target), 0

    def charge(characters: int) -> None:
        nonlocal total
        limits.check_length(total := total + characters, allowances.file_characters)
        allowances.spend_characters(_address(), characters)

    allowances.spend_characters(_address(), 0)
    with allowances.place_for_a_file(), TemporaryDirectory(prefix="parlata-") as folder:
        path = Path(folder, f"upload{name.suffix.lower()}")
        upload.save(path)
        try:
            _check_size(path)
            content = writer(path, service().translator(direction, charge))
        except ParlataError as error:
            raise ParlataError(str(error).replace(str(path), str(name))) from error
    suffix = ".po" if path.suffix == ".pot" else name.suffix
    written = f"{name.stem}.{short_code(direction[1])}{suffix}"
    return send_file(BytesIO(content), "application/octet-stream", as_attachment=True, download_name=written)


def _asked(kind: type[_Asked]) -> _Asked:
    """Clients send JSON, a form, or an address with a query."""
    try:
        if request.is_json:
            return kind.model_validate_json(request.get_data())
        return kind.model_validate(request.values.to_dict())
    except ValidationError as error:
        first = error.errors()[0]
        place = f"the parameter '{first['loc'][0]}'" if first["loc"] else "the body"
        cause = "is missing" if first["type"] == "missing" else f"cannot be used ({first['msg']})"
        raise BadRequest(f"Invalid request: {place} {cause}.") from None


def _address() -> str:
    return request.remote_addr or ""


def _translated_texts(texts: list[str], translator: Translator) -> list[str]:
    lines = [re.split(r"\r\n|[\r\n]", text) for text in texts]
    outputs = iter(translator.plain([line for own in lines for line in own]))
    return ["\n".join(islice(outputs, len(own))) for own in lines]


def _check_size(path: Path) -> None:
    """Before it is parsed, which takes time too."""
    is_package = path.suffix == ".docx"
    for _ in chunks(path, limits.FILE_BYTES if is_package else limits.TEXT_FILE_BYTES):
        pass
    if is_package:
        with checked_package(path, "DOCX document"), zipfile.ZipFile(path) as package:
            size = sum(member.file_size for member in package.infolist())
        check_unpacked(path, size, limit=limits.UNPACKED_BYTES)
