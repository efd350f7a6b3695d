"""Checks each request's Host header, origin and size, and sets each answer's security headers."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...config.limits import MAX_REQUEST_BYTES

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def host_name(header: str) -> str:
    """A Host header without its port, or "" if it is malformed."""
    try:
        return "" if set(header) & set("@/?#\\") else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


class Guard:
    """`any_address` also admits a Host that is a bare IP address, which no other site can make its own."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], any_address: bool) -> None:
        self._app = app
        self._hosts = {host_name(host) for host in hosts} - {""}
        self._any_address = any_address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SECURITY_HEADERS)
                # A browser's cache would outlive a post's erasure.
                headers["Cache-Control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
            await send(message)

        async def refuse(status: int, why: str) -> None:
            await JSONResponse({"error": why}, status)(scope, receive, send_secured)

        headers = Headers(scope=scope)
        if not self._is_ours(host_name(headers.get("host", ""))):
            await refuse(400, "unknown Host header; add the name to the allowed_hosts setting")
        elif scope["method"] not in _SAFE_METHODS and _is_cross_site(headers):
            await refuse(403, "a change must come from this site's own pages")
        elif (body := await _read_body(headers, receive)) is None:
            await refuse(413, f"the request is over the limit of {MAX_REQUEST_BYTES // 2**20} MiB")
        else:

            async def replay() -> Message:
                return body.pop(0) if body else await receive()

            await self._app(scope, replay, send_secured)

    def _is_ours(self, host: str) -> bool:
        if is_loopback(host) or host in self._hosts:
            return True
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return False
        return self._any_address


def _is_cross_site(headers: Headers) -> bool:
    """Browsers set one of these headers on every POST, and no page can forge them. Scripts set neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers["host"]


async def _read_body(headers: Headers, receive: Receive) -> list[Message] | None:
    """The request's messages, or None as soon as they are known to be too long."""
    declared = headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_REQUEST_BYTES:
        return None
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > MAX_REQUEST_BYTES:
            return None
        if not message.get("more_body"):
            return [{"type": "http.request", "body": bytes(body)}]
    return [message]  # the client has gone
