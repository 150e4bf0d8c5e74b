"""The ladder: the rated by rating, and then the rest by wins above their fair share."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from fool_tui.server.commands import ShowPlayer
from fool_tui.server.replies import LadderReply, PlayerReply
from fool_tui.server.store.ladder import Standing
from fool_tui.server.store.ratings import PROVISIONAL_GAMES
from fool_tui.server.views import LobbyView
from fool_tui.table.place import Place
from fool_tui.ui.lobby.dialogs import InviteDialog
from fool_tui.ui.lobby.player import PlayerScreen, rating_text
from fool_tui.ui.theme.rows import Row, spread
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, HELP, QUIT, Page, sheet
from fool_tui.ui.widgets.row_list import RowList

_ROOMY = 56  # columns, from which the fair share is shown


class Ladder(RowList[Standing]):
    def __init__(self, own_name: str, here: set[str]) -> None:
        super().__init__()
        self._own_name, self._here = own_name, here

    def key(self, item: Standing) -> str:
        return item.name

    def heading(self, width: int) -> Row:
        share = f"{'Fair share':>12}" * (width >= _ROOMY)
        right = self.look.span(f"{'Rating':>7}{'Games':>6}{'Wins':>5}{share} ", "dim")
        return spread([self.look.span("     Player", "dim")], [right], width)

    def row(self, item: Standing, width: int) -> Row:
        span, is_own = self.look.span, item.name == self._own_name
        left = [
            span(f"{item.rank or '':>3}  ", "accent" if 0 < item.rank <= 3 else "dim"),
            span(item.name, "accent" if is_own else None),
            span(" here" * (item.name in self._here and not is_own), "good"),
        ]
        right = [span(f"{rating_text(item):>7}", "mystic"), span(f"{item.games:>6}{item.wins:>5}")]
        right.append(span(f"{item.fair_share:>12.1f}" * (width >= _ROOMY) + " ", "dim"))
        return spread(left, right, width)

    def about(self, item: Standing | None) -> Row:
        if item is None or not item.games:
            text = "Finish a game under a kept name to be on the ladder."
        elif item.rating is None:
            text = "Only Free will between people is rated."
        elif item.provisional:
            text = f"? marks a rating from under {PROVISIONAL_GAMES} games."
        else:
            text = "A fair share is the wins that luck alone would bring."
        return [self.look.span(f" {text}", "dim")]


class LadderScreen(Page[None]):
    AUTO_FOCUS = "Ladder"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "page", "Record", tooltip="See this player's games and rivals"),
        Binding("i", "invite", "Invite", priority=True, tooltip="Invite this player to a game"),
        Binding("l", "back", show=False),
        BACK,
        QUIT,
        HELP,
    ]

    def __init__(self, place: Place[LobbyView], ladder: LadderReply) -> None:
        super().__init__()
        self._place, self._standings, lobby = place, list(ladder.standings), place.view()
        if ladder.own and ladder.own not in self._standings:
            self._standings.append(ladder.own)
        self._you = lobby.you
        self._ladder = Ladder(lobby.you, {name for name, _ in lobby.people})

    def compose(self) -> ComposeResult:
        yield Vertical(sheet("The ladder", self._ladder).add_class("tall"), classes="centred")
        yield KeyBar()

    def on_mount(self) -> None:
        self._ladder.show(self._standings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._standings) or action not in ("page", "invite")

    async def action_page(self) -> None:
        if (chosen := self._ladder.chosen) and self.app.screen is self:
            with self.app.reporting():
                if isinstance(page := await self._place.do(ShowPlayer(chosen.name)), PlayerReply):
                    self.app.push_screen(PlayerScreen(self._place, page))

    async def on_row_list_picked(self) -> None:
        await self.action_page()

    def action_invite(self) -> None:
        name = chosen.name if (chosen := self._ladder.chosen) else ""
        self.app.push_screen(InviteDialog(self._place, "" if name == self._you else name))
