"""Saved and bundled games."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.message import Message
from textual.widgets import Label
from textual.worker import get_current_worker

from engine.text import fold_name
from fool_tui.lan.resuming import resume_game
from fool_tui.storage.bundled import bundled_games
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.library import Summary, delete_game, find_game, rename_game, summarise
from fool_tui.storage.recording import read_game
from fool_tui.storage.saves import saved_games
from fool_tui.ui.replay.game_list import COLUMNS, GameList, result_of
from fool_tui.ui.replay.screen import ReplayScreen
from fool_tui.ui.widgets.dialogs import Ask, Confirm
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, HELP, QUIT, Page
from fool_tui.ui.widgets.text_box import TextBox

_LONGEST_FILTER = 200
_BATCH_SECONDS = 0.15


class LibraryScreen(Page[None]):
    AUTO_FOCUS = "GameList"
    DEFAULT_CSS = """
    LibraryScreen > HorizontalGroup { padding: 0 1 1 1; }
    LibraryScreen Label { margin-right: 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "watch", "Watch", tooltip="Open the game as a replay"),
        Binding("r", "resume", "Resume", tooltip="Go on with an unfinished game"),
        Binding("n", "rename", "Rename", tooltip="Rename the game's file"),
        Binding("d,delete", "delete", "Delete", tooltip="Delete the game, after asking"),
        Binding("o", "open", "Open", tooltip="Open a game file from a path"),
        Binding("s", "sort", "Sort", tooltip="Sort by the next column; S turns the order round"),
        Binding("S", "reverse", show=False),
        Binding("slash", "filter", "Filter", priority=True, tooltip="Filter by any word in a row"),
        QUIT,
        BACK,
        HELP,
    ]

    @dataclass
    class Read(Message):
        games: dict[Path, tuple[object, Summary]]

    def __init__(self) -> None:
        super().__init__()
        self._games: dict[Path, tuple[object, Summary]] = {}  # with each file's stamp
        self._list = GameList()
        self._filter = TextBox(limit=_LONGEST_FILTER, placeholder="/ to filter")

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(Label("Replays", classes="heading"), self._filter)
        yield self._list
        yield KeyBar()

    def on_screen_resume(self) -> None:
        self.run_worker(self._read, thread=True, exclusive=True)

    def on_library_screen_read(self, message: Read) -> None:
        self._games = message.games
        self._show()

    def on_input_changed(self) -> None:
        self._show()

    def on_input_submitted(self) -> None:
        self.set_focus(self._list)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "filter" or self.focused is not self._filter

    def action_filter(self) -> None:
        self.set_focus(self._filter)

    def action_back(self) -> None:
        if self.focused is self._filter or self._filter.value:
            self._filter.clear()
            self.set_focus(self._list)
        else:
            super().action_back()

    def action_sort(self, column: int | None = None) -> None:
        self._list.sort_by((self._list.column + 1) % len(COLUMNS) if column is None else column)

    def action_reverse(self) -> None:
        self._list.sort_by(self._list.column)

    def on_row_list_picked(self) -> None:
        self.action_watch()

    def action_watch(self) -> None:
        if game := self._list.chosen:
            with self.app.reporting():
                self.app.push_screen(ReplayScreen(read_game(game.path), game.path))

    async def action_resume(self) -> None:
        game = self._list.chosen
        if game and game.winner is not None:
            self.notify("That game is over. Watch it, and play on from any moment with p.")
        elif game:
            with self.app.reporting():
                self.app.enter(await resume_game(GameFile.open(game.path)))

    def action_rename(self) -> None:
        if game := self._own_game():

            def rename(name: str) -> None:
                self._list.wanted = rename_game(game.path, name)

            self.app.push_screen(Ask("Rename", "The game's new name:", rename, game.title))

    def action_delete(self) -> None:
        if game := self._own_game():

            def delete(yes: bool | None) -> None:
                with self.app.reporting():
                    if yes:
                        delete_game(game.path)
                        self.on_screen_resume()

            question = (
                f"Delete {game.title} for good?\n{', '.join(game.players)}: {result_of(game)}"
            )
            self.app.push_screen(Confirm("Delete", question), delete)

    def action_open(self) -> None:
        opened: list[ReplayScreen] = []

        def read(text: str) -> None:
            path = find_game(text.strip())
            opened.append(ReplayScreen(read_game(path), path))

        def watch(_: str | None) -> None:
            if opened:
                self.app.push_screen(opened[0])

        self.app.push_screen(Ask("Open", "The path of a game file:", read), watch)

    def _own_game(self) -> Summary | None:
        game = self._list.chosen
        if game and game.bundled:
            self.notify(f"{game.title} ships with the game, and stays as it is.")
            return None
        return game

    def _read(self) -> None:
        """On a thread. Rows appear in batches, and a file that hasn't changed isn't read again."""
        paths = [*saved_games(), *bundled_games()]
        games = {path: self._games[path] for path in paths if path in self._games}
        due = time.monotonic() + _BATCH_SECONDS
        for path in paths:
            if get_current_worker().is_cancelled:
                return
            stamp = _stamp(path)
            if path not in games or games[path][0] != stamp:
                games[path] = stamp, summarise(path)
            if time.monotonic() > due:
                self.post_message(self.Read(dict(games)))
                due = time.monotonic() + _BATCH_SECONDS
        self.post_message(self.Read(games))

    def _show(self) -> None:
        words = fold_name(self._filter.value).split()

        def matches(game: Summary) -> bool:
            row = fold_name(" ".join(column.text(game) for column in COLUMNS))
            return all(word in row for word in words)

        games = [game for _, game in self._games.values()]
        self._list.show(list(filter(matches, games)) if words else games)


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
