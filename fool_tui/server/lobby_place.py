"""One guest's view of the lobby, and all that they can do there, whatever their front end."""

import contextlib
from typing import get_args
from weakref import WeakKeyDictionary

from engine import FoolError, HouseRules, Refusal
from engine.errors import quote
from engine.setup import DEFAULT_LEVEL
from engine.text import look_alike
from fool_tui.server.listing import Entry, Status
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest, account_identity, new_code
from fool_tui.server.people.names import NOT_KEPT
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.server.store.accounts import Account
from fool_tui.server.store.ladder import Standing
from fool_tui.server.store.results import PastGame
from fool_tui.server.tables.archive import read_for_guest
from fool_tui.server.tables.hosted_game import HostedGame
from fool_tui.server.tables.hosted_room import HostedRoom
from fool_tui.server.tables.ids import find_by_id
from fool_tui.storage.recording import Recording, read_game
from fool_tui.table.actions import Action
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Changed

# By the name that a JSON command gives under "do". An argument under "id" names a row.
LOBBY_ACTIONS = {
    "next": Action("next", "", "next: go to the next game that waits for you."),
    "go": Action("go", "id", "go 2, or just 2: play, accept, sit down or replay, as fits the row."),
    "quick": Action("quick", "level", "quick: play a bot. You may give its level: quick expert."),
    "invite": Action("invite", "player", "invite NAME: invite them to a game of Classic."),
    "challenge": Action("challenge", "player", "challenge NAME: invite them to rated Free will."),
    "open": Action("open", "", "open: open a table for friends and bots."),
    "watch": Action("watch", "id", "watch 2: watch that table without sitting down."),
    "decline": Action("decline", "id", "decline 2: refuse or withdraw that invitation."),
    "rematch": Action("rematch", "id", "rematch: offer one after your last game, or: rematch 2."),
    "list": Action("list", "which", "list: the tables again. 'list all' leaves none out."),
    "who": Action("who", "", "who: who is here."),
    "say": Action("say", "text", "say TEXT: chat with everybody in the lobby."),
    "ladder": Action("ladder", "", "ladder: the best players."),
    "player": Action("player", "player", "player NAME: their record. With no name, your own."),
    "account": Action("account", "", "account: your name, and what keeps it."),
    "code": Action("code", "", "code: get a one-time code for your other computer."),
    "link": Action("link", "code", "link CODE: use the code that your other computer got."),
    "remove": Action("remove", "key", "remove KEY: remove the key with that fingerprint."),
    "passphrase": Action("passphrase", "text", "passphrase TEXT: set one. 'off' removes it."),
    "name": Action("name", "name", "name NAME: go by another name."),
    "seat": Action("seat", "code", "seat CODE: get a seat back by its code."),
    "quit": Action("quit", "", "quit: leave. Your seats are kept."),
}

_NO_REMATCH = "a rematch follows a finished game of your own"
_shared: WeakKeyDictionary[Lobby, tuple[int, list[Entry], list[Entry]]] = WeakKeyDictionary()


