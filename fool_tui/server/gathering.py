"""A table that is still gathering its players, and each connection's view of it."""

from collections.abc import Callable
from dataclasses import replace

from engine import CLASSIC, Board, HouseRules, Player, Refusal, Setup
from engine.setup import MAX_PLAYERS, PAWNS
from engine.text import fold_name
from fool_tui.server.folder import Claim, Seating
from fool_tui.server.guest import Guest, unique_name
from fool_tui.server.hosted import HostedTable, SeatView
from fool_tui.server.relay import Relay, remember
from fool_tui.table.room import Room
from fool_tui.table.seating import bot_name
from fool_tui.table.updates import Changed, Notice, Publisher, Said, Update


class Gathering(Publisher):
    """Publishes Changed for the lobby, which `launch` asks to make the table."""

    def __init__(self, launch: Callable[["Gathering", Setup, Seating], None]) -> None:
        super().__init__()
        self.players: list[Player | None] = [None] * MAX_PLAYERS
        self.board, self.rules, self.hints = CLASSIC, HouseRules(), False
        self.views: list[RoomView] = []
        self.chat: list[Said] = []
        self.beginning = False
        self._launch = launch

    @property
    def opener(self) -> "RoomView | None":
        """The one who has been seated longest."""
        return next((view for view in self.views if view.my_seat is not None), None)

    def enter(self, guest: Guest, sit: bool) -> "RoomView":
        self.check_open()
        view = RoomView(self, guest)
        if sit:
            if None not in self.players:
                raise Refusal("that table is full; you can watch it")
            if any(v.guest.code == guest.code and v.my_seat is not None for v in self.views):
                raise Refusal("you sit at that table already, on another connection")
            view.my_seat = self.players.index(None)
            name = unique_name(guest.name, [player.name for player in self.others(view.my_seat)])
            self.seat(view.my_seat, Player(name))
        self.views.append(view)
        guest.places.append(view)
        self.changed()
        return view

    def leave(self, view: "RoomView") -> None:
        self.views.remove(view)
        view.guest.places.remove(view)
        if view.my_seat is not None:
            self.players[view.my_seat] = None
        self.changed()

    def others(self, seat: int) -> list[Player]:
        return [player for other, player in enumerate(self.players) if player and other != seat]

    def seat(self, seat: int, player: Player) -> None:
        """Put the player there, with the first free pawn if they have none."""
        others = self.others(seat)
        if fold_name(player.name) in (fold_name(other.name) for other in others):
            raise Refusal(f"someone here is called {player.name}; choose another name")
        free = [pawn for pawn in PAWNS if pawn not in (other.pawn for other in others)]
        if player.pawn and player.pawn not in free:
            raise Refusal(f"someone here has the {player.pawn}; choose another pawn")
        self.players[seat] = replace(player, pawn=player.pawn or free[0])

    def check_open(self) -> None:
        if self.beginning:
            raise Refusal("that game is beginning")

    def begin(self) -> None:
        seated = [seat for seat, player in enumerate(self.players) if player]
        if len(seated) < 2:
            raise Refusal("a game takes two; wait for a friend, or seat a bot")
        setup = Setup([player for player in self.players if player], self.board, self.rules)
        claims = {}
        for view in self.views:
            if view.my_seat is not None:
                claim = claims[seated.index(view.my_seat)] = Claim(view.guest.code)
                claim.trust(view.guest.identity)
        self.beginning = True
        self._launch(self, setup, Seating(claims, self.hints))

    def began(self, table: HostedTable) -> None:
        table.chat += self.chat
        for view in self.views:
            view.table = SeatView(table, view.guest)
            # Seated at once, so that nobody seems absent while their screen loads.
            view.table.start()
            view.guest.places.remove(view)
        self.changed()
        self.views.clear()

    def failed(self, text: str) -> None:
        self.beginning = False
        self.tell(Notice(text))
        self.changed()

    def changed(self) -> None:
        opener = self.opener
        for view in self.views:
            view.board, view.rules, view.hints = self.board, self.rules, self.hints
            view.is_opener = view is opener
        self.tell(Changed())
        self.publish(Changed())

    def tell(self, update: Update) -> None:
        for view in list(self.views):
            view.publish(update)


class RoomView(Room, Relay):
    def __init__(self, gathering: Gathering, guest: Guest) -> None:
        super().__init__()
        self._gathering, self.guest = gathering, guest
        self.players, self.chat = gathering.players, gathering.chat
        self.invitation = [("Friends", "choose this table in the lobby")]

    def set_me(self, name: str, pawn: str) -> None:
        self._gathering.check_open()
        if self.my_seat is None:
            raise Refusal("you are watching, and have no seat")
        self._gathering.seat(self.my_seat, Player(name, pawn=pawn))
        self._gathering.changed()

    def set_bot(self, seat: int, level: str | None) -> None:
        self._check_opener()
        if seat not in range(len(self.players)):
            raise Refusal("there is no such seat")
        player = self.players[seat]
        if player and not player.bot:
            raise Refusal(f"{player.name} sits there")
        if level is None:
            self.players[seat] = None
        else:
            name = bot_name(other.name for other in self._gathering.others(seat))
            self._gathering.seat(seat, replace(player or Player(name), bot=level))
        self._gathering.changed()

    def set_game(self, board: Board, rules: HouseRules, hints: bool) -> None:
        self._check_opener()
        gathering = self._gathering
        gathering.board, gathering.rules, gathering.hints = board, rules, hints
        gathering.changed()

    def begin(self) -> None:
        self._check_opener()
        self._gathering.begin()

    def say(self, text: str) -> None:
        me = None if self.my_seat is None else self.players[self.my_seat]
        said = self.guest.says(text, me.name if me else self.guest.as_watcher)
        remember(self.chat, said)
        self._gathering.tell(said)

    async def close(self) -> None:
        if self in self._gathering.views:
            self._gathering.leave(self)

    def _check_opener(self) -> None:
        self._gathering.check_open()
        if not self.is_opener:
            raise Refusal("that is for the one who opened the table")
