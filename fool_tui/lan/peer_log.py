"""The log of a LAN game: shared dice, and signed records that every peer keeps."""

from random import Random

from fool_tui.lan.addresses import parse_address
from fool_tui.lan.log.ledger import Draft, Ledger
from fool_tui.lan.net.interfaces import invitation
from fool_tui.lan.net.mesh import Mesh
from fool_tui.storage.errors import SaveError, show_path
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Kind
from fool_tui.table.answers import Answer
from fool_tui.table.commands import CommandType, GoOn, Resign
from fool_tui.table.log import Elsewhere, Log
from fool_tui.table.updates import Notice, Resaved, Rewound, Said, Signal, Stopped, Update


class PeerLog(Log):
    """Joins a peer to a table. It serves other peers at once, but no throw precedes `start`."""

    def __init__(self, file: GameFile, mesh: Mesh) -> None:
        super().__init__(file)
        self.mesh = mesh
        self._holders = 1
        self._has_moved = False
        mesh.on_progress = self._follow_branch
        mesh.subscribe(self._tell)
        mesh.peer.is_ready = False
        mesh.peer.retry()  # nobody has heard of a write that failed before now
        if mesh.peer.stopped and mesh.peer.ledger.question:
            self.publish(Stopped(mesh.peer.stopped))

    @property
    def busy(self) -> bool:
        return self.mesh.peer.signer.answered

    @property
    def elsewhere(self) -> Elsewhere:
        peer = self.mesh.peer
        view, signer = peer.notices.view, peer.signer
        late = view.holding_up or (view.absent if self.busy else frozenset())
        present = peer.neighbours.others - view.absent
        return Elsewhere(present, late, view.watchers, signer.resigning, not signer.is_writer)

    @property
    def invitation(self) -> list[tuple[str, str]]:
        return invitation(self.mesh.credentials.listen, self.mesh.credentials.code)

    def refusal(self, kind: CommandType) -> str | None:
        if kind not in (Resign, GoOn):
            return None
        peer = self.mesh.peer
        absent, question = peer.notices.view.absent, peer.ledger.question
        if kind is GoOn:  # it is the player's own program that answers for them
            absent &= {question.seat} if question else set()
        if absent:
            return f"first wait for {peer.neighbours.names(absent)}, or agree that a bot plays"
        return None

    def change_seat(self, seat: int, kind: Kind) -> None:
        """Here a stand-in has the seat for good, so nobody returns to one."""
        if kind == "stand_in":
            self.mesh.peer.agree_to_hand_over(seat)
        else:
            (self.mesh.peer.resign if kind == "resigned" else self.mesh.peer.take_win)()
        self.mesh.review()

    def signal(self, what: Signal) -> None:
        self.mesh.peer.signal(what)

    def note_idle(self, seats: frozenset[int]) -> None:
        self.mesh.peer.is_idle = self.mesh.peer.signer.seat in seats

    def start(self) -> None:
        self.mesh.peer.get_ready()
        self._follow_branch()

    def chance(self) -> Random:
        return self.mesh.peer.signer.chance()

    def answer(self, answer: Answer, timed_out: bool = False) -> None:
        self.mesh.peer.answer(answer if isinstance(answer, str) else None, timed_out)
        self.mesh.review()

    def say(self, said: Said) -> None:
        self.mesh.peer.say(said.text)

    def find(self, address: str) -> None:
        def tell(why: str) -> None:
            self.publish(Notice(f"Still trying, but {why}."))

        self.mesh.dialler.follow(parse_address(address), tell)

    def retry(self) -> None:
        self.mesh.peer.retry()
        self.mesh.review()

    def keep(self) -> None:
        """Stay open for one more `close`, since a rematch gathers over this game's links."""
        self._holders += 1

    async def close(self) -> None:
        self._holders -= 1
        if self._holders:
            return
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
