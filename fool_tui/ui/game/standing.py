"""The prompt's lines while this terminal has nothing to answer: who is awaited, or the result."""

from engine import State
from fool_tui.table.place import Place
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import shorten
from fool_tui.ui.widgets.flow import Line, Phrase, flow, key

_NAME = 16


def standing_lines(look: Look, place: Place, state: State, width: int) -> list[Line]:
    def says(text: str, role: str) -> list[Line]:
        return flow([Phrase([look.span(text, role)])] if text else [], width)

    def keys(*offered: tuple[str, str, str]) -> list[Line]:
        return flow([key(look, *each) for each in offered if place.can(each[2])], width)

    if state.question is None:
        return flow([key(look, *each) for each in _ending_keys(place)], width)
    if place.stopped:
        return says(place.stopped, "bad")
    if place.held:
        return says("The game can't be saved, so it is held.", "bad") + keys(
            ("Space", "Try again, or save elsewhere", "roll")
        )
    names = [shorten(name, _NAME) for name in state.setup.names]
    if away := sorted(place.awaited & place.absent):
        waiting = f"Waiting for {', '.join(names[seat] for seat in away)} to come back"
        return says(waiting, "bad") + keys(
            ("b", "Let a bot take over", "hand_over"), ("a", "New address", "find")
        )
    seat, verb = state.question.seat, "choose" if state.question.options else "throw"
    row = [look.span("Waiting for ", "dim"), look.span(names[seat], f"name{seat}")]
    row.append(look.span(f" to {verb}…", "dim"))
    return [[Phrase(row)], *says(audience(place), "dim")[:1]]


def audience(place: Place) -> str:
    if place.shared and not place.seats:
        return "You are watching."
    return f"Watching: {', '.join(place.watchers)}" if place.watchers else ""


def _ending_keys(place: Place) -> list[tuple[str, str, str]]:
    return [
        *[("r", "Rematch", "rematch")] * (not place.shared),
        *[("y", "Try it again", "practise")] * bool(place.seats),
        ("a", "Analysis", "report"),
        ("v", "Replay", "look_back"),
        ("m", "Menu" if place.is_owner else "Lobby", "menu"),
    ]
