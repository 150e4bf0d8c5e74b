"""One guest's place in the lobby: what they see there, and what they may do."""

import contextlib
from typing import Any, get_args

from engine import FoolError, HouseRules, Refusal
from engine.errors import quote
from engine.setup import DEFAULT_LEVEL
from engine.text import look_alike
from fool_tui.server import commands as c
from fool_tui.server import listing, replies
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.server.people.names import NOT_KEPT
from fool_tui.server.people.seats import Seating
from fool_tui.server.store.extras import motd
from fool_tui.server.store.ladder import Standing
from fool_tui.server.store.results import PastGame
from fool_tui.server.tables.archive import read_for_guest
from fool_tui.server.tables.ids import find_by_id
from fool_tui.server.views import LobbyRow, LobbyView, Status
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.frames import MAX_FILE_BYTES
from fool_tui.storage.recording import Recording
from fool_tui.table.commands import Command, CommandType, Rename, Say
from fool_tui.table.place import Place, Response
from fool_tui.table.updates import Changed, Done, Notice, Replay, Update, Waiting

_TABLES_LISTED, _FINISHED_LISTED = 10, 3  # unless all are asked for
_FINISHED_SHOWN = _RESULTS_LISTED = 500
_NOT_FOR_THAT_ROW: dict[CommandType, str] = {
    c.Watch: "that is not a table to watch",
    c.Decline: "that is not an invitation; to give up a game, go to it and resign",
    c.Discard: "only your own game against bots can be thrown away, and not the daily journey",
    c.OfferRematch: "a rematch follows a finished game of your own",
}


