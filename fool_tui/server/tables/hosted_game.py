"""A game in play on the server: a table, its seats, and news for players who are elsewhere."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from engine import Refusal
from fool_tui.server.limits import RATED_PATIENCE, WARNING_SECONDS
from fool_tui.server.people.guest import Guest
from fool_tui.server.people.presence import Presence
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.server.tables.hosted_room import PRIVATE
from fool_tui.storage.game_file import GameFile
from fool_tui.table.clock import GRACE, LONG_CLOCK, in_words
from fool_tui.table.file_log import FileLog
from fool_tui.table.game_place import GamePlace
from fool_tui.table.place import Place
from fool_tui.table.table import MISSES, Table
from fool_tui.table.tasks import later
from fool_tui.table.updates import Notice, Update
from fool_tui.words.phrases import listed, sentence

Rematch = Callable[["HostedGame", GamePlace, bool], Awaitable[Place[Any]]]


class HostedGame:
    def __init__(
        self,
        file: GameFile,
        seating: Seating,
        presence: Presence,
        rematch: Rematch,
        save_seating: Callable[["HostedGame"], None],
    ) -> None:
        self.id, self.seating = file.recording.header.id, seating
        self.names = file.recording.header.setup.names
        self.seats_path = file.path  # the game file that the seats file is named after
        self.table = table = Table(FileLog(file, threaded=True), shared=True, hints=seating.hints)
        table.hand_over = self._warn_of_stand_in
        if seating.rated:
            table.patience = table.absence_patience = RATED_PATIENCE
        self.last_played = time.time()
        self.losses_kept = 0  # how many resignations have been given to the database
        self._presence, self._rematch = presence, partial(rematch, self)
        self._save_seating = save_seating
        self._asked, self._asked_at = (table.history.count, self.asked), time.monotonic()
        self._is_urged = False  # whether the others have agreed to go on
        self._warnings: dict[int, asyncio.TimerHandle] = {}
        table.listen(self._hear)

    @property
    def path(self) -> Path:
        return self.table.log.file.path

    @property
    def asked(self) -> int | None:
        """The person whom the game waits for."""
        table, question = self.table, self.table.question
        if (last := table.win_offered) is not None:
            return last
        return question.seat if question and question.seat in table.people - table.idle else None

    @property
    def waited(self) -> float:
        """Seconds since the last event, without those in which the server was down."""
        return time.monotonic() - self._asked_at

    @waited.setter
    def waited(self, seconds: float) -> None:
        """After a restart a short clock begins again, and a long one keeps its last quarter."""
        self._asked_at, clock = time.monotonic() - seconds, self.table.clock
        if clock.limit is None:
            clock.restart(seconds)
        elif clock.limit >= LONG_CLOCK:
            clock.restart(min(seconds, clock.limit - clock.warning))

    @property
    def at_table(self) -> frozenset[int]:
        return frozenset(seat for place in self.table.places for seat in place.claimed)

    @property
    def against_bots(self) -> bool:
        return len(self.seating.claims) == 1

    @property
    def is_disposable(self) -> bool:
        """A daily journey is not, since that would give a second try."""
        return self.against_bots and not self.table.recording.header.daily

    @property
    def is_listed(self) -> bool:
        """Whether other guests are shown it. Nobody wants to watch a game that stands still."""
        return self.seating.is_public and bool(self.table.places or not self.against_bots)

    def claimed_by(self, guest: Guest) -> frozenset[int]:
        proofs = self._presence.proofs(guest)
        return frozenset(seat for seat, claim in self.seating.claims.items() if claim.fits(proofs))

    def seats_of(self, guest: Guest) -> frozenset[int]:
        """The seats that the guest plays, or can take back from a stand-in."""
        claimed = self.claimed_by(guest)
        return claimed and claimed & (self.table.people | self.table.recording.standing_in)

    def waits_for(self, guest: Guest) -> bool:
        return self.asked in self.claimed_by(guest)

    def title(self, seat: int) -> str:
        """How a notice names this game to one of its players."""
        return f"your game with {listed([*self.names[:seat], *self.names[seat + 1 :]])}"

    def place_for(self, guest: Guest) -> GamePlace:
        """Seat a guest at once, so that they don't seem absent while their screen loads."""
        if not self.seating.admits(self._presence.proofs(guest)):
            raise Refusal(PRIVATE)
        claimed = self.claimed_by(guest)
        place = GamePlace(self.table, guest, claimed, is_owner=False, rematch=self._rematch)
        if claimed and self.seating.link and self._presence.links and not guest.link:
            place.share = self._share
        place.sit_down()
        if not claimed:
            place.publish(Notice("This game has begun and you have no seat, so you are watching."))
        elif self.seating.rated:
            place.publish(Notice("This game is rated."))
        for seat in () if guest.account or guest.link else place.seats:
            code = self.seating.claims[seat].code
            place.publish(Notice(f"Your seat code is {code}, should the line drop."))
        return place

    def tell_elsewhere(self, seat: int, text: str, your_turn: bool = False) -> None:
        """Tell a player who is logged in, but not at this table."""
        if claim := self.seating.claims.get(seat):
            notice = Notice(text, your_turn=self.id if your_turn else None)
            self._presence.tell(claim, notice, but=(place.person for place in self.table.places))

    def tell_begun(self) -> None:
        for seat in self.seating.claims:
            first = seat == self.asked
            turn = ", and it is your turn" if first else ""
            text = f"{sentence(self.title(seat))} has begun{turn}."
            self.tell_elsewhere(seat, text, your_turn=first)
        self.tell_turn(only_if_absent=True)
        self._presence.touch(self.seating.claims.values())

    def tell_turn(self, only_if_absent: bool = False) -> None:
        """Someone at the table is told too, since they may be reading the rules."""
        if (seat := self.asked) is None or not (claim := self.seating.claims.get(seat)):
            return
        lead = "It is your turn in" if self.table.win_offered is None else "You can take the win in"
        text = f"{lead} {self.title(seat)}."
        if not only_if_absent:
            self._presence.tell(claim, Notice(text, your_turn=self.id))
        self.tell_absent(claim, text, lambda: self.asked == seat and not self.table.stopped)

    def tell_absent(self, claim: Claim, text: str, holds: Callable[[], bool]) -> None:
        if not self.against_bots:
            self._presence.tell_absent(claim, text, holds, self.seating.is_public)

    async def close(self) -> None:
        for timer in self._warnings.values():
            timer.cancel()
        await self.table.close()

    def _share(self, renew: bool) -> tuple[str, ...]:
        if not (self.seating.link and self._presence.links):
            return ()
        if renew and self.table.question:
            self._presence.revoke(self.seating.link, self.seating.claims.values())
            self.seating.link = secrets.token_urlsafe(16)
            self._save_seating(self)
        return self._presence.links(self.seating.link)

    def _hear(self, update: Update) -> None:
        table, count = self.table, self.table.history.count
        if count != self._asked[0]:  # the table's notice of a timeout comes ahead of its event
            self.last_played, self._asked_at = time.time(), time.monotonic()
            event = table.history.steps[-1].event
            if event and count in table.recording.timed_out and table.misses[event.seat] <= MISSES:
                text = f"Time ran out in {self.title(event.seat)}, so a bot answered for you."
                self.tell_elsewhere(event.seat, text)
        elif isinstance(update, Notice) and update.seat is not None:
            self.tell_elsewhere(update.seat, f"In {self.title(update.seat)}: {update.text}")
        if self._is_urged != (urged := table.clock.allowed != table.clock.limit):
            self._is_urged = urged
            if urged and self.asked is not None:
                wish = f"The others want to go on in {self.title(self.asked)}."
                self.tell_elsewhere(self.asked, f"{wish} You have {in_words(GRACE)}.", True)
        for seat in self.at_table & self._warnings.keys():
            self._warnings.pop(seat).cancel()
        if (asked := (count, self.asked)) != self._asked:
            self._asked = asked
            self.tell_turn()
            self._presence.touch(self.seating.claims.values())

    def _warn_of_stand_in(self, seat: int) -> None:
        """A player who is logged in is given time to come to the table."""
        claim, time_left = self.seating.claims.get(seat), in_words(WARNING_SECONDS)
        if not claim or not self._presence.holders(claim):
            self._stand_in(seat)
        elif seat not in self._warnings:
            self._warnings[seat] = later(WARNING_SECONDS, partial(self._stand_in, seat))
            name = self.names[seat]
            self.table.publish(Notice(f"{name} is logged in, so has {time_left} to come back."))
            text = f"A bot takes your seat in {self.title(seat)} unless you come in {time_left}."
            self.tell_elsewhere(seat, text, your_turn=seat == self.asked)

    def _stand_in(self, seat: int) -> None:
        self._warnings.pop(seat, None)
        if self.table.question and seat in self.table.absent:
            self.table.log.change_seat(seat, "stand_in")
            self.tell_elsewhere(seat, f"A bot plays for you in {self.title(seat)} for now.")
