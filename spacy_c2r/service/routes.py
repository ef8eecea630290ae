"""The routes that take a record. Each has the name of its `c2r` command or Python function."""

import json
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse

from ..discourse import Document
from ..formats import record
from ..views import picture, rows
from ..views.chunks import MAX_TOKENS, chunks
from ..views.summary import MAX_WORDS, UnitName, summary
from . import schemas
from .batching import Job, QueueFullError
from .bodies import MAX_BYTES, MAX_SECONDS, read_body, read_document
from .pages import POLICY

ERRORS = {
    400: "The body is not JSON in UTF-8",
    403: "The request is for another host name, or from another site's page",
    408: f"The body took over {MAX_SECONDS} seconds to arrive",
    413: f"The body is over {MAX_BYTES // 2**20} MiB, or the text is over --max-chars",
    422: "The record or a parameter is not valid, or this text cannot be parsed",
    503: "The queue is full: try again after Retry-After seconds",
}
_RECORD = {"application/json": {"schema": {"$ref": "#/components/schemas/Record"}}}

router = APIRouter()


def _post(path: str, **options: Any) -> Callable[[Any], Any]:
    return router.post(
        path,
        openapi_extra={"requestBody": {"required": True, "content": _RECORD}},
        responses={
            status: {
                "description": cause,
                "content": {"application/json": {"schema": schemas.Error.model_json_schema()}},
            }
            for status, cause in ERRORS.items()
        },
        **options,
    )


@_post("/parse", response_model=schemas.Record)
async def parse(request: Request) -> Response:
    """The record that `c2r parse` writes. A tree that the request has is replaced."""
    body = await _reply(request, record.dumps, always_parse=True)
    return Response(body, media_type="application/json")


@_post("/chunk", response_model=schemas.Chunks)
async def chunk(
    request: Request,
    max_tokens: Annotated[int, Query(ge=1, description="Words and punctuation marks")] = MAX_TOKENS,
    overlap: Annotated[int, Query(ge=0, description="Sentences from the chunk before")] = 0,
) -> Response:
    """The whole text in chunks for retrieval, cut at the highest discourse boundaries."""

    def answer(document: Document) -> dict[str, Any]:
        return {"chunks": [one.to_json() for one in chunks(document, max_tokens, overlap=overlap)]}

    return await _json_reply(request, answer)


@_post("/summarize", response_model=schemas.Summary)
async def summarize(
    request: Request,
    max_words: Annotated[int, Query(ge=1, description="Words in all")] = MAX_WORDS,
    unit: Annotated[UnitName, Query(description="sentence or edu")] = "sentence",
) -> Response:
    """The most central sentences or EDUs, in text order."""

    def answer(document: Document) -> dict[str, Any]:
        excerpts = summary(document, max_words, unit)
        spans = [{"start": start, "end": end} for start, end, _ in excerpts]
        return {"text": "\n".join(excerpt.text for excerpt in excerpts), "spans": spans}

    return await _json_reply(request, answer)


@_post("/extract", response_model=schemas.Rows)
async def extract(
    request: Request,
    kind: Annotated[
        str,
        Query(
            description="statements, causes, main-event, or a relation or class",
            examples=[*rows.KINDS],
        ),
    ],
) -> Response:
    """The rows that `c2r extract KIND` writes."""
    find = rows.finder(kind)
    return await _json_reply(request, lambda d: {"rows": [*map(rows.row_json, find(d))]})


@_post("/render", response_class=HTMLResponse)
async def render(request: Request) -> Response:
    """The viewer: the tree as a self-contained page."""
    return HTMLResponse(await _reply(request, picture.html), headers=POLICY)


async def _json_reply(request: Request, answer: Callable[[Document], dict[str, Any]]) -> Response:
    body = await _reply(request, lambda d: json.dumps({"id": d.id} | answer(d), ensure_ascii=False))
    return Response(body, media_type="application/json")


async def _reply(
    request: Request, answer: Callable[[Document], str], always_parse: bool = False
) -> bytes:
    state, body = request.app.state, await read_body(request)
    document = await read_document(body, state.max_chars)
    parse = always_parse or not document.tree.edus
    try:
        job = Job(document, answer, parse, len(body), request.is_disconnected)
        return await state.batcher.run(job)
    except QueueFullError as error:
        raise HTTPException(503, str(error), {"Retry-After": "1"}) from None
    except ValueError as error:
        raise HTTPException(422, str(error)) from None
