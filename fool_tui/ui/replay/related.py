"""From a game to its origin, its branches and the rest of its series."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fool_tui.library.related import Listed, none_related, parting, relatives
from fool_tui.library.summary import Summary, summary_of
from fool_tui.storage.recording import Recording
from fool_tui.ui.replay.game_list import GameList
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.page import BACK, Dialog, Page, sheet


class RelatedScreen(Dialog[Summary]):
    """Dismisses with the game that is picked. The cursor begins on the likeliest one."""

    AUTO_FOCUS = "GameList"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "watch", "Watch"), BACK]

    def __init__(self, group: list[Listed], game: Summary) -> None:
        super().__init__()
        self._group, self._list = group, GameList()
        place = [entry.game for entry in group].index(game)
        # A branch leads back to its origin, and any other game on to the next.
        origin = group[place].parent if game.origin else None
        after = group[place + 1 if place + 1 < len(group) else place - 1]
        self._list.wanted = (origin or after.game).path
        self._list.current = game.path

    def compose(self) -> ComposeResult:
        frame = sheet("Branches and series", self._list)
        frame.styles.width, frame.styles.padding = 72, 0
        yield frame

    def on_mount(self) -> None:
        self._list.show(self._group)

    def on_resize(self, event: object) -> None:
        self._list.styles.height = min(len(self._group) + 3, self.app.size.height - 4)

    def on_row_list_picked(self) -> None:
        self.action_watch()

    def action_watch(self) -> None:
        self.finish(self._list.game)


def choose_relative(
    page: Page[None], recording: Recording, path: Path | None, watch: Callable[[Path, int], None]
) -> None:
    """`watch` is given the file of the game that is picked, and the event to open it at."""
    app, game = page.app, summary_of(recording, path or Path("this game"))

    def picked(other: Summary | None) -> None:
        if other and other is not game:
            watch(other.path, parting(game, other))

    def offer(group: list[Listed]) -> None:
        app.clear_notifications()
        if len(group) == 1:
            app.notify(none_related(game))
        elif app.screen is page:
            app.push_screen(RelatedScreen(group, game), picked)

    in_background(page, lambda tell: relatives(game, tell), app.notify, offer, app.notify)
