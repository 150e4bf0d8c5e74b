"""What a place tells its front end: updates as they happen, and replies to commands."""

import contextvars
import logging
from collections import deque
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import msgspec

from engine import Step
from fool_tui.storage.errors import show_path
from fool_tui.storage.recording import Recording
from fool_tui.storage.story import text_lines

log = logging.getLogger(__name__)

PROTOCOL_VERSION = 1  # of the JSON lines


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
    aside: bool = False  # whether it needs no attention, like a lobby's comings and goings
    invitation: str | None = None  # the id of a server's table that whoever is told is invited to


Signal = Literal["go_on", "come_back"]


class Signalled(NamedTuple):
    """A log tells its table what a player did at another program, after so many events."""

    seat: int
    what: Signal
    events: int


class Changed(NamedTuple):
    """Something to redraw: who is seated, present or awaited, or what may be done."""


class Waiting(NamedTuple):
    """A guest's own rows in the lobby have changed, and these games wait for them."""

    ids: tuple[str, ...]


class SaveFailed(NamedTuple):
    """The game is held until `Save` or `Retry` works."""

    text: str


class Resaved(NamedTuple):
    """The game's file was deleted or changed by something else, and has been written again."""

    text: str


class Stopped(NamedTuple):
    """Nothing more will happen here, though nobody has won."""

    text: str


Update = (
    Appended
    | Rewound
    | Said
    | Notice
    | Changed
    | SaveFailed
    | Resaved
    | Stopped
    | Signalled
    | Waiting
)
Subscriber = Callable[[Update], object]


class Reply(msgspec.Struct, frozen=True):
    """What a command gives back to the one who sent it."""

    def prose(self) -> list[str]:
        raise NotImplementedError

    def json(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)


class Done(Reply, frozen=True):
    notice: str

    def prose(self) -> list[str]:
        return [self.notice]


class Saved(Reply, frozen=True):
    saved: str  # a path
    moved: bool  # whether the game goes on in that file

    def prose(self) -> list[str]:
        what = "The game now saves itself in" if self.moved else "A copy is saved as"
        return [f"{what} {show_path(self.saved)}"]


class Shared(Reply, frozen=True):
    link: str

    def prose(self) -> list[str]:
        return [f"Link: {self.link}"]


class Farewell(Reply, frozen=True):
    """The last words to someone who leaves a game unfinished."""

    notice: str
    resume: str = ""  # the command that goes on with it

    def prose(self) -> list[str]:
        return [f"{self.notice} To go on: {self.resume}" if self.resume else self.notice]


class Replay(Reply, frozen=True):
    """A finished game. In JSON it is the lines of an export."""

    recording: Recording

    def prose(self) -> list[str]:
        return list(text_lines(self.recording))


class Publisher:
    """Calls its subscribers at once, on the event loop. They should only queue the update.

    News that nobody has heard, because no screen was open yet, waits for the first subscriber.
    """

    def __init__(self, max_unheard: int = 50) -> None:
        self._subscribers: dict[Subscriber, contextvars.Context] = {}
        self._unheard: deque[Update] = deque(maxlen=max_unheard)

    def subscribe(self, subscriber: Subscriber) -> None:
        # Textual finds its app in a context variable, and another guest's app may be publishing.
        self._subscribers[subscriber] = contextvars.copy_context()
        while self._unheard:
            self.publish(self._unheard.popleft())

    def listen(self, subscriber: Subscriber) -> None:
        """Subscribe in an empty context, which keeps no guest's app alive."""
        contextvars.Context().run(self.subscribe, subscriber)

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
