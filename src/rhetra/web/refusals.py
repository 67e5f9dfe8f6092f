"""Every error as `{"detail": "one sentence that says why"}`."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from rhetra.errors import Error, FormatError, InputError
from rhetra.formats.json_format import dump_json

RETRY_AFTER = {"Retry-After": "1"}

_MOST_FAULTS = 5


def refusal(status: int, detail: object, headers: Mapping[str, str] | None = None) -> Response:
    return Response(dump_json({"detail": detail}), status, headers, "application/json")


def explain_errors(app: FastAPI) -> None:
    app.exception_handler(HTTPException)(_http_error)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handlers.setdefault(Error, _our_error)  # the application may have its own
    app.exception_handlers.setdefault(Exception, _unexpected_error)


async def _http_error(request: Request, error: HTTPException) -> Response:
    detail, headers = error.detail, error.headers or {}
    if detail == "Not Found":
        detail = f"There is nothing at {request.url.path:.80}; check the path."
    elif detail == "Method Not Allowed":
        detail = f"{request.url.path:.80} takes {headers.get('Allow')}, not {request.method}."
    elif detail == "There was an error parsing the body":
        detail = "The body cannot be read; send JSON in UTF-8, of an ordinary depth."
    return refusal(error.status_code, detail, headers)


async def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    faults = error.errors()
    is_form = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    if request.url.path.endswith("/file") and not is_form:
        return refusal(415, "The body must be a multipart form, as `curl -F file=@NAME` sends it.")
    if isinstance(error.body, bytes):
        return refusal(415, "The body must be JSON, sent with `Content-Type: application/json`.")
    if faults[0]["type"] == "json_invalid":
        place, reason = faults[0]["loc"][-1], faults[0]["ctx"]["error"].removesuffix(" at")
        return refusal(400, f"The body is not valid JSON ({reason} at character {place}).")
    return refusal(422, " ".join(map(_describe, faults[:_MOST_FAULTS])))


def _describe(fault: Mapping[str, Any]) -> str:
    """Pydantic's own report repeats the whole input, which may be megabytes long."""
    path = ".".join(map(str, fault["loc"][1:]))
    if not path:
        return "The body must be a JSON object."
    if fault["type"] == "missing":
        return f'"{path:.60}" is missing; add it.'
    if fault["type"] == "extra_forbidden":
        return f'"{path:.60}" is not a field of this request; leave it out.'
    reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if path == "file":
        return '"file" is not a file; with curl, put @ before its name.'
    if isinstance(fault["input"], UploadFile):
        return f'"{path:.60}" is a file, but only "file" may be one.'
    return f'"{path:.60}" is {dump_json(fault["input"]):.40}, but {reason}.'


async def _our_error(request: Request, error: Exception) -> Response:
    return refusal(422 if isinstance(error, InputError | FormatError) else 500, str(error))


async def _unexpected_error(request: Request, error: Exception) -> Response:
    return refusal(500, "The server failed; its standard error says how.")
