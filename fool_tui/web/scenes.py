"""Views as the page draws them. `scenes.js` declares the same shapes."""

import time
from functools import lru_cache

from engine import Board, History, HouseRules, State
from engine.outlook import option_tiles
from engine.refusals import pending
from fool_tui.export.page.render import rendered
from fool_tui.export.page.steps import players_data, step_data, turns_told
from fool_tui.storage.story import last_words
from fool_tui.table.views import GameView, RoomView
from fool_tui.words.duels import duel_note
from fool_tui.words.ending import not_home_yet, winning_throws
from fool_tui.words.outcomes import option_outcome
from fool_tui.words.prompts import option_label, prompt
from fool_tui.words.rules import MOVE_NAMES

_RECENT = 40  # the events that a page is sent at most, and so the story that a newcomer gets


def room_scene(view: RoomView) -> dict[str, object]:
    roster = view.roster
    return {
        "players": players_data(roster.players),
        "seat": view.seat,
        "awaited": sorted(roster.awaited),
        "about": f"{roster.board.name} board · {MOVE_NAMES[roster.rules.move]} rules",
    }


def game_scene(view: GameView, since: int | None) -> dict[str, object]:
    """`since` is how many events the page has, or None if it has nothing of this game."""
    history, recording = view.history, view.recording
    first = max(0 if since is None else since + 1, view.next_event - _RECENT)
    scene: dict[str, object] = {
        "seat": min(view.claimed, default=None),
        "next_event": view.next_event,
        "events": [_event(history, number) for number in range(first, view.next_event)],
        "pace": view.pace._asdict(),
        "awaited": sorted(view.awaited),
        "absent": sorted(view.absent),
        "bots": [recording.bot_level(seat) is not None for seat in range(len(view.names))],
        "win_offered": view.win_offered,
        "time_left": view.time_left,
        "go_on_in": view.go_on_at and view.go_on_at - time.monotonic(),
        "rematch_begun": view.is_followed,
        "question": _question(history.state, view.manual_dice) if view.question else None,
        "ending": None,
    }
    if view.over:
        result = recording.result
        scene["ending"] = result.winning_seat, result.headline, last_words(recording)
    if since is None:
        setup = history.setup
        scene["players"] = players_data(setup.players)
        scene["markup"] = _markup(setup.board, setup.rules)
    return scene


def _event(history: History, number: int) -> dict[str, object]:
    turns = [
        (*turn, [(line.tone, *line.parts()) for line in sentences])
        for turn, sentences in turns_told(history, number)
        if sentences
    ]
    return {"step": step_data(history.steps[number]), "turns": turns}


def _question(state: State, manual_dice: bool) -> dict[str, object]:
    question, tiles = pending(state), option_tiles(state)
    if question.kind == "duel":
        note: str | None = duel_note(state)
    else:
        note = winning_throws(state) or not_home_yet(state.pawns[question.seat])
    options = [
        (name, option_label(question, name), option_outcome(state, name), tiles.get(name))
        for name in question.options
    ]
    faces = question.dice if manual_dice and not options else 0
    return {"prompt": prompt(state), "note": note, "options": options, "faces": faces}


@lru_cache(16)
def _markup(board: Board, rules: HouseRules) -> str:
    return rendered("setup.html", board=board, rules=rules)
