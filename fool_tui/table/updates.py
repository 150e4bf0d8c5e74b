"""What a table or a waiting room tells its front ends."""

from collections.abc import Callable
from typing import NamedTuple

from engine import Step

MAX_CHAT = 300


class Appended(NamedTuple):
    """Event `number` is on disk and in the history."""

    number: int
    step: Step


class Rewound(NamedTuple):
    """The history now ends at event `number`, after a take-back or a hand-over."""

    number: int


class Said(NamedTuple):
    name: str
    text: str


class Notice(NamedTuple):
    """News that is no event: someone left, a seat went to a bot, an event was refused."""

    text: str


class Changed(NamedTuple):
    """Something to redraw: who is seated, present or awaited, or what may be done."""


class SaveFailed(NamedTuple):
    """The game is held until `Table.move_to` or `Table.retry` works."""

    text: str


class Stopped(NamedTuple):
    """Nothing more will happen here, though nobody has won."""

    text: str


Update = Appended | Rewound | Said | Notice | Changed | SaveFailed | Stopped
Subscriber = Callable[[Update], object]


class Publisher:
    """Listeners are called at once, on the event loop. They queue; they don't answer or block."""

    def __init__(self) -> None:
        self._subscribers: list[Subscriber] = []

    def subscribe(self, subscriber: Subscriber) -> None:
        self._subscribers.append(subscriber)

    def unsubscribe(self, subscriber: Subscriber) -> None:
        if subscriber in self._subscribers:
            self._subscribers.remove(subscriber)

    def publish(self, update: Update) -> None:
        for subscriber in list(self._subscribers):
            subscriber(update)
