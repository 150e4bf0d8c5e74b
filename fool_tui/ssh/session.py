"""A connection's one session, which gets the game and nothing else."""

import asyncio
import contextlib
import logging
import re
import time

import asyncssh

from engine import FoolError, Refusal, SetupError
from engine.errors import quote
from fool_tui.server.people.guest import Guest
from fool_tui.server.words import Request, answer, parse_request
from fool_tui.ssh.app import AppVisit
from fool_tui.ssh.line_visit import LineVisit
from fool_tui.ssh.service import Client, Service, Visit
from fool_tui.typed import LineEnds

log = logging.getLogger(__name__)

CRASHED = "Sorry, something went wrong. Your games are saved; connect again to go on."
LINGER = 5  # seconds for a client to read the last output and disconnect
MAX_EARLY = 2**12  # bytes that are taken in before the visit has begun
_LINE_END = re.compile(rb"[\n\x03\x04]")


class Session(asyncssh.SSHServerSession[bytes]):
    def __init__(self, client: Client, service: Service) -> None:
        self._client, self._service, self._lobby = client, service, service.lobby
        self._visit: Visit | None = None
        self._line_ends, self._early = LineEnds(), bytearray()
        self._news = asyncio.Event()  # set by early input, and by the end
        self._at_eof = False
        self._farewell: str | None = None
        self._last_touched = time.monotonic()
        self._idle_timer: asyncio.TimerHandle | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def pty_requested(self, *terminal: object) -> bool:
        return self._client.may_have_terminal()

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """No shell sees the command. Subsystems such as SFTP are refused outright."""
        return True

    def session_started(self) -> None:
        self._service.attend(self._attend())

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        data = self._line_ends.unify(data)
        if self._visit:
            self._visit.feed(data)
            return
        self._early += data
        self._news.set()
        if len(self._early) > MAX_EARLY:
            self._channel.pause_reading()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if isinstance(self._visit, AppVisit):
            self._visit.resize()

    def eof_received(self) -> bool:
        self._at_eof = True
        self._news.set()
        if self._visit:
            self._visit.eof()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("the line dropped")
        self._client.close_after(LINGER)

    @property
    def has_terminal(self) -> bool:
        return self._channel.get_terminal_type() is not None

    def send(self, text: str) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._channel.write(text.encode(errors="replace"))

    def touched(self) -> None:
        self._last_touched = time.monotonic()
        self._service.collector.collect_later()

    def flooded(self) -> None:
        self.end("Disconnected: too much input.")

    def backed_up(self) -> bool:
        return self._client.stalled or self._channel.get_write_buffer_size() > 0

    def end(self, farewell: str) -> None:
        self._farewell = self._farewell or farewell
        self._news.set()
        if self._visit:
            self._visit.stop()

    async def _attend(self) -> None:
        status = 1
        self._check_idle()
        try:
            full_screen = self._channel.get_terminal_type() not in (None, "", "dumb", "unknown")
            request = parse_request(self._channel.get_command() or "", full_screen)
            guest = await self._log_in(request)
            status = await (self._stay if request.is_visit else self._answer)(guest, request)
        except FoolError as error:
            log.warning("%s: refused: %s", self._client.address, error)
            self._remark(f"Sorry, {error}.")
        except Exception:
            log.exception("%s: a visit crashed", self._client.address)
            self._remark(CRASHED)
        if self._idle_timer:
            self._idle_timer.cancel()
        self._channel.exit(status)
        # What is still buffered, such as a game for a slow reader, gets a little longer.
        self._client.close_after(LINGER * (12 if self.backed_up() else 1))

    async def _log_in(self, request: Request) -> Guest:
        """If the name is taken, the app and `link` go on. Others need a seat or its passphrase."""
        try:
            guest = self._client.guest()
        except SetupError as error:
            raise Refusal(f"{error}; connect as NAME@HOST with another") from None
        guest.settings.speed, guest.disconnect = self._service.speed, self.end
        await self._lobby.names.log_in(guest)
        owner = self._lobby.store.accounts.find(guest.asked_name)
        if not (owner and guest.name_taken) or request.word in ("app", "link"):
            return guest
        self._lobby.recognise(guest)
        if self._lobby.games.of(guest):  # a seat from before the name was owned
            return guest
        if owner.has_passphrase and (typed := await self._ask(f"Passphrase of {owner.name}: ")):
            await self._lobby.names.give_passphrase(guest, typed)
            return guest
        raise Refusal(
            f"the name {owner.name} belongs to someone else; connect under another, "
            "or if it is yours, add this computer's key with the word 'link CODE'"
        )

    async def _ask(self, prompt: str) -> str:
        """Read a line without echo. Return "" after Ctrl-C, or if the line isn't ended in time."""
        self._remark(prompt, end="")
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._service.limits.login_timeout):
                while not (_LINE_END.search(self._early) or self._at_eof or self._farewell):
                    self._news.clear()
                    await self._news.wait()
        end = _LINE_END.search(self._early)
        is_entered = end[0] != b"\x03" if end else self._at_eof
        line, *rest = _LINE_END.split(self._early, 1)
        self._early = bytearray().join(rest)
        self._remark("")
        typed = ""
        for char in line.decode(errors="replace"):
            typed = typed[:-1] if char in "\b\x7f" else typed + char
        return typed if is_entered else ""

    async def _answer(self, guest: Guest, request: Request) -> int:
        if request.word == "get" and self.has_terminal:
            raise Refusal("a game is not text; leave out -t, and end with > game.fool")
        output = await answer(self._lobby, guest, request)
        log.info("%s: %s asked for %s", guest.address, guest.name, request.word)
        for line in guest.greeting:
            self._remark(line)
        with contextlib.suppress(BrokenPipeError):
            self._channel.write(self._with_line_ends(output))
        return 0

    async def _stay(self, guest: Guest, request: Request) -> int:
        self._lobby.arrive(guest)
        key = f"key {guest.keys[0]}" if guest.keys else "no key"
        how = f"TERM {quote(self._channel.get_terminal_type())}"
        how = how if request.word == "app" else request.word
        log.info("%s: %s came in (%s, %s)", guest.address, guest.name, key, how)
        # Standard error isn't ordered with the app's last frame, and JSON has no room for prose.
        tell = self._remark if request.word == "json" else self._print
        try:
            if guest.identity is None:
                # On the ordinary screen, where it outlasts a dropped line.
                tell(f"Your seat code is {guest.code}. It gets your seat back.")
            parts, as_json = (self._lobby, guest, self, self._channel), request.word == "json"
            visit = AppVisit(*parts) if request.word == "app" else LineVisit(*parts, as_json)
            status = await self._run(visit)
        except Exception:
            log.exception("%s: the app of %s crashed", guest.address, guest.name)
            self._farewell, status = CRASHED, 1
        finally:
            self._visit = None
            await self._lobby.leave(guest)
        farewell = self._farewell or "Goodbye."
        log.info("%s: %s left (%s)", guest.address, guest.name, farewell)
        if self._lobby.games.of(guest) and not self._lobby.store.sanctions.covers("ban", guest):
            how = "" if guest.account else f", under the code {guest.code}"
            farewell += f" Your seat is kept{how}."
        tell(farewell)
        return status

    async def _run(self, visit: Visit) -> int:
        if self._farewell:
            return 0
        self._visit = visit
        visit.feed(bytes(self._early))
        self._early.clear()
        self._channel.resume_reading()
        if self._at_eof:
            visit.eof()
        return await visit.run()

    def _check_idle(self) -> None:
        left = self._last_touched + self._service.limits.idle_timeout - time.monotonic()
        if left > 0:
            self._idle_timer = asyncio.get_running_loop().call_later(left, self._check_idle)
        else:
            self.end("Disconnected: no key was pressed for a long time.")

    def _print(self, text: str) -> None:
        self.send(text + ("\r\n" if self.has_terminal else "\n"))

    def _remark(self, text: str, end: str = "\n") -> None:
        with contextlib.suppress(BrokenPipeError):
            self._channel.write_stderr(self._with_line_ends((text + end).encode(errors="replace")))

    def _with_line_ends(self, data: bytes) -> bytes:
        return data.replace(b"\n", b"\r\n") if self.has_terminal else data
