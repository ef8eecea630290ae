"""A request's body as a Document, or an HTTP error that gives the cause."""

import asyncio
import re

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from ..discourse import Document
from ..formats import Failure, json_files

MAX_BYTES = 8 * 2**20
MAX_SECONDS = 30
# Reading more than this would hold up the other requests.
_QUICK_BYTES = 2**16
_LIST = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")
_TOO_LARGE = f"the body is over the limit of {MAX_BYTES // 2**20} MiB"


async def read_body(request: Request) -> bytes:
    if int(request.headers.get("content-length", 0)) > MAX_BYTES:
        raise HTTPException(413, _TOO_LARGE)
    body = bytearray()
    try:
        # A stalled upload would otherwise keep the service from stopping.
        async with asyncio.timeout(MAX_SECONDS):
            async for part in request.stream():
                body += part
                if len(body) > MAX_BYTES:
                    raise HTTPException(413, _TOO_LARGE)
    except TimeoutError, ClientDisconnect:
        cause = f"the body did not arrive in {MAX_SECONDS} seconds"
        raise HTTPException(408, cause, {"Connection": "close"}) from None
    return bytes(body)


async def read_document(body: bytes, max_chars: int) -> Document:
    document = _read(body) if len(body) < _QUICK_BYTES else await asyncio.to_thread(_read, body)
    if (length := len(document.text)) > max_chars:
        raise HTTPException(
            413, f"the text has {length:,} characters, and the limit is {max_chars:,}"
        )
    return document


def _read(body: bytes) -> Document:
    if _LIST.match(body):
        raise HTTPException(422, "the body is a list: send one JSON object a request")
    try:
        # The id that `c2r parse` gives a first line that has none.
        [item] = json_files.load_all(body, 1)
    except ValueError as error:
        raise HTTPException(400, str(error)) from None
    if isinstance(item, Failure):
        raise HTTPException(422, item.error)
    return item
