"""The ladder, and a player's page."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fool_tui.server.commands import ShowPlayer
from fool_tui.server.listing import of_result
from fool_tui.server.replies import LadderReply, PlayerReply
from fool_tui.server.store.ladder import Standing
from fool_tui.server.store.ratings import PROVISIONAL_GAMES
from fool_tui.server.views import LobbyView
from fool_tui.table.place import Place
from fool_tui.ui.lobby.invite import InviteDialog
from fool_tui.ui.menu.reading import Reading
from fool_tui.ui.records.player import fact_row, fact_rows, rival_rows
from fool_tui.ui.replay.chart import chart
from fool_tui.ui.theme.rows import Row, spread
from fool_tui.ui.widgets.page import HELP, PAGE_KEYS, Page, centred, sheet
from fool_tui.ui.widgets.row_list import RowList

_ROOMY = 56  # columns, from which the fair share is shown
_INVITE = Binding("i", "invite", "Invite", priority=True, tooltip="Invite this player to a game")


class Ladder(RowList[Standing]):
    def __init__(self, lobby: LobbyView) -> None:
        super().__init__()
        self._own_name, self._here = lobby.you, {name for name, _ in lobby.people}

    def key(self, item: Standing) -> str:
        return item.name

    def heading(self, width: int) -> Row:
        share = f"{'Fair share':>12}" if width >= _ROOMY else ""
        right = self.look.span(f"{'Rating':>9}{'Games':>6}{'Wins':>5}{share} ", "dim")
        return spread([self.look.span("     Player", "dim")], [right], width)

    def row(self, item: Standing, width: int) -> Row:
        span, is_own = self.look.span, item.name == self._own_name
        left = [
            span(f"{item.rank or '':>3}  ", "accent" if 0 < item.rank <= 3 else "dim"),
            span(item.name, "accent" if is_own else None),
            span(" here" if item.name in self._here and not is_own else "", "good"),
        ]
        share = f"{item.fair_share:>12.1f}" if width >= _ROOMY else ""
        right = [
            span("new " if item.provisional else "", "dim"),
            span(f"{item.rating or '':>4}", "mystic"),
            span(f"{item.games:>6}{item.wins:>5}"),
            span(f"{share} ", "dim"),
        ]
        return spread(left, right, width)

    def about(self, item: Standing | None) -> Row:
        if item is None or not item.games:
            text = "Finish a game under a kept name to be on the ladder."
        elif item.rating is None:
            text = "Only Free will between people is rated."
        elif item.provisional:
            text = f"New ratings rank lower, for {PROVISIONAL_GAMES} games."
        else:
            text = "A fair share is the wins that luck alone would bring."
        return [self.look.span(f" {text}", "dim")]


class PlayerScreen(Reading):
    BINDINGS: ClassVar[list[BindingType]] = [_INVITE, HELP]

    def __init__(self, place: Place[LobbyView], reply: PlayerReply) -> None:
        super().__init__()
        self._place, self._reply, self._page = place, reply, reply.page

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "invite" or not self._reply.is_you

    def action_invite(self) -> None:
        self.app.push_screen(InviteDialog(self._place, self._page.standing.name))

    def text(self, width: int) -> list[Row]:
        look, player, width = self.app.look, self._page.player, min(width, _ROOMY)
        name = [[], [look.span(player.name, "accent")]]
        if not player.games:
            return [*name, [look.span("No finished game yet.", "dim")]]
        facts = [*fact_rows(look, player), *self._trend(width)]
        return [*name, *facts, [], *rival_rows(look, player, width), [], *self._recent(width)]

    def _trend(self, width: int) -> list[Row]:
        ratings = self._page.ratings[-max(width - 16, 1) :]
        if len(ratings) < 2:
            return []
        low, rise = min(ratings), max(ratings) - min(ratings) or 1
        (curve,) = chart(self.app.look, [("dim", (each - low) / rise) for each in ratings], 1)
        return [fact_row(self.app.look, "Trend", curve)]

    def _recent(self, width: int) -> list[Row]:
        span, rows = self.app.look.span, [[self.app.look.span("Latest games", "mystic")]]
        for result in self._page.recent:
            facts = of_result(result, self._reply.account, subject="")
            change = result.players[min(facts.mine)].change
            left = [span(f"{facts.label:<5}", "good" if facts.label == "Won" else "dim")]
            right = span(f" {facts.game if change is None else format(change, '+')}", "dim")
            rows.append(spread([*left, span(facts.who)], [right], width))
        return rows


class LadderScreen(Page[None]):
    AUTO_FOCUS = "Ladder"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "page", "Record", tooltip="See this player's games and rivals"),
        _INVITE,
        Binding("l", "back", show=False),
        *PAGE_KEYS,
    ]

    def __init__(self, place: Place[LobbyView], ladder: LadderReply) -> None:
        super().__init__()
        self._place, self._ladder = place, Ladder(place.view())
        self._ladder.items = list(ladder.standings)
        if ladder.own and ladder.own not in ladder.standings:
            self._ladder.items.append(ladder.own)

    def compose(self) -> ComposeResult:
        return centred(sheet("The ladder", self._ladder).add_class("tall"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._ladder.items) or action not in ("page", "invite")

    @on(RowList.Picked)
    async def action_page(self) -> None:
        if (chosen := self._ladder.chosen) and self.app.screen is self:
            with self.app.reporting():
                if isinstance(page := await self._place.do(ShowPlayer(chosen.name)), PlayerReply):
                    self.app.push_screen(PlayerScreen(self._place, page))

    def action_invite(self) -> None:
        chosen, you = self._ladder.chosen, self._place.view().you
        name = chosen.name if chosen and chosen.name != you else ""
        self.app.push_screen(InviteDialog(self._place, name))
