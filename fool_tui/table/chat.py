"""The rules of chat, which are the same in a lobby, a waiting room and a game."""

from collections import deque
from collections.abc import Iterable

from engine import Refusal
from engine.text import clean_text
from fool_tui.budget import Budget
from fool_tui.table.updates import Said
from fool_tui.typed import holds_secret

MAX_CHAT = 300
SPEAKING_RATE = (20, 2)  # lines at once, and lines a second
_KEPT = 200


def new_chat(earlier: Iterable[Said] = ()) -> deque[Said]:
    return deque(earlier, _KEPT)


def clean_line(text: object) -> str:
    return clean_text(text, "a chat line", MAX_CHAT)


def watcher_label(name: str) -> str:
    """Watchers are marked, because anyone can take an absent player's name."""
    return f"{name} (watching)"


class Person:
    """Someone at a terminal. Their allowance of chat follows them from room to table."""

    def __init__(self, name: str, rate: tuple[int, int] = SPEAKING_RATE) -> None:
        self.name = name
        self._chatter = Budget(*rate)

    def says(self, text: object, name: str) -> Said:
        """Check a line that they speak under this name."""
        line = clean_line(text)
        if line.startswith(("/", "／")) and holds_secret(line):
            raise Refusal("that was not sent, since chat is no place for a passphrase")
        if not self._chatter.spend():
            raise Refusal("that is too many messages at once; wait a moment")
        return Said(name, line)
