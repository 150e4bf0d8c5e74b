"""What a sighted player takes in at a glance, in sentences, and the words that ask for it."""

import re

from engine import Board, History, HouseRules, Pawn, Refusal, State
from engine import happenings as h
from engine.board import FIRST_TILE, LAST_TILE
from engine.errors import quote
from engine.outlook import reach
from engine.refusals import pending
from engine.standings import standings
from fool_tui.table.clock import in_words
from fool_tui.table.commands import Command
from fool_tui.table.views import GameView, RoomView
from fool_tui.words.duels import duel_is_unusual, duel_note
from fool_tui.words.ending import not_home_yet, threats, winning_throws
from fool_tui.words.narrator import story
from fool_tui.words.phrases import listed
from fool_tui.words.rules import Section, rule_sections, section_lines
from fool_tui.words.tiles import CARD_WORDS, tile_effect, tile_title

# The commands that change nothing, each with its line of help.
LOOK_UPS = {
    "where": "where: where everyone is.",
    "rules": "rules: the game in a minute. Add a topic for more, as in: rules cards.",
    "ahead": "ahead: the tiles that this roll can reach, and how likely each is.",
    "tile": "tile 49: what that tile does.",
    "last": "last: the last round again.",
}


class LookUp(Command, frozen=True):
    """One of LOOK_UPS, which the front end answers from its view."""

    word: str
    argument: str


def look_up(command: LookUp, view: GameView | RoomView) -> list[str]:
    if isinstance(view, RoomView):
        if command.word == "where":
            return describe_room(view)
        if command.word == "rules":
            return _rules(rule_sections(view.roster.board, view.roster.rules), command.argument)
        raise Refusal("that must wait until the game has begun")
    state = view.history.state
    match command.word:
        case "where":
            return whereabouts(state)
        case "ahead":
            return _reach(state)
        case "tile":
            return [_tile(state, command.argument)]
        case "last":
            return _last_round(view.history)
    return _rules(rule_sections(state.setup.board, state.setup.rules), command.argument)


def _tile(state: State, text: str) -> str:
    text = text or str(state.pawns[state.turn].tile)
    if not text.isdecimal() or not FIRST_TILE <= (tile := int(text)) <= LAST_TILE:
        raise Refusal(f"tiles run from {FIRST_TILE} to {LAST_TILE}, not {quote(text)}")
    board, rules = state.setup.board, state.setup.rules
    here = [name for name, at in state.tiles.items() if at == tile]
    company = f" Here: {listed(here)}." if here else ""
    return f"Tile {tile}, {tile_title(board, tile)}. {tile_effect(board, rules, tile)}{company}"


def _last_round(history: History) -> list[str]:
    lines: list[str] = []
    turns = len(history.setup.players)
    for step in reversed(history.steps):
        turns -= sum(isinstance(happening, h.TurnBegan) for happening in step.happenings)
        if turns < 0:
            break
        lines[:0] = story(step)
    return lines


def _rules(sections: list[Section], topic: str) -> list[str]:
    topics = f"Topics: {', '.join(section.title.lower() for section in sections[1:])}, or all."
    if not topic:
        return [*section_lines(sections[0]), topics]
    wanted = [s for s in sections if topic.lower() in s.title.lower() or topic.lower() == "all"]
    if not wanted:
        raise Refusal(f"the rules have no topic {quote(topic)}. {topics}")
    return [line for section in wanted for line in section_lines(section)]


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


def _reach(state: State) -> list[str]:
    lines = []
    for tile, chance in reach(state).items():
        here = [name for name, at in state.tiles.items() if at == tile]
        company = f", with {listed(here)}" if here else ""
        title = tile_title(state.setup.board, tile)
        lines.append(f"Tile {tile}, {title}{company}: {100 * chance:.0f} percent.")
    return lines or ["No roll is waiting."]


def describe_room(view: RoomView) -> list[str]:
    lines, roster = [f"{label}: {value}" for label, value in view.about], view.roster
    if not roster.players:
        return [*lines, "Waiting for the table."]
    seated = [_with_level(player.name, player.bot) for player in roster.seated]
    seats = f"{len(seated)} of {len(roster.players)} seats taken: {listed(seated) or 'nobody yet'}."
    lines += [_terms(roster.board, roster.rules), seats]
    clock = f"gives {in_words(roster.clock)} for each answer" if roster.clock else "is off"
    switches = [f"{name} {'on' if getattr(roster, name) else 'off'}" for name in view.switches]
    settings = f" Settings: {', '.join(switches)}." if switches else ""
    lines.append(f"The clock {clock}.{settings}")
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


def describe_game(view: GameView) -> list[str]:
    players = [
        f"{name} (you)"
        if view.shared and seat in view.seats
        else _with_level(name, view.recording.bot_level(seat))
        for seat, name in enumerate(view.names)
    ]
    setup = view.history.setup
    return [f"Players: {listed(players)}.", _terms(setup.board, setup.rules)]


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
