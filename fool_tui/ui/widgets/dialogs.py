"""Small questions."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Button, OptionList, Static

from engine import FoolError
from fool_tui.ui.themed_app import ThemedApp
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import BACK, Dialog, sheet
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence

T = TypeVar("T")

_LONGEST_PATH = 1000


class Confirm(Dialog[bool]):
    """Enter alone says no."""

    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "yes"),
        Binding("n", "back"),
        Binding("left,right", "app.focus_next"),
        BACK,
    ]

    def __init__(self, verb: str, question: str) -> None:
        super().__init__()
        self._verb, self._question = verb, question

    def compose(self) -> ComposeResult:
        buttons = Button(f"{self._verb} (y)", id="yes"), Button("Cancel (n)", id="no")
        yield sheet(
            self._verb,
            Static(self._question, markup=False),
            Horizontal(*buttons, classes="buttons"),
        )

    def action_yes(self) -> None:
        self.finish(True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.finish(event.button.id == "yes" or None)


class Choose(Dialog[int]):
    """One of a few named things, by its digit, or with the arrows and Enter."""

    DEFAULT_CSS = """
    Choose OptionList {
        height: auto; max-height: 12; padding: 0; text-wrap: nowrap; text-overflow: ellipsis;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(digit), f"pick({digit - 1})", show=False) for digit in range(1, 10)),
        BACK,
    ]

    def __init__(self, verb: str, question: str, names: Mapping[int, str]) -> None:
        super().__init__()
        self._verb, self._question, self._names = verb, question, names

    def compose(self) -> ComposeResult:
        options = (f" {digit}  {name}" for digit, name in enumerate(self._names.values(), 1))
        entries = GuardedList(*map(Text, options), markup=False, compact=True, classes="gap")
        yield sheet(self._verb, Static(self._question, markup=False), entries)

    def action_pick(self, index: int) -> None:
        if index < len(self._names):
            self.finish(list(self._names)[index])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_pick(event.option_index)


class Ask(Dialog[str]):
    """Asks for a line and gives it to `use`. A FoolError from that is shown, and it asks on."""

    BINDINGS: ClassVar[list[BindingType]] = [BACK]

    def __init__(
        self,
        verb: str,
        question: str,
        use: Callable[[str], object],
        value: str = "",
        secret: bool = False,
    ) -> None:
        super().__init__()
        self._verb, self._question, self._use = verb, question, use
        self._box = TextBox(value, limit=_LONGEST_PATH)
        self._box.password = secret
        self._problem = Static(markup=False, classes="problem")
        self.fields: list[Widget] = []  # more controls, under the line

    def compose(self) -> ComposeResult:
        buttons = Button(self._verb, id="yes"), Button("Cancel")
        yield sheet(
            self._verb,
            Static(self._question, markup=False),
            self._box.add_class("gap"),
            *self.fields,
            self._problem,
            Horizontal(*buttons, classes="buttons"),
        )

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "yes":
            await self.on_input_submitted()
        else:
            self.finish(None)

    async def on_input_submitted(self) -> None:
        if self.app.screen is not self:
            return
        try:
            if isinstance(work := self._use(self._box.value), Awaitable):
                await work
        except FoolError as error:
            self._problem.update(sentence(error))
        else:
            self.finish(self._box.value)


def confirm(app: ThemedApp, verb: str, question: str, then: Callable[[], Any]) -> None:
    app.push_screen(Confirm(verb, question), lambda yes: then() if yes else None)


def choose(
    app: ThemedApp, verb: str, question: str, names: Mapping[int, str], then: Callable[[int], Any]
) -> None:
    app.push_screen(Choose(verb, question, names), lambda key: None if key is None else then(key))


def ask_for(
    app: ThemedApp,
    verb: str,
    question: str,
    make: Callable[[str], T],
    then: Callable[[T], object],
    value: str = "",
) -> None:
    """Ask until `make` accepts the line. `then` gets what it made, once the dialog has closed."""
    made: list[T] = []

    def closed(_: str | None) -> None:
        if made:
            then(made[0])

    app.push_screen(Ask(verb, question, lambda text: made.append(make(text)), value), closed)
