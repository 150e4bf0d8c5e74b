"""One browser's visit: its messages become commands, and its views become messages."""

import asyncio
import contextlib
import hashlib
import json
from collections import deque
from typing import Annotated, Any, Protocol

import msgspec
from aiohttp import WSMsgType, web
from msgspec import Meta, Struct

from engine import FoolError, Player, Refusal
from fool_tui.budget import Budget
from fool_tui.server.people.seats import BROWSER
from fool_tui.storage.records import convert
from fool_tui.table import commands as c
from fool_tui.table.place import Place
from fool_tui.table.tasks import in_thread
from fool_tui.table.updates import Notice, Rewound, Said, Stopped, Update
from fool_tui.table.views import GameView
from fool_tui.web.scenes import game_scene, room_scene

MAX_MESSAGE = 4096  # bytes
MESSAGE_RATE = (200, 50)  # at once, and a second
MAX_UNSENT = 500  # messages, beyond which a page counts as gone
HELLO_SECONDS = 600  # for typing a name
MAX_BROWSERS = 20  # at one table, and apart from that in one seat
WRONG_LINK = "this link leads to no table now; ask for a new one"


class Ping(c.Command, frozen=True):
    """A page can't see the socket's own pings, so it sends these."""


class Keep(c.Command, frozen=True):
    """Send the replay as a page to keep."""


# A browser arranges nothing, and reaches no file.
_ALLOWED = (c.Answer, c.Say, c.Rename, c.Sit, c.Start, c.Resign, c.TakeWin, c.PlayOn, c.ComeBack)
_KINDS = (*_ALLOWED, c.GoOn, c.HandOver, c.Rematch, Ping, Keep)


class Hello(Struct):
    link: Annotated[str, Meta(max_length=100)]
    secret: Annotated[str, Meta(pattern=r"\A[\w-]{22,200}\Z")]
    name: str | None = None
    watch: bool = False

    @property
    def code(self) -> str:
        """What this browser's seats are kept under. The secret itself is stored nowhere."""
        return BROWSER + hashlib.sha256(self.secret.encode()).hexdigest()


def check_room(hello: Hello, is_seated: bool, codes: list[str]) -> None:
    """`codes` are those of the table's browsers. Watchers keep nobody from their own seat."""
    if (codes.count(hello.code) if is_seated else len(codes)) >= MAX_BROWSERS:
        raise Refusal(f"this table has its limit of {MAX_BROWSERS} browsers")


class Venue(Protocol):
    """Where links lead: a party, or a server's tables."""

    async def admit(self, hello: Hello, browser: "Browser") -> Place[Any] | None:
        """The browser's place, or None if it must first give a name. Raises FoolError."""

    async def release(self, browser: "Browser") -> None: ...


