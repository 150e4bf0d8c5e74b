"""Who sits where and what they will play, as a value that every form and waiting room edits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from typing import Annotated

from msgspec import Meta, Struct

from engine import CLASSIC, Board, FoolError, HouseRules, Player, Refusal, Setup
from engine.errors import quote
from engine.setup import MAX_NAME, MAX_PLAYERS, PAWNS
from engine.text import check_new_name, fold_name, look_alike
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import (
    SEEDS,
    BoardRecord,
    Clock,
    Dice,
    Header,
    RulesRecord,
    Series,
    unpack_rules,
    unpack_setup,
)
from fool_tui.storage.settings import Settings

DEFAULT_NAME = "Traveller"
# The court cards, and two suits for a full table.
BOT_NAMES = ("Page", "Knight", "Queen", "King", "Ace", "Cups", "Wands")


@dataclass(frozen=True)
class Roster:
    """A seat is open while its player is None. Methods return a new roster or raise FoolError."""

    players: tuple[Player | None, ...] = (None,) * MAX_PLAYERS
    board: Board = CLASSIC
    rules: HouseRules = field(default_factory=HouseRules)
    hints: bool = False  # whether winning chances may be shown during play
    dice: Dice = "computer"
    clock: int | None = None  # seconds for each answer
    take_backs: bool = True
    seed: int | None = None
    series: Series | None = None
    awaited: frozenset[int] = frozenset()  # seats that are kept for people who aren't here yet
    private: bool = False  # on a server, whether the table is for the invited alone
    watchers: bool = False  # whether others may watch it all the same

    @classmethod
    def of(cls, setup: Setup) -> "Roster":
        spare = (None,) * (MAX_PLAYERS - len(setup.players))
        return cls((*setup.players, *spare), setup.board, setup.rules)

    @classmethod
    def rematch(cls, recording: Recording) -> "Roster":
        """The same game again, with the first seat moved to the end.

        A seeded series takes the next seed, so that it can be repeated but doesn't repeat itself.
        """
        header = recording.header
        first, *rest = header.setup.players
        return replace(
            cls.of(replace(header.setup, players=[*rest, first])),
            dice="manual" if header.dice == "manual" else "computer",
            clock=header.clock,
            take_backs=header.take_backs,
            seed=None if header.seed is None else (header.seed + 1) % SEEDS.stop,
            series=recording.next_in_series(),
        )

    @property
    def seated(self) -> list[Player]:
        return [player for player in self.players if player]

    @property
    def is_public(self) -> bool:
        """Whether anyone may see the table."""
        return self.watchers or not self.private

    @property
    def people(self) -> frozenset[int]:
        """The seats that are taken, and not by a bot."""
        return frozenset(seat for seat, one in enumerate(self.players) if one and not one.bot)

    @property
    def awaited_names(self) -> list[str]:
        return [player.name for seat in sorted(self.awaited) if (player := self.players[seat])]

    @property
    def is_full(self) -> bool:
        return all(self.players)

    def setup(self) -> Setup:
        """The game that those who are seated would play. Open seats are dropped."""
        return Setup(self.seated, self.board, self.rules)

    def header(self) -> Header:
        return Header(
            self.setup(),
            self.dice,
            self.seed,
            clock=self.clock,
            take_backs=self.take_backs,
            series=self.series,
        )

    def awaiting_people(self) -> "Roster":
        """With every person's seat kept for them, as when a rematch gathers."""
        return self.awaiting(self.people)

    def awaiting(self, seats: Iterable[int]) -> "Roster":
        return replace(self, awaited=self.awaited.union(seats))

    def accepted(self, seat: int) -> "Roster":
        return replace(self, awaited=self.awaited - {seat})

    def seat_in_game(self, seat: int) -> int:
        return sum(map(bool, self.players[:seat]))

    def open_seat(self) -> int:
        if self.is_full:
            raise Refusal("every seat is taken")
        return self.players.index(None)

    def free_pawns(self, seat: int) -> list[str]:
        taken = [player.pawn for player in self.without(seat).seated]
        return [pawn for pawn in PAWNS if pawn not in taken]

    def without(self, seat: int) -> "Roster":
        return replace(self._with(seat, None), awaited=self.awaited - {seat})

    def with_player(self, seat: int, player: Player) -> "Roster":
        """Seat a player, with the first free pawn if they bring none."""
        others = self.without(seat).seated
        check_new_name(player.name, [other.name for other in others])
        for other in others:
            if other.pawn == player.pawn:
                raise Refusal(f"{other.name} has the {other.pawn}")
        return self._with(seat, replace(player, pawn=player.pawn or self.free_pawns(seat)[0]))

    def renamed(self, seat: int, name: str, pawn: str = "") -> "Roster":
        """Give a player another name or pawn. Their start tile and their wins stay theirs."""
        old = self.players[seat] or Player(name)
        new = replace(old, name=name, pawn=pawn or old.pawn)
        roster = self.with_player(seat, new)
        if not self.series or new.name == old.name:
            return roster
        if any(look_alike(new.name, other) for other in self._winners if other != old.name):
            raise Refusal(f"the name {new.name} has wins in this series; pick another")
        score = dict(self.series.score)
        score[new.name] = score.pop(old.name, 0)
        return replace(roster, series=Series(self.series.id, self.series.number, score))

    def with_newcomer(self, seat: int, name: str, returns: bool = False) -> "Roster":
        """Seat a person, with a number after their name if it is taken.

        A name with wins in the series is taken too, unless it is its owner who `returns`.
        """
        taken = [player.name for player in self.without(seat).seated]
        taken += [] if returns else self._winners
        return self.with_player(seat, Player(unique_name(name, taken)))

    def with_bot(self, seat: int, level: str) -> "Roster":
        """Seat a bot, or change its level."""
        taken = [*(player.name for player in self.without(seat).seated), *self._winners]
        if (old := self.players[seat]) and not old.bot:
            raise Refusal(f"{old.name} sits there")
        return self.with_player(seat, replace(old or _bot(taken), bot=level))

    @property
    def _winners(self) -> list[str]:
        return [name for name, wins in self.series.score.items() if wins] if self.series else []

    def _with(self, seat: int, player: Player | None) -> "Roster":
        if seat not in range(len(self.players)):
            raise Refusal("there is no such seat")
        return replace(self, players=(*self.players[:seat], player, *self.players[seat + 1 :]))


