"""The log of a LAN game: shared dice, and signed records that every peer keeps."""

import contextlib
from collections.abc import Iterable
from random import Random

from engine import FoolError
from fool_tui.lan.addresses import Address, is_loopback, parse_address
from fool_tui.lan.log.ledger import Draft, Ledger
from fool_tui.lan.net.credentials import find_credentials
from fool_tui.lan.net.invitation import invitation
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.net.mesh import Mesh
from fool_tui.storage.errors import FileError, SaveError, show_path
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile
from fool_tui.table.answers import Answer
from fool_tui.table.chat import Person
from fool_tui.table.log import Elsewhere, Log
from fool_tui.table.place import Place
from fool_tui.table.table import Table
from fool_tui.table.updates import Notice, Resaved, Rewound, Said, Stopped, Update


class PeerLog(Log):
    """It serves the other peers from the moment it is made, but no throw is made before `start`."""

    def __init__(self, file: GameFile, mesh: Mesh) -> None:
        super().__init__(file)
        self.mesh = mesh
        self._has_moved = False
        mesh.tell, mesh.on_progress = self._tell, self._follow_branch
        mesh.peer.is_ready = False
        mesh.peer.retry()  # nobody has heard of a write that failed before now
        if mesh.peer.stopped and file.recording.history.state.question:
            self.publish(Stopped(mesh.peer.stopped))

    @property
    def busy(self) -> bool:
        return self.mesh.peer.signer.answered

    @property
    def writes_next(self) -> bool:
        return self.mesh.peer.signer.is_writer

    @property
    def elsewhere(self) -> Elsewhere:
        view = self.mesh.peer.notices.view
        late = view.holding_up or (view.absent if self.busy else frozenset())
        return Elsewhere(self.mesh.peer.neighbours.others - view.absent, late, view.watchers)

    @property
    def invitation(self) -> list[tuple[str, str]]:
        return invitation(self.mesh.credentials.listen, self.mesh.credentials.code)

    def place(self, chat: Iterable[Said] = ()) -> Place:
        peer = self.mesh.peer
        table = Table(self, shared=True, hints=peer.ledger.terms.hints, chat=chat)
        seats = [] if peer.signer.seat is None else [peer.signer.seat]
        return Place(table, Person(self.mesh.credentials.name), seats)

    def refusal(self, action: str) -> str | None:
        if action in ("resign", "take_win", "go_on"):
            return "that can't be done in a LAN game yet"
        return None

    def change_seat(self, seat: int, kind: str) -> None:
        raise NotImplementedError

    def start(self) -> None:
        self.mesh.peer.get_ready()
        self._follow_branch()

    def chance(self) -> Random:
        return self.mesh.peer.signer.chance()

    def answer(self, answer: Answer, timed_out: bool = False) -> None:
        self.mesh.peer.answer(answer if isinstance(answer, str) else None)
        self.mesh.review()

    def say(self, said: Said) -> None:
        self.mesh.peer.say(said.text)

    def hand_over(self, seat: int) -> None:
        self.mesh.peer.agree_to_hand_over(seat)
        self.mesh.review()

    def find(self, address: str) -> None:
        self.look_at(parse_address(address))

    def look_at(self, address: Address) -> None:
        self.mesh.look_at(address, lambda why: self.publish(Notice(f"Still trying, but {why}.")))

    def retry(self) -> None:
        self.mesh.peer.retry()
        self.mesh.review()

    async def close(self) -> None:
        try:
            await self.mesh.close()
        finally:
            self.file.close()
            self.mesh.credentials.leave()

    def _tell(self, update: Update) -> None:
        if notice := self.file.take_notice():
            self.publish(Resaved(notice))
        self.publish(update)

    def _follow_branch(self) -> None:
        """If the others went on without us, watch their game in a file of its own."""
        peer = self.mesh.peer
        records, peer.replication.branch_to_watch = peer.replication.branch_to_watch, None
        if records:
            self._watch(records)
        elif self._has_moved and peer.neighbours.is_caught_up:
            # Said any sooner, this would be scrolled away by the events that were missed.
            self._has_moved = False
            self.publish(Notice(f"You are watching their game, in {show_path(self.file.path)}."))

    def _watch(self, records: list[Record]) -> None:
        draft = Draft(self.file.recording.records[0], records)
        try:
            file = self.mesh.credentials.start_file(draft.recording, None)
        except SaveError as error:
            self.publish(Notice(f"Their game can't be watched: {error}."))
            return
        self.file.close()
        self.file = file
        self.mesh.start_afresh(Ledger(file))
        self.publish(Rewound(file.recording.history.count))
        self._has_moved = True


async def rejoin(
    file: GameFile, listen: Address | None = None, peers: Iterable[Address] = ()
) -> Place:
    """Retake the seat in a saved game, or close the file and raise FoolError."""
    with contextlib.ExitStack() as undo:
        undo.callback(file.close)
        ledger = _proven(file)
        credentials = find_credentials(file.recording, ledger.terms)
        credentials.occupy()
        undo.callback(credentials.leave)
        listener = Listener(credentials.me, credentials.code)
        await listener.open(*_addresses(credentials.listen, listen))
        undo.pop_all()
    credentials.listen = listener.address
    log = PeerLog(file, Mesh(credentials, ledger, listener, None))
    log.mesh.save_credentials()
    if not log.mesh.peer.stopped and ledger.history.state.question:
        log.publish(Notice(" ".join(f"{what}: {value}." for what, value in log.invitation)))
    for address in peers:
        log.look_at(address)
    return log.place()


def _proven(file: GameFile) -> Ledger:
    try:
        return Ledger(file)
    except FoolError as error:
        raise FileError(f"{show_path(file.path)} can't be played on: {error}") from error


def _addresses(old: Address, wanted: Address | None) -> list[Address]:
    """The others look first where we were. The port may be taken now, or the address gone."""
    if wanted:
        return [wanted] if wanted.port else [wanted._replace(port=old.port), wanted]
    hosts = [old.host] if is_loopback(old.host) else [old.host, ""]
    return [Address(host, port) for host in hosts for port in (old.port, 0)]