class LobbyPlace(Place[LobbyView]):
    """It publishes `Waiting` when the guest's own rows change, and `Changed` for the rest.

    The guest's own notices come wherever they are. The lobby's talk comes as asides.
    """

    kinds = c.LOBBY_COMMANDS
    not_here = "that is not a command of the lobby"

    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        super().__init__()
        self.lobby, self.guest = lobby, guest
        self._results: dict[str, PastGame] = {}  # new in this visit, and listed until it ends
        self._dismissed: set[str] = set()

    def view(self) -> LobbyView:
        lobby, guest, mine = self.lobby, self.guest, self._mine()
        own, proofs = {entry.id for entry in mine}, lobby.presence.proofs(guest)
        rooms = (room for room in lobby.rooms if room.opener and room.roster.is_public)
        games = [game for game in lobby.games if game.is_listed]
        games.sort(key=lambda game: (not game.table.places, -game.last_played))
        tables = [listing.of_room(room, guest) for room in rooms if room.id not in own]
        tables += [listing.of_game(game, guest) for game in games if game.id not in own]
        finished = [
            listing.of_finished(game, is_own=not proofs.isdisjoint(game.proofs))
            for game in lobby.archive.games[:_FINISHED_SHOWN]
            if game.id not in own and game.seating.admits(proofs)
        ]
        return LobbyView(
            commands=self._commands(),
            chat=tuple(lobby.chat),
            you=guest.name,
            name_taken=guest.name_taken,
            seat_code=None if guest.account else guest.code,
            rating=standing.rating if (standing := self._standing()) else None,
            ssh_command=guest.ssh_command,
            greeting=tuple(guest.greeting),
            message=motd(lobby.folder.path),
            mine=mine,
            tables=tables,
            finished=finished,
            people=self._people(),
        )

    def start(self) -> None:
        self.lobby.listen(self._hear_lobby)
        self.guest.listen(self._hear_own)
        self._hear_own(Changed())

    async def close(self) -> None:
        """The results that were listed count as seen from now on."""
        self.lobby.unsubscribe(self._hear_lobby)
        self.guest.unsubscribe(self._hear_own)
        if self.guest.account and self._results:
            with contextlib.suppress(FoolError):
                await self.lobby.store.results.mark_seen(self.guest.account, self._results)

    def _refusal(self, kind: CommandType) -> str | None:
        account = self.guest.account
        if kind is c.Next and not self.lobby.games.waiting_for(self.guest):
            return "no game is waiting for you"
        if kind in (c.NewCode, c.RemoveKey) and not account:
            return NOT_KEPT
        if kind is Rename and account:
            return f"you have the name {account.name}; for another, log in under it"
        return None

    async def _carry_out(self, command: Command) -> Response:
        lobby, guest, results = self.lobby, self.guest, self.lobby.store.results
        match command:
            case c.Next():
                return lobby.games.waiting_for(guest)[0].place_for(guest)
            case c.Go() | c.Watch():
                return await self._go(self._entry(command), sit=isinstance(command, c.Go))
            case c.Quick(level=level):
                return await lobby.rooms.quick(guest, level.lower() or DEFAULT_LEVEL)
            case c.PlayDaily():
                return await lobby.rooms.daily(guest)
            case c.Open():
                return lobby.rooms.open(guest)
            case c.InviteToClassic(player=name) | c.Challenge(player=name):
                rules = HouseRules(move="either" if isinstance(command, c.Challenge) else "total")
                invited = await lobby.rooms.challenge(guest, name, rules)
                when = "The game begins when they accept, even if you are away."
                return Done(f"{invited} is invited. {when}")
            case c.Decline():
                if room := lobby.rooms.find(id := self._entry(command).id):
                    await lobby.rooms.decline(room, guest)
                else:
                    self._dismissed.add(id)
                    guest.publish(Changed())
                return self._listing()
            case c.Discard():
                if game := lobby.games.find(self._entry(command).id):
                    await lobby.games.discard(game)
                return self._listing()
            case c.OfferRematch(id=id):
                return await self._rematch(self._entry(command).id if id else None)
            case c.TakeSeat(code=code):
                game = await lobby.redeem(guest, code)
                return game.place_for(guest) if game else self._listing()
            case Say(text=text):
                lobby.chat.append(said := guest.says(text, guest.name))
                lobby.publish(said)
            case c.ListTables(which=which):
                return self._listing(everything=which.lower() == "all")
            case c.Who():
                return replies.WhoReply(self._people())
            case c.ShowLadder():
                return replies.LadderReply(results.ladder(), self._standing())
            case c.WholeLadder():
                return replies.LadderReply(await results.whole_ladder(), None)
            case c.ShowPlayer(player=name):
                return self._player(name or guest.name)
            case c.ListGames():
                in_play = [listing.of_game(game, guest) for game in lobby.games.of(guest)]
                past = results.of(guest.account, _RESULTS_LISTED) if guest.account else []
                return replies.GamesReply(in_play, past)
            case c.GetFile(id=id):
                return await self._file(id)
            case c.NewCode():
                code = await lobby.names.new_code(guest)
                return replies.CodeReply(code, f"{guest.ssh_command} link {code}")
            case _:
                return await self._account(command)
        return None

    async def _account(self, command: Command) -> replies.AccountReply:
        """Carry out any change to the account, and then describe it."""
        names, guest = self.lobby.names, self.guest
        match command:
            case c.UseCode(code=code):
                await names.redeem(guest, code)
            case c.RemoveKey(key=key):
                await names.remove_key(guest, key)
                with contextlib.suppress(FoolError):
                    self.lobby.folder.forget_keys({key})
            case c.SetPassphrase(text=text):
                await names.set_passphrase(guest, None if text.lower() == "off" else text)
            case c.GivePassphrase(text=text):
                await names.give_passphrase(guest, text)
            case Rename(name=name):
                await names.pick(guest, name)
        account = guest.account
        owner = self.lobby.store.accounts.find(guest.asked_name) if guest.name_taken else None
        return replies.AccountReply(
            name=guest.name,
            kept=account is not None,
            keys=account.keys if account else (),
            passphrase=bool(account and account.passphrase),
            seat_code=None if account else guest.code,
            keys_in_use=guest.keys,
            taken=guest.asked_name if guest.name_taken else None,
            taken_has_passphrase=bool(owner and owner.passphrase),
            description=names.describe(guest),
        )

    def _mine(self) -> list[LobbyRow]:
        """The guest's games, invitations and new results, with what waits for them first."""
        lobby, guest = self.lobby, self.guest
        entries = [listing.of_game(game, guest) for game in lobby.games.of(guest)]
        entries += [listing.of_room(room, guest) for room in lobby.rooms.of(guest)]
        if account := guest.account:
            with contextlib.suppress(FoolError):  # games go on without the records
                self._results |= {each.id: each for each in lobby.store.results.unseen(account)}
            results = (each for id, each in self._results.items() if id not in self._dismissed)
            entries += [listing.of_result(result, account.id) for result in results]
        return sorted(entries, key=lambda entry: get_args(Status).index(entry.status))

    def _people(self) -> list[tuple[str, str]]:
        doing = {
            place.person: "plays" if place.claimed else "watches"
            for game in self.lobby.games
            for place in game.table.places
        } | {member.person: "waits" for room in self.lobby.rooms for member in room.members}
        others = {each.name: doing.get(each, "") for each in self.lobby.guests if each.has_lobby}
        others.pop(self.guest.name, None)
        return [(self.guest.name, "you"), *others.items()]

    def _standing(self) -> Standing | None:
        with contextlib.suppress(FoolError):
            if account := self.guest.account:
                return self.lobby.store.results.standing(account)
        return None

    def _listing(self, everything: bool = False) -> replies.Listing:
        view = self.view()
        tables, finished = (None, None) if everything else (_TABLES_LISTED, _FINISHED_LISTED)
        return replies.Listing(view, view.tables[:tables] + view.finished[:finished])

    def _player(self, name: str) -> replies.PlayerReply:
        store = self.lobby.store
        if account := store.accounts.find(name):
            is_you = account is self.guest.account
            return replies.PlayerReply(store.results.page(account), account.id, is_you)
        if any(look_alike(name, guest.name) for guest in self.lobby.guests):
            raise Refusal(f"no key or passphrase keeps the name {name}, so it has no record")
        raise Refusal(f"nobody is named {quote(name)} on this server")

    def _entry(self, command: c.RowCommand) -> LobbyRow:
        """The row that a command names. A guest can name only a row that they are shown."""
        kind, view = type(command), self.view()
        if not command.id:
            raise Refusal(f"say which table. {kind.help}")
        entries = {entry.id: entry for entry in (*view.finished, *view.tables, *view.mine)}
        if not (entry := find_by_id(entries, command.id)):
            raise Refusal(f"there is no table {quote(command.id)} now")
        if kind in _NOT_FOR_THAT_ROW and kind not in entry.commands:
            raise Refusal(_NOT_FOR_THAT_ROW[kind])
        return entry

    async def _go(self, entry: LobbyRow, sit: bool) -> Response:
        if game := self.lobby.games.find(entry.id):
            return game.place_for(self.guest)
        if room := self.lobby.rooms.find(entry.id):
            return await self.lobby.rooms.enter(room, self.guest, sit)
        return Replay((await self._finished(entry.id))[0])

    async def _rematch(self, id: str | None) -> Place[Any]:
        """With no id, of the game that the guest finished last."""
        await self.lobby.archive.loaded.wait()
        proofs = self.lobby.presence.proofs(self.guest)
        own = (game.id for game in self.lobby.archive.games if not proofs.isdisjoint(game.proofs))
        if not (id := id or next(own, None)):
            raise Refusal(_NOT_FOR_THAT_ROW[c.OfferRematch])
        return await self.lobby.rooms.rematch(self.guest, *await self._finished(id))

    async def _finished(self, id: str) -> tuple[Recording, Seating]:
        await (archive := self.lobby.archive).loaded.wait()
        if not (game := next((each for each in archive.games if each.id == id), None)):
            raise Refusal("the server doesn't have that game's file")
        return (await archive.open(game)).recording, game.seating

    async def _file(self, typed: str) -> replies.FileReply:
        """The id is only ever compared with those of the games that the guest may see."""
        lobby = self.lobby
        await lobby.archive.loaded.wait()
        proofs = lobby.presence.proofs(self.guest)
        finished = (game for game in lobby.archive.games if game.seating.admits(proofs))
        paths = {game.id: lobby.archive.path_of(game) for game in finished}
        paths |= {game.id: game.path for game in lobby.games if game.seating.admits(proofs)}
        if not (path := find_by_id(paths, typed)):
            raise Refusal(f"the server keeps no game {quote(typed)}; the word 'games' lists yours")
        return replies.FileReply(await read_for_guest(read_bytes, path, MAX_FILE_BYTES))

    def _hear_lobby(self, update: Update) -> None:
        self.publish(update._replace(aside=True) if isinstance(update, Notice) else update)

    def _hear_own(self, update: Update) -> None:
        games = self.lobby.games
        if not isinstance(update, Notice):
            update = Waiting(tuple(game.id for game in games.waiting_for(self.guest)))
        elif game := update.your_turn and games.find(update.your_turn):
            is_there = any(place.person is self.guest for place in game.table.places)
            update = update._replace(aside=is_there)
        self.publish(update)
