"""Keeping other sites' pages, open in the user's browser, away from the service."""

import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class Guard:
    """Answers only requests made for one of `hosts`, or for any host if that is None."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None):
        self._app = app
        self._hosts = hosts and {host.lower().strip("[]") for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = scope["type"] == "http" and self._objection(scope["method"], Headers(scope=scope))
        await (JSONResponse({"error": cause}, 403) if cause else self._app)(scope, receive, send)

    def _objection(self, method: str, headers: Headers) -> str | None:
        address = headers.get("host", "")
        host = re.sub(r":\d*$", "", address).lower().strip("[]")
        # A site can point its own name at loopback, and its pages could then read the replies.
        if self._hosts is not None and host not in self._hosts:
            return f"this service does not answer for the host {host!r}: see --allow-host"
        if method == "POST" and _is_from_another_site(headers, address):
            return "this service does not take requests from other sites' pages"
        return None


def _is_from_another_site(headers: Headers, address: str) -> bool:
    # Browsers send this only to localhost and over HTTPS. It stays right behind a proxy.
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != address
