"""The prompt's lines while this terminal has nothing to answer: who is awaited, or the result."""

from engine import Choice, State
from fool_tui.table.clock import in_words
from fool_tui.table.place import Place
from fool_tui.ui.board.score import score_row
from fool_tui.ui.theme.look import Look, name_role
from fool_tui.ui.theme.rows import shorten
from fool_tui.ui.widgets.flow import Line, Phrase, flow, key, quiet_key
from fool_tui.words.phrases import listed

_NAME = 16


def standing_lines(look: Look, place: Place, state: State, width: int) -> list[Line]:
    def says(text: str, role: str) -> list[Line]:
        return flow([Phrase([look.span(text, role)])] if text else [], width)

    def keys(*offered: tuple[str, str, str]) -> list[Line]:
        return flow([key(look, *each) for each in offered if place.can(each[2])], width)

    if place.over or state.question is None:
        return _ending(look, place, width)
    if place.stopped:
        return says(place.stopped, "bad")
    if place.held:
        retry = key(look, "Space", "Try again, or save elsewhere", "roll")
        return says("The game can't be saved, so it is held.", "bad") + flow([retry], width)
    if place.win_offered:
        return says("Everyone else has resigned.", "good") + keys(
            ("w", "Take the win", "take_win"), ("p", "Play on", "play_on")
        )
    if lines := way_back(look, place, width):
        return lines
    names = [shorten(name, _NAME) for name in state.setup.names]
    if away := sorted(place.awaited & place.absent):
        waiting = f"Waiting for {listed([names[seat] for seat in away])} to come back"
        return says(waiting, "bad") + keys(
            ("b", "Let a bot take over", "hand_over"), ("a", "New address", "find")
        )
    seat, verb = state.question.seat, "choose" if state.question.options else "throw"
    if (last := place.table.win_offered) is not None:
        seat, verb = last, "take the win or play on"
    row = [look.span("Waiting for ", "dim"), look.span(names[seat], name_role(state.setup, seat))]
    lines = flow([Phrase([*row, look.span(f" to {verb}…", "dim")])], width)
    # Always on show, since a timer to bring it up would wake an idle table.
    if seat not in place.seats and place.time_left is None and place.can("go_on"):
        words = f"Go on without them, after {in_words(place.table.patience)}"
        lines += flow([quiet_key(look, "n", words, "go_on")], width)
    return [*lines, *says(audience(place), "dim")[:1]]


def way_back(look: Look, place: Place, width: int) -> list[Line]:
    """How to take back the seats here that a bot is playing, if there are any."""
    if not place.can("come_back"):
        return []
    seats = sorted(place.claimed & (place.recording.standing_in | place.idle))
    names = listed([shorten(place.history.setup.names[seat], _NAME) for seat in seats])
    who, name = ("you", "Any key") if len(place.claimed) == 1 else (names, "k")
    told = Phrase([look.span(f"A bot is playing for {who}.", "bad")])
    return flow([told, key(look, name, "Come back", "come_back")], width)


def audience(place: Place) -> str:
    if place.shared and not place.seats:
        if place.claimed & place.recording.resigned:
            return "You have resigned, and are watching."
        if place.claimed:
            return "A bot has your seat for this game."
        return "You are watching this game."
    return f"Watching: {', '.join(place.watchers)}" if place.watchers else ""


def seat_tags(place: Place) -> dict[int, str]:
    """The word beside each player who isn't simply here."""
    recording, seats = place.recording, range(len(place.history.state.pawns))
    tags = {seat: "bot" for seat in seats if recording.bot_level(seat)}
    tags |= dict.fromkeys(place.absent | place.idle | recording.standing_in, "away")
    return tags | dict.fromkeys(recording.resigned, "resigned")


def made_choices(place: Place) -> bool:
    """Whether there can be anything to try again."""
    return any(isinstance(e, Choice) and e.seat in place.claimed for e in place.history.events)


def _ending(look: Look, place: Place, width: int) -> list[Line]:
    recording, again = place.recording, place.can("rematch")
    plays = bool(place.claimed) or not place.shared
    offered = [
        *[("r", "Rematch" if plays else "Next game", "rematch")] * again,
        *[("e", "Change the game", "rematch(True)")] * (again and plays),
        *[("y", "Try it again", "practise")] * made_choices(place),
    ]
    lesser = [
        ("a", "Analysis", "report"),
        ("v", "Replay", "look_back"),
        ("m", "Menu" if place.is_owner else "Lobby", "menu"),
    ]
    series = recording.header.series
    label = f"After game {series.number}:" if series else "Score:"
    score = score_row(look, label, recording.header.setup.players, recording.score, width)
    return [
        [Phrase(score)],
        *flow([key(look, *each) for each in offered], width),
        *flow([quiet_key(look, *each) for each in lesser], width),
    ]
