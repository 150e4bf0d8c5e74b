"""A table's or a room's updates, as Textual messages."""

from dataclasses import dataclass

from textual.message import Message
from textual.widget import Widget

from fool_tui.table.updates import Publisher, Update


@dataclass
class Fed(Message):
    update: Update


class Feed:
    """A publisher may call from another guest's app, so the update waits in the screen's queue."""

    def __init__(self, source: Publisher, screen: Widget) -> None:
        self._source, self._screen = source, screen

    def open(self) -> None:
        self._source.subscribe(self._post)

    def close(self) -> None:
        self._source.unsubscribe(self._post)

    def _post(self, update: Update) -> None:
        self._screen.post_message(Fed(update))
