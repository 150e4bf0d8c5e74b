"""The interfaces between a session and the front end that it runs for a guest."""

from typing import Protocol


class Line(Protocol):
    """The session, as a visit sees it."""

    @property
    def has_terminal(self) -> bool: ...

    def send(self, text: str) -> None: ...

    def backed_up(self) -> bool: ...

    def touched(self) -> None:
        """The guest has pressed a key or used the mouse."""

    def flooded(self) -> None: ...


class Visit(Protocol):
    async def run(self) -> int:
        """Return the exit status."""

    def feed(self, data: bytes) -> None: ...

    def eof(self) -> None: ...

    def stop(self) -> None: ...
