"""What the owner can do to a server. Only `control` and `fool admin` reach this."""

import logging
import time

from engine import Refusal
from engine.errors import quote
from engine.setup import clean_name
from engine.text import clean_text, look_alike
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import Limits, show_day
from fool_tui.server.lobby import Lobby
from fool_tui.server.owner.control import Order, OrderReply
from fool_tui.server.people.guest import Guest, account_id
from fool_tui.server.people.names import RESET_DAYS
from fool_tui.server.store.sanctions import Kind, as_network
from fool_tui.server.tables.ids import find_by_id, short_id
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.pace import PACES

log = logging.getLogger(__name__)

_PAST = {"ban": "banned", "mute": "muted"}


class Owner:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._accounts, self._sanctions = lobby.store.accounts, lobby.store.sanctions

    async def obey(self, order: Order) -> OrderReply:
        """Raises FoolError."""
        text = order.text
        match order.word:
            case "who":
                return self._who()
            case "tables":
                return self._tables()
            case "bans":
                return self._bans()
            case "kick":
                said = self._kick(clean_name(text))
            case "ban" | "mute":
                said = await self._add(order.word, *self._target(order))
            case "unban" | "unmute":
                kind: Kind = "ban" if order.word == "unban" else "mute"
                said = await self._lift(kind, *self._target(order))
            case "say":
                notice = clean_text(text, "a notice", MAX_CHAT)
                for guest in self._lobby.guests:
                    guest.tell(f"From the server's owner: {notice}")
                said = f"Connections told: {len(self._lobby.guests)}."
            case "close":
                said = await self._close(text)
            case "notify":
                said = await self._lobby.notifier.trial(clean_name(text))
            case "reset":
                return await self._reset(clean_name(text))
        log.info("owner: %s", said)
        return OrderReply([said])

    def _who(self) -> OrderReply:
        lines, rows = [], []
        for guest in self._lobby.guests:
            places = self._lobby.places_of(guest)
            games = (g for g in self._lobby.games if any(p in g.table.places for p in places))
            table = next((game.id for game in games), None)
            where = "in a waiting room" if places else "in the lobby"
            where = f"at table {short_id(table)}" if table else where
            hours, minutes = divmod(int(time.time() - guest.arrived) // 60, 60)
            line = f"{guest.name} from {guest.address}, {where}, for {hours}:{minutes:02}"
            if not guest.account:
                line += ", no account"
            lines.append(f"{line}, muted" if guest.is_muted() else line)
            who = {"name": guest.name, "address": guest.address, "keys": guest.keys}
            standing = {"account": guest.account is not None, "muted": guest.is_muted()}
            rows.append(who | standing | {"table": table, "since": int(guest.arrived)})
        return OrderReply(lines or ["Nobody is connected."], rows)

    def _tables(self) -> OrderReply:
        games = self._lobby.games
        rows = [{"table": game.id, "players": game.names, "file": str(game.path)} for game in games]
        lines = [f"{short_id(game.id)}  {', '.join(game.names)}" for game in games]
        return OrderReply(lines or ["No game is in play."], rows)

    def _bans(self) -> OrderReply:
        lines, rows = [], []
        for kind, target, is_address, since, _ in self._sanctions.all:
            what = "address" if is_address else "name"
            lines.append(f"{what} {target}: {_PAST[kind]} since {show_day(since)}")
            rows.append({"kind": kind, what: target, "since": since})
        return OrderReply(lines or ["Nobody is banned or muted."], rows)

    def _kick(self, name: str) -> str:
        if not (guests := self._present(name)):
            raise Refusal(f"nobody is connected as {name}; 'fool admin who' lists who is")
        for guest in guests:
            guest.disconnect("The server's owner has disconnected you.")
        return f"{guests[0].name} is disconnected."

    async def _add(self, kind: Kind, target: str, is_address: bool) -> str:
        account = None if is_address else self._accounts.find(target)
        target = account.name if account else target
        marks = set() if is_address else self._marks(target)
        await self._sanctions.add(kind, target, is_address, marks)
        for guest in [g for g in self._lobby.guests if self._lobby.names.is_under(kind, g)]:
            if kind == "ban":
                guest.disconnect("The server's owner has banned you.")
            elif look_alike(guest.name, target):
                guest.tell("The server's owner has muted you.")
        unknown = "" if is_address or account or marks else " Nobody here has had that name."
        return f"{target} is {_PAST[kind]}.{unknown}"

    async def _lift(self, kind: Kind, target: str, is_address: bool) -> str:
        if not (sanction := self._sanctions.find(kind, target, is_address)):
            raise Refusal(f"{target} is not {_PAST[kind]}; 'fool admin bans' lists who is")
        muted = [guest for guest in self._lobby.guests if guest.is_muted()]
        await self._sanctions.lift(sanction)
        for guest in muted:
            if not guest.is_muted():
                guest.tell("You may chat again.")
        return f"{sanction.target} is no longer {_PAST[kind]}."

    async def _close(self, typed: str) -> str:
        if not (game := find_by_id({game.id: game for game in self._lobby.games}, typed)):
            raise Refusal(f"there is no table {quote(typed)}; 'fool admin tables' lists them")
        await self._lobby.games.stop(game, "the server's owner has closed this table")
        return f"Table {short_id(game.id)} is closed. Its file is {game.path.name}."

    async def _reset(self, name: str) -> OrderReply:
        if not (account := self._accounts.find(name)):
            if not self._lobby.keys_for(name):
                raise Refusal(f"nobody owns the name {name}")
            account = await self._accounts.create(name, None, None)  # its seats are release 1.0's
        self._lobby.folder.forget_keys(self._lobby.keys_for(account.name))
        code = await self._lobby.names.reset(account)
        self._lobby.reclaim(account)
        log.info("owner: reset the name %s", account.name)
        return OrderReply(
            [
                f"No key or passphrase opens the name {account.name} any more.",
                f"Its code is {code}, which works once, within {RESET_DAYS} days.",
                f"They type it in the app, or end their usual ssh command with: link {code}",
            ]
        )

    def _target(self, order: Order) -> tuple[str, bool]:
        """A name or a network, and whether it is the latter."""
        text, kind = order.text, "name" if "mute" in order.word else order.kind
        if not (network := None if kind == "name" else as_network(text)):
            if kind == "address":
                raise Refusal(f"{quote(text)} is not an address, such as 203.0.113.7")
            return clean_name(text), False
        # A guest's name can look like a network, such as 0.0.0.0/0.
        if not kind and (self._accounts.find(text) or self._present(text)):
            raise Refusal(f"{text} is also someone's name; add --name or --address")
        return network, True

    def _present(self, name: str) -> list[Guest]:
        return [guest for guest in self._lobby.guests if look_alike(guest.name, name)]

    def _marks(self, name: str) -> set[str]:
        """The keys and seat codes of whoever has this name."""
        account = self._accounts.find(name)
        marks = {mark for guest in self._present(name) for mark in (*guest.keys, *guest.codes)}
        keys = account.fingerprints if account else set()
        for who, claim in self._lobby.seats():
            is_own = any(
                self._accounts.get(account_id(each)) is account or each.partition(" ")[0] in keys
                for each in claim.identities
            )
            if is_own if account else look_alike(who, name):
                marks.add(claim.code)
        return marks | keys


async def obey_while_stopped(folder: ServerFolder, order: Order) -> OrderReply:
    lobby = Lobby(folder, Limits(), PACES["normal"])
    try:
        # These reach seats. The archive stays shut, since its limit isn't known here.
        if order.word in (*_PAST, "reset"):
            lobby.games.restore(folder.games_in_play())
            lobby.rooms.restore()
        return await Owner(lobby).obey(order)
    finally:
        await lobby.close()
