"""What may be typed in plain mode besides an answer."""

from engine import Refusal, State
from engine import happenings as h
from engine.board import FIRST_TILE, LAST_TILE
from engine.errors import quote
from fool_tui.lines.descriptions import describe_reach, describe_room, describe_tile, whereabouts
from fool_tui.lines.voice import Command
from fool_tui.storage.toml_file import plain_word
from fool_tui.table.actions import ACTIONS
from fool_tui.table.answers import MAX_ANSWER
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.words.narrator import story
from fool_tui.words.rules import Section, rule_sections, section_lines

# The commands that change nothing, each with its line of help.
LOOK_UPS = {
    "where": "where: where everyone is.",
    "rules": "rules: the game in a minute. Add a topic for more, as in: rules cards.",
    "ahead": "ahead: the tiles that this roll can reach, and how likely each is.",
    "tile": "tile 49: what that tile does.",
    "last": "last: the last round again.",
}
_IN_A_ROOM = ("where", "rules")
WORDS = {word: word for word in (*LOOK_UPS, "help")} | {a.word: name for name, a in ACTIONS.items()}
_ALIASES = {"?": "help", "h": "help", "q": "quit", "exit": "quit", "u": "undo", "w": "where"}


def parse(line: str) -> Command | None:
    # An input method may type a wide space, and wide letters.
    typed, argument, *_ = *line.split(maxsplit=1), "", ""
    word = plain_word(typed).removeprefix("/")
    word = _ALIASES.get(word, word)
    if word not in WORDS or len(line) > MAX_ANSWER:
        return None
    return Command(WORDS[word], argument.strip())


def look_up(command: Command, place: Place | RoomPlace) -> list[str]:
    """The reply to a command that changes nothing."""
    if command.name == "help":
        words = _IN_A_ROOM if isinstance(place, RoomPlace) else LOOK_UPS
        actions = [action.help for name, action in ACTIONS.items() if place.can(name)]
        return ["Commands:", *(LOOK_UPS[word] for word in words), *actions]
    if isinstance(place, RoomPlace):
        if command.name == "where":
            return describe_room(place)
        if command.name == "rules":
            return _rules(rule_sections(place.roster.board, place.roster.rules), command.argument)
        raise Refusal("that must wait until the game has begun")
    state = place.history.state
    match command.name:
        case "where":
            return whereabouts(state)
        case "ahead":
            return describe_reach(state)
        case "tile":
            return [describe_tile(state, _tile(command.argument, state))]
        case "last":
            return _last_round(place)
    return _rules(rule_sections(state.setup.board, state.setup.rules), command.argument)


def _tile(text: str, state: State) -> int:
    if not text:
        return state.pawns[state.turn].tile
    if not text.isdecimal() or not FIRST_TILE <= int(text) <= LAST_TILE:
        raise Refusal(f"tiles run from {FIRST_TILE} to {LAST_TILE}, not {quote(text)}")
    return int(text)


def _last_round(place: Place) -> list[str]:
    lines: list[str] = []
    turns = len(place.history.setup.players)
    for step in reversed(place.history.steps):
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
