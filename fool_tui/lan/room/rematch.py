"""A rematch's waiting room, over the links of the game before.

The program of the first seat that is still linked runs the room, whether or not its player has
asked. Everything said to or by the room is signed and passed on by all, so one reachable player is
enough. Each guest enters again at every beat, which mends a loss and follows the room if it moves.
"""

import contextlib
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

import msgspec

from engine import FoolError, Refusal
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.log.ledger import Draft, Ledger
from fool_tui.lan.net.connection import PATIENCE, Connection
from fool_tui.lan.net.credentials import Credentials, check_saving, left_seat
from fool_tui.lan.net.interfaces import invitation
from fool_tui.lan.net.mesh import Begin, Mesh
from fool_tui.lan.net.wire import pack_message, unpack_message
from fool_tui.lan.peer.messages import Post
from fool_tui.lan.peer.talk import Gossip
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.guest import NO_ANSWER, Attendee, LanMember
from fool_tui.lan.room.messages import Do, Enter, Leave, RoomMessage, Shown, read_message
from fool_tui.lan.room.room import LanRoom
from fool_tui.storage.frames import Record
from fool_tui.storage.titles import rematch_path
from fool_tui.table import commands as c
from fool_tui.table.chat import Person
from fool_tui.table.game_place import GamePlace, NextGame
from fool_tui.table.place import Place, Response
from fool_tui.table.roster import Roster
from fool_tui.table.tasks import spawn, wait_at_most
from fool_tui.table.updates import Notice, Said, Update

_POST_RATE = (300, 80)  # for the room, and for all its guests together
_OPENING_SECONDS = 2  # how long one who asks waits for the room, before they are shown any
_STILL_TRYING = (
    "Nobody else answers. Still trying; if they have begun without you, join at their address."
)


def next_game(attendee: Attendee, log: PeerLog) -> NextGame:
    """Have a game serve its rematch, and return the way to ask for that."""
    gathering = Gathering(log.mesh, attendee.played_as)

    async def ask(place: GamePlace, change: bool) -> Place[Any]:
        if gathering.guest:
            raise Refusal("you have asked for a rematch already")
        old, first = attendee.credentials, attendee.first_save or attendee.save
        has_played = log.mesh.knows(old.me.key)
        check_saving(save := rematch_path(first))
        again = replace(
            attendee,
            credentials=Credentials.for_a_room(old.name, old.code, old.listen),
            save=save,
            first_save=first,
            played_as=gathering.played_as,
            last_seat=old.me if has_played else attendee.last_seat,
        )
        log.keep()
        guest = Returner(again, gathering, has_played, log.close, place, change)
        try:
            await wait_at_most(_OPENING_SECONDS, guest.settled.wait())
            if guest.problem:
                raise Refusal(guest.problem)
        except BaseException:
            await (guest.game or guest).close()
            raise
        return guest.game or guest

    return ask


def join_gathering(
    attendee: Attendee, begin: Begin, connection: Connection, sits: bool
) -> LanMember:
    """A newcomer watches the finished game, with no file, and so has links for its rematch."""
    own = attendee.credentials
    watcher = Credentials(own.name, own.code, own.me, own.listen, begin.announce)
    mesh = Mesh(watcher, Ledger(Draft(begin.setup)), attendee.listener, None)
    gathering, last_seat = Gathering(mesh, {}), left_seat(mesh.peer.ledger.terms, own.name)
    attendee = replace(attendee, played_as=gathering.played_as, last_seat=last_seat)
    guest = Returner(attendee, gathering, sits, mesh.close)
    mesh.adopt(connection)
    return guest


