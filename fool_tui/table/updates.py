"""What a table or a waiting room tells its front ends."""

import contextvars
import logging
from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from engine import Step

log = logging.getLogger(__name__)

_MAX_UNHEARD = 50


class Appended(NamedTuple):
    """Event `number` is on disk and in the history."""

    number: int
    step: Step


class Rewound(NamedTuple):
    """The history now ends at event `number`, after a take-back or a hand-over."""

    number: int
    text: str = ""  # what was taken back


class Said(NamedTuple):
    name: str
    text: str


class Notice(NamedTuple):
    """News that is no event: someone left, a seat went to a bot, an event was refused."""

    text: str
    seat: int | None = None  # if it is for one player alone
    your_turn: str | None = None  # the id of a server's game that now waits for whoever is told


Signal = Literal["go_on", "come_back"]


class Signalled(NamedTuple):
    """A log tells its table what a player did at another program, after so many events."""

    seat: int
    what: Signal
    events: int


class Changed(NamedTuple):
    """Something to redraw: who is seated, present or awaited, or what may be done."""


class SaveFailed(NamedTuple):
    """The game is held until `Place.save` or `Place.retry` works."""

    text: str


class Resaved(NamedTuple):
    """The game's file was deleted or changed by something else, and has been written again."""

    text: str


class Stopped(NamedTuple):
    """Nothing more will happen here, though nobody has won."""

    text: str


Update = Appended | Rewound | Said | Notice | Changed | SaveFailed | Resaved | Stopped | Signalled
Subscriber = Callable[[Update], object]


class Publisher:
    """Calls its subscribers at once, on the event loop. They should only queue the update.

    News that nobody has heard, because no screen was open yet, waits for the first subscriber.
    """

    def __init__(self) -> None:
        self._subscribers: dict[Subscriber, contextvars.Context] = {}
        self._unheard: deque[Update] = deque(maxlen=_MAX_UNHEARD)

    def subscribe(self, subscriber: Subscriber) -> None:
        # Textual finds its app in a context variable, and another guest's app may be publishing.
        self._subscribers[subscriber] = contextvars.copy_context()
        while self._unheard:
            self.publish(self._unheard.popleft())

    def unsubscribe(self, subscriber: Subscriber) -> None:
        self._subscribers.pop(subscriber, None)

    def publish(self, update: Update) -> None:
        if not self._subscribers and isinstance(update, Notice | SaveFailed | Stopped):
            self._unheard.append(update)
        for subscriber, context in list(self._subscribers.items()):
            try:
                context.copy().run(subscriber, update)
            except Exception:  # one guest's broken screen must not stop the others
                log.exception("a subscriber failed to take an update")
