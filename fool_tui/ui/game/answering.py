"""What Space and the digits do. None of them answers a question that hasn't been on screen."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from engine import Refusal
from engine.refusals import SIDES
from fool_tui.table.commands import Answer, Command, Hurry
from fool_tui.table.place import Place
from fool_tui.table.views import GameView


@dataclass
class Answering:
    """Methods raise FoolError for the player to read."""

    place: Place[GameView]
    catch_up: Callable[[], bool]  # ends any animation, and says whether the screen was behind
    answer: Callable[[Command], Awaitable[object]]
    faces: tuple[int, ...] = ()  # of real dice, as far as they are typed
    _early = (0, 0)  # a digit that came before its options, and after which event they do

    def early_digit(self, game: GameView) -> int:
        """The option that was asked for while the dice still tumbled, or 0."""
        (digit, number), question = self._early, game.question
        fits = question and number == game.history.count and digit <= len(question.options)
        return digit if fits else 0

    def forget(self) -> None:
        self.faces, self._early = (), (0, 0)

    async def roll(self) -> None:
        game = self.place.view()
        if self.catch_up() or game.question is None:
            await self.place.do(Hurry())
        elif game.question.dice and not game.manual_dice:
            await self._give(Answer(game.next_event))

    async def digit(self, digit: int, too_soon: bool = False) -> None:
        """`too_soon` is for a key that arrived before the question on screen was drawn."""
        game = self.place.view()
        unseen, question = self.catch_up() or too_soon, game.question
        if question is None:
            # Over a LAN, our own throw may still be on its way.
            self._early = digit, game.next_event
            pending = game.history.state.question
            if not (pending and pending.seat in game.seats):
                self.forget()
                await self.place.do(Hurry())
        elif not question.options:
            if game.manual_dice and self._type_face(digit) == question.dice:
                await self._give(Answer(game.next_event, self.faces))
        elif unseen:
            self._early = digit, game.history.count
        elif 1 <= digit <= len(question.options):
            await self._give(Answer(game.next_event, question.options[digit - 1]))
        else:
            raise Refusal(f"there is no option {digit}; press 1 to {len(question.options)}.")

    def _type_face(self, face: int) -> int:
        """Returns how many have been typed."""
        if not 1 <= face <= SIDES:
            self.faces = ()
            raise Refusal(f"a die shows 1 to {SIDES}, not {face}.")
        self.faces = (*self.faces, face)
        return len(self.faces)

    async def _give(self, answer: Answer) -> None:
        self.forget()
        await self.answer(answer)
