"""The application, and running it until a signal stops it."""

import signal
import socket
import sys
from collections.abc import Collection
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from .. import __version__
from . import pages, schemas
from .batching import Batcher
from .guard import Guard
from .routes import parse, router

_DESCRIPTION = (
    'Each POST takes one JSON record, such as `{"text": "To save fuel, ships slowed."}`. All but '
    "`/parse` use the record's own tree if it has one. An error is "
    '`{"error": "its cause"}`.'
)


def create_app(
    batcher: Batcher, model: str, max_chars: int, hosts: Collection[str] | None
) -> FastAPI:
    app = FastAPI(
        title="spacy_c2r",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: _refusal, RequestValidationError: _bad_parameter},
    )
    app.state.batcher, app.state.max_chars = batcher, max_chars
    app.add_middleware(_ParseShortcut)
    app.add_middleware(Guard, hosts=hosts)
    app.include_router(router)

    @app.get("/health")
    async def health() -> schemas.Health:
        """Answers once the model is loaded, however busy it is."""
        return schemas.Health(status="ok", model=model, version=__version__)

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(pages.home(), headers=pages.POLICY)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        return HTMLResponse(pages.docs(app.openapi()), headers=pages.POLICY)

    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.create_server(address, family=family, backlog=socket.SOMAXCONN)
    except OSError as error:
        raise OSError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # asyncio sets this only on sockets of its own. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def allowed_hosts(address: str, named: Collection[str]) -> set[str] | None:
    """Beyond loopback, the names that clients use are not known unless they are given."""
    if named or ip_address(address).is_loopback:
        return {"localhost", "127.0.0.1", "::1", address, *named}
    return None


def serve(app: FastAPI, listener: socket.socket) -> None:
    # uvicorn finishes what it accepted, and then passes the signal on to this.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, proxy_headers=False, ws="none"
    )
    uvicorn.Server(config).run([listener])


class _ParseShortcut:
    """/parse has no parameters for FastAPI to read, and its layers are much of a request's cost."""

    def __init__(self, app: ASGIApp):
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reply = self._app
        if (scope.get("method"), scope.get("path")) == ("POST", "/parse"):
            request = Request(scope, receive)
            try:
                reply = await parse(request)
            except HTTPException as error:
                reply = await _refusal(request, error)
        await reply(scope, receive, send)


async def _refusal(request: Request, error: HTTPException) -> JSONResponse:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


async def _bad_parameter(request: Request, error: RequestValidationError) -> JSONResponse:
    causes = (f"`{problem['loc'][-1]}`: {problem['msg']}" for problem in error.errors())
    return JSONResponse({"error": "; ".join(causes)}, 422)
