"""What to do now."""

from collections.abc import Mapping

from rich.segment import Segment
from textual.geometry import Region, Size

from engine import Question, State
from engine.cards import CARD_AT
from fool_tui.table.place import Place
from fool_tui.ui.board.dice import desk_height
from fool_tui.ui.board.scene import Scene
from fool_tui.ui.theme.rows import Row, fit, shorten, width_of, wrap
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.prompts import option_outcome, prompt
from fool_tui.words.tiles import short_name

_MARGIN = 2
_NAME = 16  # cells, at the least
_LONGEST_ASK = 45

Part = Segment | tuple[Row, str]  # plain text, or text that runs an action when clicked


class PromptView(Painted):
    DEFAULT_CSS = "PromptView { height: auto; }"
    GROUND = "panel"

    def __init__(self, place: Place, scene: Scene) -> None:
        super().__init__()
        self.place = place
        self.scene = scene
        self.question: Question | None = None
        self.reach: Mapping[int, float] = {}
        self.hints: Mapping[str, float] = {}
        self._options = 2

    def show(self, scene: Scene, question: Question | None, reach: Mapping[int, float]) -> None:
        """`question` is the scene's, if it is for this terminal to answer now."""
        self.scene, self.question, self.reach = scene, question, reach
        # Two options fit as it is, and a new layout repaints far more than this widget.
        options = max(len(question.options) if question else 0, 2)
        if options != self._options:
            self._options = options
            self.refresh(layout=True)
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return desk_height(viewport) + max(self._options - 2, 0)

    def paint(self, width: int, height: int) -> list[Row]:
        state = self.scene.state
        seat = state.question.seat if state.question else state.winner or 0
        lines = self._lines(state, state.turn if self._animating else seat, width - _MARGIN)
        if desk_height(self.app.size) > 3:
            lines.insert(0, [])
        bar = self.look.span("▌ ", f"name{seat}" if self.question else "road")
        rows = []
        for y, parts in enumerate([*lines, *[[]] * (height - len(lines))]):
            row = [bar]
            for part in parts:
                if isinstance(part, Segment):
                    row.append(part)
                else:
                    self.hot_spots.append((Region(width_of(row), y, width_of(part[0]), 1), part[1]))
                    row += part[0]
            rows.append(row)
        if not self.place.manual_dice or self._animating:
            self.hot_spots.append((self.size.region, "roll"))
        return rows

    @property
    def _animating(self) -> bool:
        return self.scene.told is not None

    def _lines(self, state: State, seat: int, width: int) -> list[list[Part]]:
        look, place = self.look, self.place
        player = state.setup.players[seat]
        who: list[Part] = [
            look.span(shorten(player.name, max(_NAME, width - _LONGEST_ASK)), f"name{seat}")
        ]
        if self._animating:
            return [[*who, look.span(" is on the move…", "dim")]]
        if state.question is None:
            return [
                [*who, look.span(" wins!", "accent")],
                [self._key("Enter", "Standings", "roll")],
            ]
        if place.stopped:
            return [list(row) for row in wrap([look.span(place.stopped, "bad")], width)]
        if place.held:
            held = look.span("The game can't be saved, so it is held.", "bad")
            return [[held], [self._key("Space", "Try again, or save elsewhere", "roll")]]
        if not (question := self.question):
            return self._waiting(state, who)
        ask = [*who, Segment(f", {prompt(state)}")]
        if question.options:
            options = enumerate(question.options, 1)
            return [ask, *([self._option(state, *option, width)] for option in options)]
        if place.manual_dice:
            faces = [
                ([look.span(f" {n} ", "button"), Segment(" ")], f"digit({n})") for n in range(1, 7)
            ]
            return [ask, [*faces, look.span("type what you threw", "dim")], self._in_reach(width)]
        verb = "Roll" if question.kind == "roll" else "Throw"
        note = "Higher goes 1 forward, lower 1 back." if question.kind == "duel" else self._audience
        return [
            ask,
            [self._key("Space", verb, "roll"), look.span(f"  {note}", "dim")],
            self._in_reach(width),
        ]

    def _waiting(self, state: State, who: list[Part]) -> list[list[Part]]:
        place, look = self.place, self.look
        away = sorted(place.awaited & place.absent)
        if away:
            names = ", ".join(shorten(state.setup.names[seat], _NAME) for seat in away)
            lines: list[list[Part]] = [[look.span(f"Waiting for {names} to come back", "bad")]]
            return [
                *lines,
                [self._key("b", "Let a bot take over", "hand_over")] * place.can("hand_over")
                + [Segment("  "), self._key("a", "New address", "find")] * place.can("find"),
            ]
        verb = "choose" if state.question and state.question.options else "throw"
        waiting = [look.span("Waiting for ", "dim"), *who, look.span(f" to {verb}…", "dim")]
        return [waiting, [look.span(self._audience, "dim")]]

    @property
    def _audience(self) -> str:
        place = self.place
        if place.shared and not place.seats:
            return "You are watching."
        return f"Watching: {', '.join(place.watchers)}" if place.watchers else ""

    def _key(self, key: str, label: str, action: str) -> Part:
        return [self.look.span(f" {key} ", "button"), self.look.span(f" {label}", "accent")], action

    def _option(self, state: State, number: int, option: str, width: int) -> Part:
        names, look = state.setup.names, self.look
        question = state.question
        role = f"name{names.index(option)}" if question and question.about == "player" else "accent"
        hint = f" ≈{self.hints[option]:.0%}" if option in self.hints else ""
        row = [
            look.span(f" {number} ", "button"),
            look.span(f" {shorten(option, width // 4)}", role),
        ]
        row += [look.span(hint, "good"), Segment(f": {option_outcome(state, option)}")]
        return fit(row, width), f"digit({number})"

    def _in_reach(self, width: int) -> list[Part]:
        """The cards that the roll may land on, which the percentages hide on a small board."""
        cards = [(CARD_AT[tile], chance) for tile, chance in self.reach.items() if tile in CARD_AT]
        words = [f"{short_name(card)} {chance:.0%}" for card, chance in cards]
        while words and len(" · ".join(words)) > width:
            words.pop()
        return [self.look.span(" · ".join(words), "mystic")]