class Gathering:
    """One program's part in a rematch: it passes posts on, and may run the room."""

    def __init__(self, mesh: Mesh, earlier: Mapping[bytes, str]) -> None:
        self.mesh = mesh
        self.guest: Returner | None = None  # set while the person here wants the rematch
        self.begun: tuple[Post, Begin] | None = None
        self._terms = mesh.peer.ledger.terms
        self.played_as = {**earlier, **mesh.peer.chat.players}  # each key's name in the series
        self._room: LanRoom | None = None
        self._runner: bytes | None = None  # the key of the seat whose program runs the room
        self._silence: dict[bytes, int] = {}  # the beats since each guest last entered
        self._posts = Gossip("a post", self._terms, _POST_RATE, time.monotonic)
        mesh.rematch = self

    @property
    def is_on(self) -> bool:
        return bool(self.guest or self._silence)

    @property
    def is_wanted_here(self) -> bool:
        return self.guest is not None

    @property
    def same_again(self) -> Roster:
        roster = Roster.rematch(self.mesh.peer.ledger.store.recording)
        return replace(roster.awaiting_people(), hints=self._terms.hints)

    def hear(self, connection: Connection, post: Post) -> None:
        if self._posts.is_news(post):
            self._spread(post, but=connection)

    def link_up(self, connection: Connection) -> None:
        if self.begun:
            connection.send(self.begun[0])

    def review(self) -> None:
        """Follow the room, if another seat is now the first that is linked."""
        seats = self.mesh.peer.neighbours.linked_people
        runner = self._terms.stakes[min(seats)].key if seats else None
        if runner != self._runner:
            self._runner, self._room = runner, None
            if self.guest:
                self.guest.knock()

    def beat(self) -> None:
        for key in list(self._silence):
            self._silence[key] += 1
            if self._silence[key] > PATIENCE:
                self._to_room(key, Leave())
        if self.guest:
            self.guest.beat()

    def post(self, me: Identity, to: bytes | None, message: RoomMessage) -> None:
        """With no `to`, a guest's post is for the room, and the room's for everyone."""
        self._spread(self._posts.sign(me, Post(to, pack_message(message))))

    def _spread(self, post: Post, but: Connection | None = None) -> None:
        for neighbour in self.mesh.peer.neighbours:
            if neighbour.link is not but:
                neighbour.link.send(post)
        with contextlib.suppress(FoolError):  # its signer's fault, and not the link's
            self._deliver(post, read_message(unpack_message(post.body)))

    def _deliver(self, post: Post, message: RoomMessage) -> None:
        guest = self.guest
        if self.begun:
            return
        if isinstance(message, Enter | Do | Leave):
            self._to_room(post.key, message)
        elif isinstance(message, Begin) and self.mesh.knows(post.key):
            self.begun = post, message
            if guest:
                guest.knock()
        elif post.key == self._runner:
            if isinstance(message, Shown):
                self._name_speakers(message)
            if guest and post.to == guest.credentials.me.key:
                guest.take(message)

    def _name_speakers(self, shown: Shown) -> None:
        """Chat is the last game's, in which a newcomer would count as watching."""
        seats = zip(shown.roster.players, shown.claims, strict=False)
        seated = {key: player.name for player, claim in seats if player for key in claim}
        self.mesh.peer.chat.players = self.played_as | seated

    def _to_room(self, key: bytes, message: Enter | Do | Leave) -> None:
        peer = self.mesh.peer
        if isinstance(message, Leave):
            self._silence.pop(key, None)
        elif isinstance(message, Enter):
            self._silence[key] = 0
        if peer.ledger.question:
            return
        if isinstance(message, Enter):
            player = next(filter(self.mesh.knows, message.claim(key)), None)
            if player and not (self.guest and key == self.guest.credentials.me.key):
                peer.notices.once(f"{self.played_as[player]} would like a rematch.")
            if self._runner == peer.me.key and (player or not message.seen):
                self._open_room(key, message.seen)
        if self._room:
            self._room.hear(key, message)
        if not self._silence:
            self._room = None

    def _open_room(self, key: bytes, seen: Shown | None) -> None:
        """Open it as a player last saw it, unless the one here has been arranged itself."""
        room, same = self._room, self.same_again
        if room and (key in room.visitors or room.roster.awaiting_people() != same):
            return
        roster = seen.roster.unpack().awaiting_people() if seen else same
        if room and roster == same:
            return
        self._room = room = LanRoom(roster, self._from_room, self._launch, self.played_as)
        if seen and roster != same:
            room.kept = {seat: claim for seat, claim in enumerate(seen.claims) if claim}
        else:
            stakes = self._terms.stakes.items()
            room.keep_for_rematch({seat: frozenset([stake.key]) for seat, stake in stakes})

    def _from_room(self, key: bytes, message: RoomMessage) -> None:
        self.post(self.mesh.credentials.me, key, message)

    def _launch(self, setup: Record, opener: str) -> None:
        begin = Begin(setup, opener, self.mesh.credentials.announce)
        if self.guest:
            self.guest.go_on_to(begin)  # first, so that a full disk here stops it for everyone
        self.post(self.mesh.credentials.me, None, begin)


