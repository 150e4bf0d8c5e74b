"""Saved and bundled games."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Label

from engine.text import fold_name
from fool_tui.library import OnProgress
from fool_tui.library.games import bundled, delete_game, rename_game
from fool_tui.library.index import open_index
from fool_tui.library.related import Listed, grouped
from fool_tui.library.summary import Summary
from fool_tui.resuming import resume_game
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.storage.titles import find_game
from fool_tui.ui.replay.game_list import COLUMNS, GameList
from fool_tui.ui.replay.screen import ReplayScreen
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.dialogs import Ask, ask_for, confirm
from fool_tui.ui.widgets.page import PAGE_KEYS, KeyBar, Page
from fool_tui.ui.widgets.text_box import TextBox

_LONGEST_FILTER = 200
_FILTER_HINT = "/ to filter"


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
        *PAGE_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._games: list[Summary] = []
        self._list = GameList()
        self._list.column = self._column = 0
        self._filter = TextBox(limit=_LONGEST_FILTER, placeholder=_FILTER_HINT)

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(Label("Replays", classes="heading"), self._filter)
        yield self._list
        yield KeyBar()

    def on_screen_resume(self) -> None:
        found = bundled()  # the thread adds to it, so rows appear as they are read

        def read(progress: OnProgress) -> None:
            with open_index(progress) as index:
                found.extend(index.summaries())

        def so_far(status: str) -> None:
            self._games = found[:]
            self._filter.placeholder = status
            self._show()

        def failed(problem: str) -> None:
            so_far(_FILTER_HINT)
            self.notify(problem, severity="error", timeout=10)

        in_background(self, read, so_far, lambda _: so_far(_FILTER_HINT), failed)

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)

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
        """Asking for the same column again turns the order round."""
        column = (self._column + 1) % len(COLUMNS) if column is None else column
        self._list.reverse = column == self._column and not self._list.reverse
        self._list.column = self._column = column
        self._show()

    def action_reverse(self) -> None:
        self.action_sort(self._column)

    @on(GameList.Picked)
    def action_watch(self) -> None:
        if game := self._list.game:
            with self.app.reporting():
                self.app.push_screen(ReplayScreen(read_game(game.path), game.path))

    async def action_resume(self) -> None:
        game = self._list.game
        if game and game.over:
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

            def delete() -> None:
                with self.app.reporting():
                    delete_game(game.path)
                    self.on_screen_resume()

            about = game.problem or f"{', '.join(game.players)}: {game.ending}"
            question = f"Delete {game.title} for good?\n{about}"
            confirm(self.app, "Delete", question, delete)

    def action_open(self) -> None:
        def read(text: str) -> ReplayScreen:
            path = find_game(text)
            return ReplayScreen(read_game(path), path)

        ask_for(self.app, "Open", "The path of a game file:", read, self.app.push_screen)

    def _own_game(self) -> Summary | None:
        game = self._list.game
        if game and game.bundled:
            self.notify(f"{game.title} ships with the game, and stays as it is.")
            return None
        return game

    @on(TextBox.Changed)
    def _show(self) -> None:
        words = fold_name(self._filter.value).split()

        def matches(entry: Listed) -> bool:
            texts = (column.text(entry) for column in COLUMNS)
            row = fold_name(" ".join([*texts, entry.game.title, entry.relation]))
            return all(word in row for word in words)

        key, reverse = COLUMNS[self._column].key, self._list.reverse
        entries = grouped(sorted(self._games, key=lambda game: key(Listed(game)), reverse=reverse))
        if words or self._column:  # groups stay whole only in the full list, by date
            entries = [one._replace(depth=0) for one in entries if matches(one)]
            entries.sort(key=key, reverse=reverse)
        self._list.show(entries)
