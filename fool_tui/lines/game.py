"""A game at a table, in lines."""

import asyncio

from engine import Question, Refusal
from engine.text import fold_name
from fool_tui.lines.dialogue import Dialogue
from fool_tui.lines.voice import WIN_OPTIONS
from fool_tui.storage.errors import SaveError
from fool_tui.table import commands as c
from fool_tui.table.answers import parse_answer
from fool_tui.table.tasks import later
from fool_tui.table.updates import Appended, Rewound, SaveFailed, Update
from fool_tui.table.views import GameView
from fool_tui.words.phrases import listed

# A program answers each question that it is sent, so these mustn't bring the question again.
_QUIET = (c.Say, c.HandOver, c.GoOn, c.Find)
LAST_CALL = 10  # seconds for a page to reload


class GameDialogue(Dialogue[GameView]):
    _prompted = False
    _answered: int | None = None  # the event that the last answer was for

    @property
    def over(self) -> bool:
        return self.view.over

    @property
    def asking(self) -> bool:
        return bool(self.view.held or self.view.question or self.view.can(c.PlayOn))

    @property
    def seated(self) -> bool:
        view = self.view
        # A last answer is seen onto the disk first, unless it waits for someone who is away.
        landing = self._answered == view.next_event and not view.awaited & view.absent
        return view.shared and bool(view.seats) and not landing

    @property
    def live(self) -> bool:
        return super().live and (self.view.shared or self.place.pace.beat > 0)

    @property
    def attentive(self) -> bool:
        # Piped lines wait for a question, so that they mean the same however fast the bots are.
        return self.asking or self.view.shared or self.live or self.view.can(c.ComeBack)

    def open(self) -> None:
        super().open()
        self.voice.begin(self.view)

    async def prompt(self) -> None:
        # Any line brings a player back. A piped one stays, to answer what is asked next.
        if (lines := self.channel.lines) and self.view.any_key_returns:
            await self.place.do(c.ComeBack())
            self.view = self.place.view()
            if self.channel.typed and fold_name(lines[0]) != "quit":
                lines.popleft()
        view, told = self.view, self._told
        self.voice.presence(view, told)
        if told and view.can(c.PlayOn) != told.can(c.PlayOn):
            self._prompted = False
        if self.asking and not self._prompted:
            self.voice.ask(view)
        self._prompted, self._told = self.asking, view

    def tell(self, update: Update) -> None:
        match update:
            case Appended() | Rewound():
                self.voice.move(self.view, update)
                self._prompted = False
            case SaveFailed(text=text):
                self.refuse(text)
            case _:
                super().tell(update)

    async def take(self, line: str) -> None:
        command = self.command(line)
        if self.view.held and not command and not self.channel.typed:
            # These answers were meant for later questions; to use them would be another game.
            self.end_of_input()
        is_quiet = self.view.shared and isinstance(command, _QUIET)
        is_late = isinstance(command, c.Answer) and not self.waits_its_turn(command)
        if not (is_quiet or is_late):
            self._prompted = False
        await super().take(line)

    def refuse(self, reason: str) -> None:
        super().refuse(reason)
        self._prompted = False

    def answer(self, line: str) -> c.Command:
        view = self.view
        if view.held:
            return c.Retry()
        if view.can(c.PlayOn):
            chosen = parse_answer(line or "win", Question(0, "choice", 0, WIN_OPTIONS), False)
            return c.TakeWin() if chosen == "win" else c.PlayOn()
        if view.question:
            return c.Answer(view.next_event, line)
        if not view.shared:
            return c.Hurry()
        awaited = listed([view.names[seat] for seat in sorted(view.awaited)])
        raise Refusal(f"nothing is asked of you now; the game waits for {awaited}")

    async def obey(self, command: c.Command) -> None:
        # Any line may have brought the player back, and the disk may have mended by itself.
        if isinstance(command, c.ComeBack | c.Retry) and not self.view.can(type(command)):
            return
        await super().obey(command)
        if isinstance(command, c.Answer):
            self._answered = command.event

    def waits_its_turn(self, command: c.Command) -> bool:
        if not isinstance(command, c.Answer):
            return False
        return command.event is None or command.event >= self.view.next_event

    def end_of_input(self) -> None:
        if self.view.held:
            raise SaveError(
                f"{self.view.held}; the file has all that was shown, "
                "so go on with 'fool resume FILE --save NEW'"
            )
        super().end_of_input()


class EncoreDialogue(GameDialogue):
    """After a party's last game, so that its phones can keep the replay or play again.

    A person ends it by quitting. In a pipe it also ends once the phones have left.
    """

    _last_call: asyncio.TimerHandle | None = None

    @property
    def over(self) -> bool:
        return self.view.is_followed

    @property
    def seated(self) -> bool:
        return self.channel.typed

    def open(self) -> None:
        if self.voice.is_prose:
            self.channel.send("A phone can ask for a rematch. Type quit to end the party.")

    async def prompt(self) -> None:
        if self._last_call:
            self._last_call.cancel()
        if not (self.view.others_here or self.channel.typed):
            self._last_call = later(LAST_CALL, self._leave)

    def answer(self, line: str) -> c.Command:
        raise Refusal("the game is over")

    def _leave(self) -> None:
        self.left = True
        self._news.set()
