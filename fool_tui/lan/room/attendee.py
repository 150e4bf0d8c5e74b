"""What this program brings to a waiting room, and takes on from one game to the next."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from fool_tui.lan.log.dice import share_of
from fool_tui.lan.log.terms import Stake
from fool_tui.lan.net.credentials import Credentials
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.peer_log import PeerLog
from fool_tui.storage.titles import rematch_path
from fool_tui.table.game_place import GamePlace
from fool_tui.table.place import Place
from fool_tui.table.updates import Said


@dataclass(frozen=True)
class Attendee:
    credentials: Credentials
    listener: Listener
    # Passed in to avoid an import cycle: rematch.py imports the rooms, which import this.
    rematch: Callable[["Attendee", PeerLog, GamePlace, bool], Awaitable[Place[Any]]]
    save: Path | None = None
    first_save: Path | None = None  # that of the evening's first game, if this is a later one

    @property
    def stake(self) -> Stake:
        me = self.credentials.me
        return Stake(me.key, share_of(me, b"", 0))

    def place_at(self, log: PeerLog, chat: Iterable[Said] = ()) -> GamePlace:
        return log.place(chat, partial(self.rematch, self, log))

    def for_rematch(self) -> "Attendee":
        """The same port and code with a new secret, so that the next game's shares are new."""
        old, first = self.credentials, self.first_save or self.save
        new = Credentials(old.name, old.code, listen=old.listen, announce=old.announce)
        return replace(self, credentials=new, save=rematch_path(first), first_save=first)
