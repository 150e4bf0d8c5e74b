"""Textual's list of options, with the checks that it lacks. Use it in place of that list."""

from textual import events
from textual.widgets import OptionList


class GuardedList(OptionList):
    def on_click(self, event: events.Click) -> None:
        # The click may have been aimed at a longer list.
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()

    def action_page_up(self) -> None:
        if self.scrollable_content_region:  # with no room, as before its layout, it has no pages
            super().action_page_up()  # type: ignore[no-untyped-call]

    def action_page_down(self) -> None:
        if self.scrollable_content_region:
            super().action_page_down()  # type: ignore[no-untyped-call]
