"""The HTTP side: the page's files, and a WebSocket for each browser. A GET changes nothing."""

import asyncio
import logging
import re
import socket
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web

from fool_tui.export.page.render import rendered
from fool_tui.lan.addresses import Address, as_ip, is_loopback
from fool_tui.lan.net.interfaces import useful_addresses
from fool_tui.lan.net.port import Port
from fool_tui.server.limits import network_of
from fool_tui.web.session import MAX_MESSAGE, Browser, Venue

_PAGE = Path(__file__).parents[1] / "export" / "page"
_TYPES = {"": "text/html", ".js": "text/javascript", ".css": "text/css"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
REQUEST_SECONDS = 30  # for which a connection may stay without becoming a WebSocket
HEARTBEAT_SECONDS = 30

# A stranger's broken request is nothing to report, and at a party it would land on the board.
logging.getLogger("aiohttp.server").setLevel(logging.CRITICAL)


class Site:
    """`public_url` is the address that a proxy or a tunnel gives it, ending in a slash."""

    def __init__(self, venue: Venue, public_url: str | None, max_connections: int) -> None:
        self.public_url = public_url
        self._venue, self._max_connections = venue, max_connections
        self._public = urlsplit(public_url or "")
        files = (path for path in _PAGE.iterdir() if path.suffix in (".js", ".css"))
        self._files = {path.name: path.read_bytes() for path in files}
        self._files[""] = rendered("live.html").encode()
        # Any other name may be another site's, which has pointed it at our address.
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own}.local", self._public.hostname}
        self._callers: dict[asyncio.BaseTransport, str] = {}  # each with its network
        self._browsers: dict[asyncio.BaseTransport, Browser] = {}
        self._server = web.Server(self._handle, access_log=None)

    async def open(self, *choices: Address) -> None:
        """Listen at the first of these that works. Raises FoolError."""
        self._port, self.address = await Port.open_any(choices, self._accept)

    async def close(self) -> None:
        """Each page is sent what has happened so far, and will then try to come back."""
        self._port.close()
        await asyncio.gather(*(browser.part() for browser in self._browsers.values()))
        await self._server.shutdown(1)

    def links(self, token: str) -> tuple[str, ...]:
        """The likeliest first. The token follows #, so no request or proxy's log has it."""
        if self.public_url:
            return (f"{self.public_url}#{token}",)
        own, port = useful_addresses(self.address.host), self.address.port
        return tuple(f"http://{Address(each.host, port)}/#{token}" for each in own)

    async def _accept(self, caller: socket.socket) -> None:
        host = str(as_ip(caller.getpeername()[0]))
        self._callers = {line: at for line, at in self._callers.items() if not line.is_closing()}
        neighbours = sum(at == network_of(host) for at in self._callers.values())
        has_share = self._is_proxy(host) or neighbours < self._max_connections // 2
        if len(self._callers) >= self._max_connections or not has_share:
            with caller:
                caller.send(b"HTTP/1.1 503 Too many connections\r\nContent-Length: 0\r\n\r\n")
            return
        loop = asyncio.get_running_loop()
        line, _ = await loop.connect_accepted_socket(self._server, caller)
        self._callers[line] = network_of(host)
        loop.call_later(REQUEST_SECONDS, self._time_out, line)

    def _time_out(self, line: asyncio.BaseTransport) -> None:
        if line not in self._browsers:
            line.close()

    def _is_proxy(self, host: str) -> bool:
        return bool(self.public_url) and is_loopback(host)

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        # Files go by their last name alone, so that a proxy may or may not strip its sub-path.
        name = request.path.rpartition("/")[2]
        host = re.sub(r":\d+$", "", request.host.lower()).strip("[]")
        if not as_ip(host) and host not in self._names:
            raise web.HTTPForbidden(text="This game has another address; see --public-url.")
        if request.method not in ("GET", "HEAD"):
            raise web.HTTPMethodNotAllowed(request.method, ["GET", "HEAD"])
        if name == "socket":
            return await self._converse(request)
        if (body := self._files.get(name)) is None:
            raise web.HTTPNotFound
        kind = _TYPES[Path(name).suffix]
        return web.Response(body=body, content_type=kind, charset="utf-8", headers=_HEADERS)

    async def _converse(self, request: web.BaseRequest) -> web.WebSocketResponse:
        direct, public = f"http://{request.host}", f"{self._public.scheme}://{self._public.netloc}"
        if (origin := request.headers.get("Origin", direct)) not in (direct, public):
            raise web.HTTPForbidden(text="Only the game's own page may open this socket.")
        address = str(as_ip(request.remote or ""))
        if origin == public:
            is_private = self._public.scheme == "https"
        else:
            is_private = is_loopback(address) and "X-Forwarded-For" not in request.headers
        if self._is_proxy(address):
            forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2]
            address = str(as_ip(forwarded.strip()) or address)
        line = web.WebSocketResponse(
            heartbeat=HEARTBEAT_SECONDS, max_msg_size=16 * MAX_MESSAGE, compress=False, timeout=1
        )
        await line.prepare(request)
        if not (transport := request.transport):
            return line
        self._browsers[transport] = browser = Browser(line, address, is_private)
        try:
            await browser.visit(self._venue)
        finally:
            del self._browsers[transport]
            transport.abort()  # a page that never reads would keep a closing line open
        return line
