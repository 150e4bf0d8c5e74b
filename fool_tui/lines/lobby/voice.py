"""What differs between the lobby in prose and in JSON."""

from abc import ABC, abstractmethod

from fool_tui.lines.voice import Command, Voice
from fool_tui.server.listing import Entry
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.store.accounts import Account
from fool_tui.server.store.ladder import Page, Standing
from fool_tui.storage.recording import Recording
from fool_tui.table.updates import Notice


class LobbyVoice(ABC):
    """`table` is the voice of its rooms and games, which also says errors and chat."""

    def __init__(self, place: LobbyPlace, table: Voice) -> None:
        self.place, self.table, self.channel = place, table, table.channel

    @abstractmethod
    def command(self, line: str) -> Command:
        """One of LOBBY_ACTIONS, or "help". Raises Refusal for any other line."""

    @abstractmethod
    def help(self) -> None: ...

    @abstractmethod
    def welcome(self) -> None: ...

    @abstractmethod
    def tables(self, mine: list[Entry], others: list[Entry], left_out: int) -> None: ...

    @abstractmethod
    def news(self, notice: Notice, in_lobby: bool) -> None: ...

    @abstractmethod
    def people(self) -> None: ...

    @abstractmethod
    def ladder(self, standings: list[Standing], own: Standing | None) -> None: ...

    @abstractmethod
    def player(self, account: Account, page: Page) -> None: ...

    @abstractmethod
    def account(self) -> None: ...

    @abstractmethod
    def code(self, code: str) -> None: ...

    @abstractmethod
    def replay(self, recording: Recording) -> None: ...

    def id_of(self, typed: str) -> str:
        """The id, or the start of it, that an argument stands for."""
        return typed

    def own_rows_changed(self) -> bool:
        """Whether to list the tables again, unasked."""
        return False
