"""The prompt's lines while this terminal has nothing to answer: who is awaited, or the result."""

from engine import Choice, State
from fool_tui.table import commands as c
from fool_tui.table.views import GameView
from fool_tui.ui.board.players import score_row
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, clickable, flow, shorten, wrap
from fool_tui.words.ending import BACKED_OUT
from fool_tui.words.phrases import listed

_NAME = 16
_ROOMY = 54  # columns


def key(look: Look, name: str, label: str, action: str) -> Row:
    return clickable([look.span(f" {name} ", "button"), look.span(f" {label}", "accent")], action)


def _quiet_key(look: Look, name: str, label: str, action: str) -> Row:
    """A key that matters less than those drawn as buttons."""
    return clickable([look.span(f" {name} ", "accent"), look.span(label, "dim")], action)


def standing_lines(look: Look, game: GameView, state: State, width: int, home: str) -> list[Row]:
    """`home` names the screen that leaving leads to."""

    def says(text: str, role: str) -> list[Row]:
        return wrap([look.span(text, role)], width) if text else []

    if game.over or state.question is None:
        return _ending(look, game, width, home)
    if game.stopped:
        return says(game.stopped, "bad")
    if game.held:
        retry = key(look, "Space", "Try again, or save elsewhere", "roll")
        return says("The game can't be saved, so it is held.", "bad") + flow([retry], width)
    if game.can(c.PlayOn):
        counts = game.win_would_count
        keys = [key(look, "p", "Play on", "do('play_on')")]
        if game.can(c.TakeWin):
            label = "Take the win" if counts else "End the game"
            keys.insert(0, key(look, "w", label, "do('take_win')"))
        news = says("Everyone else has resigned." if counts else BACKED_OUT, "good")
        return news + flow(keys, width)
    if lines := way_back(look, game, width):
        return lines
    names = [shorten(name, _NAME) for name in state.setup.names]
    if away := sorted(game.awaited & game.absent):
        waiting = f"Waiting for {listed([names[seat] for seat in away])} to come back"
        keys = [key(look, "b", "Let a bot take over", "hand_over")] if game.can(c.HandOver) else []
        keys += [key(look, "a", "New address", "find")] if game.can(c.Find) else []
        return says(waiting, "bad") + flow(keys, width)
    seat, verb = state.question.seat, "choose" if state.question.options else "throw"
    if (last := game.win_offered) is not None:
        seat, verb = last, "end the game or play on"
    row = [look.span("Waiting for ", "dim"), look.player(state.setup, seat, _NAME)]
    lines = wrap([*row, look.span(f" to {verb}…", "dim")], width)
    if seat not in game.seats and game.time_left is None and game.can(c.GoOn):
        lines += flow([_quiet_key(look, "n", "Go on without them", "do('go_on')")], width)
    return [*lines, *says(audience(game), "dim")[:1]]


def way_back(look: Look, game: GameView, width: int) -> list[Row]:
    """How to take back the seats here that a bot is playing, if there are any."""
    if not game.can(c.ComeBack):
        return []
    seats = sorted(game.claimed & (game.recording.standing_in | game.idle))
    names = listed([shorten(game.history.setup.names[seat], _NAME) for seat in seats])
    who, name = ("you", "Any key") if len(game.claimed) == 1 else (names, "k")
    told = [look.span(f"A bot is playing for {who}.", "bad")]
    return flow([told, key(look, name, "Come back", "do('come_back')")], width)


def audience(game: GameView) -> str:
    if game.shared and not game.seats and (game.claimed or not game.links):
        if game.claimed & game.recording.resigned:
            return "You have resigned, and are watching."
        if game.claimed:
            return "A bot has your seat for this game."
        return "You are watching this game."
    return f"Watching: {', '.join(game.watchers)}" if game.watchers else ""


def seat_tags(game: GameView) -> dict[int, str]:
    """The word beside each player who isn't simply here."""
    recording, seats = game.recording, range(len(game.history.state.pawns))
    tags = {seat: "bot" for seat in seats if recording.bot_level(seat)}
    tags |= dict.fromkeys(game.absent | game.idle | recording.standing_in, "away")
    return tags | dict.fromkeys(recording.resigned, "resigned")


def made_choices(game: GameView) -> bool:
    """Whether there can be anything to try again."""
    return any(isinstance(e, Choice) and e.seat in game.claimed for e in game.history.events)


def offers_free_will(game: GameView) -> bool:
    return bool(game.claimed) and game.can(c.Rematch) and not game.recording.result.free_will


def _ending(look: Look, game: GameView, width: int, home: str) -> list[Row]:
    recording, again = game.recording, game.can(c.Rematch)
    plays, daily = bool(game.claimed or game.links) or not game.shared, recording.header.daily
    free_will, practise = "Try Free will", "Try it again"
    if width >= _ROOMY:
        free_will, practise = f"{free_will}: you choose each move", f"{practise}: your mistakes"
    offered = [
        ("c", "Copy to share", "copy", daily),
        ("r", "Rematch" if plays else "Next game", "rematch", again),
        ("f", free_will, "free_will", offers_free_will(game)),
        ("y", practise, "practise", made_choices(game)),
    ]
    lesser = [
        ("e", "Change the game", "rematch(True)", again and plays),
        ("a", "Analysis", "report", True),
        ("v", "Chart", "look_back", True),
        ("m", home, "menu", True),
    ]
    series = recording.header.series
    label = f"After game {series.number}:" if series else "Score:"
    score = score_row(look, label, recording.header.setup.players, recording.score, width)
    return [
        [look.span("There is a new journey tomorrow.", "dim")] if daily else score,
        *flow([key(look, k, what, do) for k, what, do, is_open in offered if is_open], width),
        *flow([_quiet_key(look, k, what, do) for k, what, do, is_open in lesser if is_open], width),
    ]
