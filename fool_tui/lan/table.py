"""A LAN peer as the Table that every front end plays at."""

import asyncio
import contextlib
from collections.abc import Iterable

from engine import FoolError, Question, Refusal
from fool_tui.lan.addresses import Address, is_loopback, parse_address
from fool_tui.lan.log.ledger import Draft, Ledger
from fool_tui.lan.net.credentials import Credentials, find_credentials
from fool_tui.lan.net.discovery import Discovery
from fool_tui.lan.net.invitation import invitation
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.net.mesh import Mesh
from fool_tui.lan.peer.chat import keep_line
from fool_tui.lan.peer.peer import Peer
from fool_tui.storage.errors import FileError, SaveError, show_path
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile
from fool_tui.table.base import Answer, Table
from fool_tui.table.updates import Notice, Rewound, Said, SaveFailed, Stopped, Update

_MAX_UNHEARD = 50


class LanTable(Table):
    """It serves the other peers from the moment it is made; no throw is made before `start`."""

    networked = finds = True

    def __init__(self, file: GameFile, mesh: Mesh) -> None:
        super().__init__(file)
        self.mesh = mesh
        self.hints = mesh.peer.ledger.terms.hints
        self.stopped = mesh.peer.stopped
        self._started = self._closed = self._has_moved = False
        self._unheard: list[Update] = []
        self._bot_timer: asyncio.TimerHandle | None = None
        mesh.tell, mesh.on_turn = self._on_update, self._on_turn
        mesh.peer.is_ready = False
        mesh.peer.retry()  # a write that has failed already has been heard by nobody

    @classmethod
    def begin(
        cls,
        file: GameFile,
        credentials: Credentials,
        listener: Listener,
        discovery: Discovery | None,
    ) -> "LanTable":
        mesh = Mesh(credentials, Ledger(file), listener, discovery)
        mesh.peer.notices.expects_all = True
        return cls(file, mesh)

    @classmethod
    async def resume(
        cls, file: GameFile, listen: Address | None = None, peers: Iterable[Address] = ()
    ) -> "LanTable":
        """Retake the seat in a saved game, or close the file and raise FoolError."""
        with contextlib.ExitStack() as undo:
            undo.callback(file.close)
            ledger = _proven(file)
            credentials = find_credentials(file.recording, ledger.terms)
            credentials.occupy()
            undo.callback(credentials.leave)
            listener = Listener(credentials.me, credentials.code)
            await listener.open(*_places(credentials.listen, listen))
            undo.pop_all()
        credentials.listen = listener.address
        table = cls(file, Mesh(credentials, ledger, listener, None))
        table.mesh.save_credentials()
        if not table.stopped and table.history.state.winner is None:
            where = invitation(listener.address, credentials.code)
            table._unheard.append(Notice(" ".join(f"{what}: {value}." for what, value in where)))
        for address in peers:
            table.mesh.look_at(address, table._still_trying)
        return table

    @property
    def _peer(self) -> Peer:
        return self.mesh.peer

    @property
    def seats(self) -> frozenset[int]:
        seat = self._peer.signer.seat
        return frozenset(() if seat is None else [seat])

    @property
    def my_question(self) -> Question | None:
        return None if self._peer.signer.answered else super().my_question

    @property
    def absent(self) -> frozenset[int]:
        return self._peer.notices.view.absent if self.history.state.question else frozenset()

    @property
    def awaited(self) -> frozenset[int]:
        view = self._peer.notices.view
        if not self._peer.signer.answered:
            return super().awaited | view.holding_up
        return view.holding_up or view.absent or super().awaited

    @property
    def watchers(self) -> tuple[str, ...]:
        return self._peer.notices.view.watchers

    @property
    def invitation(self) -> list[tuple[str, str]]:
        return invitation(self.mesh.credentials.listen, self.mesh.credentials.code)

    def start(self) -> None:
        self._started = True
        for update in self._unheard:
            self.publish(update)
        self._unheard.clear()
        self._peer.get_ready()
        self._on_turn()

    def answer(self, answer: Answer = None) -> None:
        if isinstance(answer, tuple):
            raise Refusal("the players' shares make the dice, so faces can't be given")
        self._peer.answer(answer)
        self.mesh.review()

    def say(self, text: str) -> None:
        self._peer.say(text)

    def hand_over(self, seat: int) -> None:
        self._peer.agree_to_hand_over(seat)
        self.mesh.review()

    def find(self, address: str) -> None:
        if not self.absent:
            raise Refusal("nobody is away")
        self.mesh.look_at(parse_address(address), self._still_trying)

    def hurry(self) -> None:
        if self._bot_timer and not self._peer.neighbours.others:
            self._play_bot()

    def retry(self) -> None:
        self._peer.retry()
        self.mesh.review()

    async def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._cue_bot()
            try:
                await self.mesh.close()
            finally:
                self.file.close()
                self.mesh.credentials.leave()

    def _still_trying(self, problem: str) -> None:
        self._on_update(Notice(f"Still trying, but {problem}."))

    def _on_update(self, update: Update) -> None:
        if isinstance(update, Said):
            keep_line(self.chat, update)
        elif isinstance(update, Stopped):
            self.stopped = update.text
        if self._started:
            self.publish(update)
        elif isinstance(update, Notice | SaveFailed) and len(self._unheard) < _MAX_UNHEARD:
            self._unheard.append(update)

    def _on_turn(self) -> None:
        replication = self._peer.replication
        records, replication.branch_to_watch = replication.branch_to_watch, None
        if records:
            self._watch(records)
        elif self._has_moved and self._peer.neighbours.is_caught_up:
            # Not sooner, or the events that were missed would scroll it out of sight.
            self._has_moved = False
            self._on_update(Notice(f"You are watching their game, in {show_path(self.file.path)}."))
        self._cue_bot()

    def _watch(self, records: list[Record]) -> None:
        """Follow the game that went on without us, in a file of its own."""
        draft = Draft(self.file.recording.records[0], records)
        try:
            file = self.mesh.credentials.start_file(draft.recording, None)
        except SaveError as error:
            self._on_update(Notice(f"Their game can't be watched: {error}."))
            return
        self.file.close()
        self.file = file
        self.mesh.start_afresh(Ledger(file))
        self._on_update(Rewound(self.history.count))
        self._has_moved = True

    def _cue_bot(self) -> None:
        due = self._started and not self._closed and self._peer.bot_is_due
        if due and not self._bot_timer:
            pause = self.pace.pause_after(self.history.steps[-1])
            self._bot_timer = asyncio.get_running_loop().call_later(pause, self._play_bot)
        elif self._bot_timer and not due:
            self._bot_timer.cancel()
            self._bot_timer = None

    def _play_bot(self) -> None:
        if self._bot_timer:
            self._bot_timer.cancel()
        self._bot_timer = None
        self._peer.play_bot()
        self.mesh.review()


def _proven(file: GameFile) -> Ledger:
    try:
        return Ledger(file)
    except FoolError as error:
        raise FileError(f"{show_path(file.path)} can't be played on: {error}") from error


def _places(old: Address, wanted: Address | None) -> list[Address]:
    """The others look first where we were. The port may be taken now, or the address gone."""
    if wanted:
        return [wanted] if wanted.port else [wanted._replace(port=old.port), wanted]
    hosts = [old.host] if is_loopback(old.host) else [old.host, ""]
    return [Address(host, port) for host in hosts for port in (old.port, 0)]
