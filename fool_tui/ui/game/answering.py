"""What Space and the digits do. None of them answers a question that hasn't been on screen."""

from collections.abc import Callable

from engine import Refusal
from engine.refusals import SIDES
from fool_tui.table.answers import Answer
from fool_tui.table.place import Place


class Answering:
    """`catch_up` ends any animation, and says whether the screen was behind the game.

    Methods raise FoolError for the player to read.
    """

    def __init__(
        self, place: Place, catch_up: Callable[[], bool], answer: Callable[[Answer], None]
    ) -> None:
        self._place, self._catch_up, self._answer = place, catch_up, answer
        self.faces: tuple[int, ...] = ()  # of real dice, as far as they are typed
        self._early = (0, 0)  # a digit that came before its options, and after which event they do

    @property
    def early_digit(self) -> int:
        """The option that was asked for while the dice still tumbled, or 0."""
        (digit, number), question = self._early, self._place.my_question
        fits = question and number == self._place.history.count and digit <= len(question.options)
        return digit if fits else 0

    def forget(self) -> None:
        self.faces, self._early = (), (0, 0)

    def roll(self) -> None:
        question = self._place.my_question
        if self._catch_up() or question is None:
            self._place.hurry()
        elif question.dice and not self._place.manual_dice:
            self._give(None)

    def digit(self, digit: int, too_soon: bool = False) -> None:
        """`too_soon` is for a key that arrived before the question on screen was drawn."""
        place = self._place
        unseen, question = self._catch_up() or too_soon, place.my_question
        if question is None:
            # Over a LAN, our own throw may still be on its way.
            self._early = digit, place.history.count + 1
            pending = place.history.state.question
            if not (pending and pending.seat in place.seats):
                self.forget()
                place.hurry()
        elif not question.options:
            if place.manual_dice:
                self._type_face(digit, question.dice)
        elif unseen:
            self._early = digit, place.history.count
        elif 1 <= digit <= len(question.options):
            self._give(question.options[digit - 1])
        else:
            raise Refusal(f"there is no option {digit}; press 1 to {len(question.options)}.")

    def _type_face(self, face: int, dice: int) -> None:
        if not 1 <= face <= SIDES:
            self.faces = ()
            raise Refusal(f"a die shows 1 to {SIDES}, not {face}.")
        self.faces = (*self.faces, face)
        if len(self.faces) == dice:
            self._give(self.faces)

    def _give(self, answer: Answer) -> None:
        self.forget()
        self._answer(answer)