class Browser:
    """A line that `is_private` can't be overheard. No other carries chat."""

    def __init__(self, line: web.WebSocketResponse, address: str, is_private: bool) -> None:
        self.address = address
        self._line, self._is_private = line, is_private
        self._place: Place[Any] | None = None
        self._unsent: deque[dict[str, Any]] = deque()
        self._is_stale = self._is_parting = False
        self._news = asyncio.Event()
        self._events_sent: int | None = None
        self._budget = Budget(*MESSAGE_RATE)
        self._kept: tuple[str, str] = ("", "")  # a game's id, and its replay page
        self._writing = asyncio.create_task(self._write())

    async def visit(self, venue: Venue) -> None:
        reading = asyncio.create_task(self._read(venue))
        try:
            await asyncio.wait([reading, self._writing], return_when=asyncio.FIRST_COMPLETED)
            reading.cancel()
            await self.part()
            with contextlib.suppress(asyncio.CancelledError, TimeoutError):
                await reading
        finally:
            self._writing.cancel()
            if place := self._place:
                place.unsubscribe(self.hear)
                await (place.game or place).close()
            await venue.release(self)

    def disconnect(self, reason: str) -> None:
        """Send the page away for good."""
        self._send(closed=reason)
        self._is_parting = True

    async def part(self) -> None:
        """Close the line, once what is unsent has gone or a second has passed."""
        self._is_parting = True
        self._news.set()
        await asyncio.wait([self._writing], timeout=1)
        self._writing.cancel()

    def hear(self, update: Update) -> None:
        match update:
            case Said(name=name, text=text):
                if self._is_private:
                    self._send(chat=text, player=name)
                return
            case Notice(text=text, your_turn=None):
                self._send(notice=text)
            case Stopped(text=text):
                self.disconnect(text)
            case Rewound():
                self._events_sent = None
        self._is_stale = True
        self._news.set()

    def _send(self, **message: object) -> None:
        self._unsent.append(message)
        self._news.set()
        if len(self._unsent) > MAX_UNSENT:
            self._writing.cancel()

    async def _write(self) -> None:
        """However many changes there have been, a slow page gets only the latest view."""
        with contextlib.suppress(ConnectionError):
            while self._is_stale or self._unsent or not self._is_parting:
                if self._is_stale and self._place:
                    self._unsent.appendleft(self._scene(self._place))
                if self._unsent:
                    message = msgspec.json.encode(self._unsent.popleft())
                    await self._line.send_frame(message, WSMsgType.TEXT)
                else:
                    self._is_stale = False
                    self._news.clear()
                    await self._news.wait()
            await self._line.close()

    async def _read(self, venue: Venue) -> None:
        deadline = asyncio.get_running_loop().time() + HELLO_SECONDS
        while not self._is_parting:
            async with asyncio.timeout_at(None if self._place else deadline):
                message = await self._line.receive()
            if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                return
            if not self._budget.spend():
                self._send(error=f"a page may send at most {MESSAGE_RATE[1]} messages a second")
                return
            try:
                await self._take(_parsed(message.data), venue)
            except FoolError as error:
                self._send(error=str(error))
                if not self._place:
                    self._send(join=True)

    async def _take(self, message: object, venue: Venue) -> None:
        if not self._place and isinstance(message, dict) and "do" not in message:
            await self._greet(convert(message, Hello), venue)
            return
        match c.read_command(message, _KINDS), self._place:
            case Ping(), _:
                self._send(pong=True)
            case _, None:
                raise Refusal("join the table first")
            case Keep(), Place() as place:
                self._send(page=await self._replay_page(place.view()))
            case c.Say(), _ if not self._is_private:
                raise Refusal("there is no chat on a plain HTTP link, since it can be overheard")
            case command, Place() as place:
                is_rematch = isinstance(command, c.Rematch)
                response = await place.do(c.Rematch() if is_rematch else command)
                if isinstance(response, Place):
                    self._go_to(response)
                    await place.close()

    async def _greet(self, hello: Hello, venue: Venue) -> None:
        if hello.name is not None:
            hello.name = Player(hello.name).name
        try:
            place = await venue.admit(hello, self)
        except FoolError as error:
            self.disconnect(str(error))
            return
        if place:
            self._go_to(place)
            for said in place.view().chat:
                self.hear(said)
        else:
            self._send(join=True)

    def _go_to(self, place: Place[Any]) -> None:
        if self._place:
            self._place.unsubscribe(self.hear)
        self._place, self._events_sent, self._is_stale = place, None, True
        place.subscribe(self.hear)
        place.start()
        self._news.set()

    def _scene(self, place: Place[Any]) -> dict[str, object]:
        if place.game:
            self._go_to(place := place.game)
        view, self._is_stale = place.view(), False
        open_now = (kind for kind in _KINDS if view.can(kind))
        can = [c.tag_of(kind) for kind in open_now if kind is not c.Say or self._is_private]
        if not isinstance(view, GameView):
            return {"room": room_scene(view) | {"can": can}}
        scene, self._events_sent = game_scene(view, self._events_sent), view.history.count
        return {"game": scene | {"can": can}}

    async def _replay_page(self, view: object) -> str:
        from fool_tui.export.page.replay import page_text

        if not isinstance(view, GameView) or not view.over:
            raise Refusal("the replay is made when the game is over")
        if self._kept[0] != (id := view.recording.header.id):
            self._kept = id, await in_thread(page_text, view.recording.snapshot(), {})
        return self._kept[1]


def _parsed(data: str | bytes) -> object:
    if len(data.encode() if isinstance(data, str) else data) > MAX_MESSAGE:
        raise Refusal(f"a message can have at most {MAX_MESSAGE:,} bytes")
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise Refusal("a message must be a JSON object") from None