class RosterRecord(Struct, frozen=True, kw_only=True):
    """A roster as JSON clients, LAN guests and a server's database get it."""

    players: Annotated[list[Player | None], Meta(max_length=MAX_PLAYERS)]
    board: BoardRecord
    rules: RulesRecord
    hints: bool
    clock: Clock | None
    series: Series | None
    awaited: list[int]
    private: bool
    watchers: bool = False

    @staticmethod
    def of(roster: Roster) -> "RosterRecord":
        values = {name: getattr(roster, name) for name in RosterRecord.__struct_fields__}
        values |= {"board": BoardRecord.of(roster.board), "rules": asdict(roster.rules)}
        values |= {"players": list(roster.players), "awaited": sorted(roster.awaited)}
        return RosterRecord(**values)

    def unpack(self) -> Roster:
        """Raises FoolError."""
        values = {name: getattr(self, name) for name in RosterRecord.__struct_fields__}
        values |= {"board": self.board.unpack(), "rules": unpack_rules(self.rules)}
        values |= {"players": tuple(self.players), "awaited": frozenset(self.awaited)}
        roster = Roster(**values)
        if not roster.awaited <= roster.people or not all(each.pawn for each in roster.seated):
            raise Refusal("a seat is awaited but empty, or has no pawn")
        return roster


def seat_named(names: Sequence[str | None], typed: str) -> int:
    for seat, name in enumerate(names):
        if name and fold_name(name) == fold_name(typed):
            return seat
    players = ", ".join(filter(None, names))
    raise Refusal(f"no player is named {quote(typed)}; name one of {players}")


def usual_name(settings: Settings) -> str:
    """The name last used in a network game, or else that of the first person at home."""
    try:
        if settings.name:
            return Player(settings.name).name
        players = unpack_setup(settings.last_game).players
    except FoolError:
        players = []
    return next((player.name for player in players if not player.bot), DEFAULT_NAME)


def unique_name(name: str, taken: Iterable[str]) -> str:
    """The name, or else the first of "Ann 2", "Ann 3" and so on that is free."""
    others = list(taken)
    return next(each for each in numbered(name) if not any(look_alike(each, o) for o in others))


def numbered(name: str) -> Iterator[str]:
    yield name
    for number in count(2):
        yield f"{name[: MAX_NAME - len(str(number)) - 1].strip()} {number}"


def with_bots(people: Iterable[Player], levels: Iterable[str]) -> list[Player]:
    """The people, and then a bot of each level."""
    players = list(people)
    for level in levels:
        players.append(replace(_bot([each.name for each in players]), bot=level))
    return players


def _bot(taken: list[str]) -> Player:
    free = (name for name in BOT_NAMES if not any(look_alike(name, each) for each in taken))
    return Player(next(free, None) or unique_name(BOT_NAMES[0], taken))
