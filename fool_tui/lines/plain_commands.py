"""What may be typed in plain mode besides an answer."""

from engine import Refusal, State
from engine import happenings as h
from engine.board import FIRST_TILE, LAST_TILE
from engine.errors import quote
from fool_tui.lines.descriptions import describe_reach, describe_room, describe_tile, whereabouts
from fool_tui.lines.voice import Command
from fool_tui.table.answers import MAX_ANSWER
from fool_tui.table.base import Table
from fool_tui.table.room import Room
from fool_tui.words.narrator import story
from fool_tui.words.rules import Section, rule_sections, section_lines

# Each word, with the command that it gives and its line of help.
WORDS = {
    "where": ("where", "where: where everyone is."),
    "ahead": ("ahead", "ahead: the tiles that this roll can reach, and how likely each is."),
    "tile": ("tile", "tile 49: what that tile does."),
    "last": ("last", "last: the last round again."),
    "rules": ("rules", "rules: the game in a minute. Add a topic for more, as in: rules cards."),
    "undo": ("take_back", "undo: take back the last throw or choice."),
    "save": ("save", "save NAME: keep a copy of the game under that name, or at that path."),
    "say": ("say", "say TEXT: chat with the table."),
    "bot": ("hand_over", "bot NAME: agree that a bot takes the seat of a player who is away."),
    "find": ("find", "find ADDRESS: look there for a player who is away."),
    "name": ("name", "name NAME: change your name."),
    "add": ("add_bot", "add: seat a bot. You may give its level, as in: add random."),
    "start": ("start", "start: begin with those who are seated."),
    "quit": ("quit", "quit: leave. A game that has begun is saved."),
    "retry": ("retry", "retry: try to save again."),
    "help": ("help", "help: this list."),
}
_ALIASES = {"?": "help", "h": "help", "q": "quit", "exit": "quit", "u": "undo", "w": "where"}


def parse(line: str) -> Command | None:
    word, _, argument = line.strip().removeprefix("/").partition(" ")
    word = _ALIASES.get(word.lower(), word.lower())
    if word not in WORDS or len(line) > MAX_ANSWER:
        return None
    return Command(WORDS[word][0], argument.strip())


def look_up(command: Command, place: Table | Room) -> list[str]:
    """The reply to a command that changes nothing."""
    if command.name == "help":
        return ["Commands:", *(WORDS[word][1] for word in _offered(place))]
    if isinstance(place, Room):
        if command.name == "where":
            return describe_room(place)
        if command.name == "rules":
            return _rules(rule_sections(place.board, place.rules), command.argument)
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
        case "rules":
            return _rules(rule_sections(state.setup.board, state.setup.rules), command.argument)
    raise Refusal("that is for the waiting room, and the game has begun")


def _offered(place: Table | Room) -> list[str]:
    if isinstance(place, Room):
        opener = ["add", "start"] if place.is_opener else []
        return ["where", "rules", "say", "name", *opener, "quit"]
    company = ["say", "bot"] if place.networked else ["undo"]
    company += ["find"] * place.finds
    return ["where", "ahead", "tile", "last", "rules", *company, "save", "quit"]


def _tile(text: str, state: State) -> int:
    if not text:
        return state.pawns[state.turn].tile
    if not text.isdecimal() or not FIRST_TILE <= int(text) <= LAST_TILE:
        raise Refusal(f"tiles run from {FIRST_TILE} to {LAST_TILE}, not {quote(text)}")
    return int(text)


def _last_round(table: Table) -> list[str]:
    lines: list[str] = []
    turns = len(table.history.setup.players)
    for step in reversed(table.history.steps):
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