class Returner(LanMember):
    """A guest in a rematch's room. Chat is the last game's, where the others may still be."""

    def __init__(
        self,
        attendee: Attendee,
        gathering: Gathering,
        sits: bool,
        leave_last_game: Callable[[], Awaitable[None]],
        place: GamePlace | None = None,
        waits: bool = False,
    ) -> None:
        super().__init__(attendee, sits, place.chat if place else ())
        self.about = tuple(invitation(self.credentials.listen, self.credentials.code))
        self._gathering, self._last, self._waits = gathering, gathering.mesh, waits and sits
        self._leave_last_game = leave_last_game
        self._person = place.person if place else Person(self.credentials.name)
        self._silent_beats = 0
        if place:
            self._view = msgspec.structs.replace(self._view, roster=gathering.same_again)
        self._last.subscribe(self._hear_last_game)
        gathering.guest = self
        self._last.review()
        self.knock()

    def send(self, message: RoomMessage) -> None:
        self._gathering.post(self.credentials.me, None, message)

    def take(self, message: RoomMessage) -> None:
        if self._last.peer.neighbours.by_link:  # a room of our own always answers
            self._silent_beats = 0
        super().take(message)
        roster = self._view.roster
        self._last.announce(roster.players.count(None) + len(roster.awaited))

    def knock(self) -> None:
        """Enter the room or, if its game has begun, that."""
        if self.game or self.problem:
            return
        if not self._gathering.begun:
            self.enter(self._waits, filter(None, {self._last.peer.me, self.attendee.last_seat}))
            return
        try:
            self.go_on_to(self._gathering.begun[1])
        except FoolError as error:
            self.stop(str(error))

    def beat(self) -> None:
        self._silent_beats += 1
        if self._silent_beats == PATIENCE and not self.game:
            self.publish(Notice(_STILL_TRYING))
            if not self._view.roster.players:
                self.stop(NO_ANSWER)
        self.knock()

    def go_on_to(self, begin: Begin) -> None:
        """Make the new game's links, at the addresses at which the last one's were."""
        mesh, last = self.begin(begin), self._last
        names, old_names = mesh.peer.ledger.terms.names, last.peer.ledger.terms.names
        for seat, addresses in last.credentials.book.items():
            if old_names[seat] in names:
                self.credentials.book[names.index(old_names[seat])] = addresses[:]
            else:  # they may have taken another name
                for address in addresses:
                    mesh.dialler.follow(address)
        mesh.save_credentials()
        mesh.review()
        mesh.last_game = spawn(self._part(mesh))

    async def close(self) -> None:
        if not self.game and self._gathering.guest is self:
            self.problem = self.problem or "you have left"
            self.send(Leave())
            self.credentials.leave()
            await self._part()

    async def _carry_out(self, command: c.Command) -> Response:
        if not isinstance(command, c.Say):
            return await super()._carry_out(command)
        self._last.peer.say(self._person.says(command.text, "").text)
        return None

    async def _part(self, mesh: Mesh | None = None) -> None:
        """The old links stay until everyone is in the new game, since they carry its set-up."""
        if mesh:
            await mesh.until(lambda: mesh.is_closing or not mesh.peer.neighbours.absent)
        self._gathering.guest = None
        self._last.unsubscribe(self._hear_last_game)
        await self._leave_last_game()

    def _hear_last_game(self, update: Update) -> None:
        if isinstance(update, Said):
            if isinstance(self.game, GamePlace):
                self.game.table.log.publish(update)
            else:
                self.hear(update)
