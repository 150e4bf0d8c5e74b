"""A list of things to do."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.widgets.option_list import Option

from fool_tui.ui.themed_app import ThemedApp
from fool_tui.ui.widgets.guarded_list import GuardedList


class Offer(NamedTuple):
    key: str
    label: str
    note: str
    action: str  # the screen's; with none, it can't be picked

    @property
    def binding(self) -> Binding:
        tooltip = ": ".join(filter(None, (self.label, self.note)))
        return Binding(self.key, self.action, self.label, False, tooltip=tooltip)


class Offers(GuardedList):
    app: ThemedApp
    DEFAULT_CSS = "Offers { height: auto; padding: 0; text-wrap: nowrap; text-overflow: ellipsis; }"
    # With priority, a second Enter close behind finds the next screen open.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", show=False, priority=True)]

    def show(self, items: Iterable[Offer | str], label_width: int) -> None:
        """A string is a heading. The highlight stays on its offer while others come and go."""
        picked = self.highlighted_option
        self.set_options(self._option(item, label_width) for item in items)
        rows = {option.id: row for row, option in enumerate(self.options) if option.id}
        self.highlighted = rows.get((picked and picked.id) or "", min(rows.values()))

    @on(GuardedList.OptionSelected)
    async def action_choose(self) -> None:
        if (option := self.highlighted_option) and option.id and self.screen is self.app.screen:
            await self.screen.run_action(option.id)

    def _option(self, item: Offer | str, label_width: int) -> Option:
        if isinstance(item, str):
            return Option(Text(item, self.app.look["accent"]), disabled=True)
        text = f"{item.key and f'  {item.key}'}  {item.label:<{label_width}}{item.note}"
        return Option(Text(text), item.action or None, disabled=not item.action)
