"""A list whose options change while it is on screen."""

from textual import events
from textual.widgets import OptionList


class ChangingList(OptionList):
    def on_click(self, event: events.Click) -> None:
        # The click may have been aimed at a longer list, and Textual doesn't check.
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()
