"""What a sighted player takes in at a glance, in sentences."""

import re

from engine import Board, HouseRules, Pawn, State
from engine.outlook import reach
from engine.refusals import pending
from engine.standings import standings
from fool_tui.table.clock import in_words
from fool_tui.table.views import GameView, RoomView
from fool_tui.words.duels import duel_is_unusual, duel_note
from fool_tui.words.ending import not_home_yet, threats, winning_throws
from fool_tui.words.phrases import listed
from fool_tui.words.tiles import CARD_WORDS, tile_effect, tile_title


def pawn_place(pawn: Pawn) -> str:
    return f"{'homeward ' if pawn.homeward else ''}on {pawn.tile}"


def whereabouts(state: State) -> list[str]:
    """A line for each player, the leader first."""
    lines = []
    for seat in standings(state):
        pawn = state.pawns[seat]
        shield = ", with a shield" if pawn.shield else ""
        owed = f" {CARD_WORDS[pawn.owed].owed_status}" if pawn.owed else ""
        lines.append(f"{state.setup.names[seat]} is {pawn_place(pawn)}{shield}.{owed}")
    return lines


def describe_tile(state: State, tile: int) -> str:
    board, rules = state.setup.board, state.setup.rules
    here = [name for name, at in state.tiles.items() if at == tile]
    company = f" Here: {listed(here)}." if here else ""
    return f"Tile {tile}, {tile_title(board, tile)}. {tile_effect(board, rules, tile)}{company}"


def describe_reach(state: State) -> list[str]:
    lines = []
    for tile, chance in reach(state).items():
        here = [name for name, at in state.tiles.items() if at == tile]
        company = f", with {listed(here)}" if here else ""
        title = tile_title(state.setup.board, tile)
        lines.append(f"Tile {tile}, {title}{company}: {100 * chance:.0f} percent.")
    return lines or ["No roll is waiting."]


def describe_stakes(state: State) -> list[str]:
    """What the asked player should know before a throw that may decide the game."""
    question = pending(state)
    if question.kind == "duel":
        return [duel_note(state)] if duel_is_unusual(state) else []
    if not question.dice:
        return []
    lines = [
        not_home_yet(state.pawns[question.seat]),
        # Scripts and screen readers wait for "wins", so that word is kept for the end.
        winning_throws(state, "would win"),
        *(threat.text(state.setup.names) for threat in threats(state, question.seat)),
    ]
    return [re.sub("%$", " percent", line) + "." for line in lines if line]


def describe_game(view: GameView) -> list[str]:
    players = [
        f"{name} (you)"
        if view.shared and seat in view.seats
        else _with_level(name, view.recording.bot_level(seat))
        for seat, name in enumerate(view.names)
    ]
    setup = view.history.setup
    return [f"Players: {listed(players)}.", _terms(setup.board, setup.rules)]


def describe_room(view: RoomView) -> list[str]:
    lines, roster = [f"{label}: {value}" for label, value in view.about], view.roster
    if not roster.players:
        return [*lines, "Waiting for the table."]
    seated = [_with_level(player.name, player.bot) for player in roster.seated]
    seats = f"{len(seated)} of {len(roster.players)} seats taken: {listed(seated) or 'nobody yet'}."
    lines += [_terms(roster.board, roster.rules), seats]
    clock = f"gives {in_words(roster.clock)} for each answer" if roster.clock else "is off"
    switches = (f"{name} {'on' if getattr(roster, name) else 'off'}" for name in view.switches)
    lines.append(f"The clock {clock}. Settings: {', '.join(switches)}.")
    if view.watchers:
        lines.append(f"Watching: {listed(view.watchers)}.")
    if roster.awaited:
        lines.append(f"Waiting for {listed(roster.awaited_names)}.")
    return lines


def _with_level(name: str, level: str | None) -> str:
    return f"{name} ({level} bot)" if level else name


def _terms(board: Board, rules: HouseRules) -> str:
    house = ", ".join(f"{name} is {value}" for name, value in rules.as_mapping().items())
    return f"Board: {board.name}. House rules: {house}."