class LobbyPlace:
    """Methods raise FoolError. `guest` publishes Changed when their own rows change."""

    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        self.lobby, self.guest = lobby, guest
        self._results: dict[str, PastGame] = {}  # new in this visit, and listed until it ends
        self._dismissed: set[str] = set()

    def mine(self) -> list[Entry]:
        """The guest's games, invitations and new results, with what waits for them first."""
        lobby, guest = self.lobby, self.guest
        if guest.account:
            with contextlib.suppress(FoolError):  # games go on without the records
                unseen = lobby.store.results.unseen(guest.account)
                self._results |= {result.id: result for result in unseen}
        entries = [
            Entry(game.id, "your_turn" if game.waits_for(guest) else "waiting", game)
            for game in lobby.games.of(guest)
        ]
        for room in lobby.rooms.of(guest):
            invited = room.kept_seat(guest) in room.roster.awaited
            entries.append(Entry(room.id, "invited" if invited else "accepted", room))
        results = (each for id, each in self._results.items() if id not in self._dismissed)
        entries += [Entry(result.id, "result", result) for result in results]
        order = get_args(Status)
        return sorted(entries, key=lambda entry: order.index(entry.status))

    def lists(self) -> tuple[list[Entry], list[Entry], list[Entry]]:
        """The guest's own rows, the other tables, and the finished games."""
        lobby, mine = self.lobby, self.mine()
        if (shared := _shared.get(lobby)) is None or shared[0] != lobby.version:
            tables = [Entry(room.id, "open", room) for room in lobby.rooms if room.opener]
            games = sorted(lobby.games, key=lambda game: (not game.table.places, -game.last_played))
            tables += [Entry(game.id, "playing", game) for game in games]
            over = [Entry(past.id, "over", past) for past in lobby.archive.games]
            _shared[lobby] = shared = lobby.version, tables, over
        own = {entry.id for entry in mine}
        tables, over = ([entry for entry in each if entry.id not in own] for each in shared[1:])
        return mine, tables, over

    def find(self, typed: str) -> Entry:
        """The row with this id, or whose id begins so."""
        if entry := find_by_id({entry.id: entry for rows in self.lists() for entry in rows}, typed):
            return entry
        raise Refusal(f"there is no table {quote(typed)} now")

    def last_game(self) -> Entry:
        """The latest game that the guest has finished."""
        account = self.guest.account
        for result in self.lobby.store.results.of(account, 1) if account else ():
            return Entry(result.id, "result", result)
        raise Refusal(_NO_REMATCH)

    def waiting(self) -> list[HostedGame]:
        """The games in which it is the guest's turn, the longest kept waiting first."""
        return self.lobby.games.waiting_for(self.guest)

    def people(self) -> list[tuple[Guest, str]]:
        """Who is here, the guest first, each with what they are doing."""
        doing = {
            place.person: "plays" if place.claimed else "watches"
            for game in self.lobby.games
            for place in game.table.places
        } | {member.person: "waits" for room in self.lobby.rooms for member in room.members}
        others = {g.name: g for g in self.lobby.guests if g.name != self.guest.name}.values()
        return [(self.guest, "you"), *((guest, doing.get(guest, "")) for guest in others)]

    def refusal(self, action: str, entry: Entry | None = None) -> str | None:
        """Why one of LOBBY_ACTIONS can't be done now, or not to that row."""
        status, account = entry and entry.status, self.guest.account
        match action:
            case "next" if not self.waiting():
                return "no game is waiting for you"
            case "watch" if status not in ("open", "playing", "invited"):
                return "that is not a table to watch"
            case "decline" if status not in ("invited", "accepted", "result"):
                return "that is not an invitation; to give up a game, go to it and resign"
            case "rematch" if not entry or not self._claims_in(entry):
                return _NO_REMATCH
            case "code" | "remove" if not account:
                return NOT_KEPT
            case "name" if account:
                return f"you have the name {account.name}; for another, log in under it"
        return None

    def require(self, action: str, entry: Entry | None = None) -> None:
        if reason := self.refusal(action, entry):
            raise Refusal(reason)

    def next(self) -> Place:
        self.require("next")
        return self.waiting()[0].place_for(self.guest)

    async def go(self, entry: Entry, sit: bool = True) -> Place | RoomPlace | Recording:
        """The row may be stale, so this goes to whatever its table has become."""
        if game := self.lobby.games.find(entry.id):
            return game.place_for(self.guest)
        if isinstance(entry.source, HostedRoom):
            return self.lobby.rooms.enter(entry.source, self.guest, sit)
        return await self.recording(entry.id)

    async def recording(self, id: str) -> Recording:
        await self.lobby.archive.loaded.wait()
        if not (past := self.lobby.archive.find(id)):
            raise Refusal("the server doesn't have that game's file")
        return await read_for_guest(read_game, past.path)

    async def quick(self, level: str = "") -> Place:
        return await self.lobby.rooms.quick(self.guest, level.lower() or DEFAULT_LEVEL)

    def invite(self, name: str, free_will: bool) -> str:
        """Returns what to tell the guest."""
        rules = HouseRules(move="either" if free_will else "total")
        (invited,) = self.lobby.rooms.challenge(self.guest, name, rules).roster.awaited_names
        return f"{invited} is invited. The game begins when they accept, even if you are away."

    def open(self) -> RoomPlace:
        return self.lobby.rooms.open(self.guest)

    def decline(self, entry: Entry) -> None:
        """Refuse or withdraw an invitation, or put a result away."""
        self.require("decline", entry)
        if isinstance(entry.source, HostedRoom):
            self.lobby.rooms.decline(entry.source, self.guest)
        else:
            self._dismissed.add(entry.id)
            self.guest.publish(Changed())

    async def rematch(self, entry: Entry) -> Place | RoomPlace:
        self.require("rematch", entry)
        before = await self.recording(entry.id)
        # Whether there were hints is not kept. Against bots alone they are on, as in a quick game.
        hints = sum(not player.bot for player in before.header.setup.players) == 1
        return await self.lobby.rooms.rematch(
            self.guest, before, Seating(self._claims_in(entry), hints)
        )

    def account_named(self, name: str = "") -> Account:
        name = name or self.guest.name
        if account := self.lobby.store.accounts.find(name):
            return account
        if any(look_alike(name, guest.name) for guest in self.lobby.guests):
            raise Refusal(f"no key or passphrase keeps the name {name}, so it has no record")
        raise Refusal(f"nobody is named {quote(name)} on this server")

    def standing(self) -> Standing | None:
        with contextlib.suppress(FoolError):
            account = self.guest.account
            return self.lobby.store.results.standing(account) if account else None
        return None

    async def close(self) -> None:
        """The results that were listed count as seen from now on."""
        if self.guest.account and self._results:
            with contextlib.suppress(FoolError):
                await self.lobby.store.results.mark_seen(self.guest.account, self._results)

    def _claims_in(self, entry: Entry) -> dict[int, Claim]:
        """New claims for a finished game's players with accounts. Empty unless the guest is one."""
        store, account = self.lobby.store, self.guest.account
        result = None
        if account and entry.status in ("result", "over"):
            with contextlib.suppress(FoolError):
                result = store.results.find(entry.id)
        owners = [store.accounts.get(part.account) for part in result.players] if result else []
        if account not in owners:
            return {}
        return {
            seat: Claim(new_code(), [account_identity(owner)])
            for seat, owner in enumerate(owners)
            if owner
        }
