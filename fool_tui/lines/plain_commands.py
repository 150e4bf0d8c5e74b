"""What may be typed in plain mode besides an answer."""

from collections.abc import Sequence

from engine import History, Refusal, State
from engine import happenings as h
from engine.board import FIRST_TILE, LAST_TILE
from engine.errors import quote
from fool_tui.lines.descriptions import describe_reach, describe_room, describe_tile, whereabouts
from fool_tui.lines.voice import Help
from fool_tui.storage.toml_file import plain_word
from fool_tui.table.answers import MAX_ANSWER
from fool_tui.table.commands import Command, CommandType, with_argument, word_of
from fool_tui.table.views import GameView, RoomView, View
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
_ALIASES = {"?": "help", "h": "help", "q": "quit", "exit": "quit", "u": "undo", "w": "where"}
_ALIASES |= {"accept": "go", "join": "go", "games": "list", "whoami": "account"}


class LookUp(Command, frozen=True):
    """One of LOOK_UPS, which the front end answers from its view."""

    word: str
    argument: str


def parse(line: str, kinds: Sequence[CommandType]) -> Command | None:
    # An input method may type a wide space, and wide letters.
    typed, argument, *_ = *line.strip().split(maxsplit=1), "", ""
    word = plain_word(typed).removeprefix("/")
    word = _ALIASES.get(word, word)
    if len(line) > MAX_ANSWER or not word:
        return None
    if word == "help":
        return Help()
    if word in LOOK_UPS and LookUp in kinds:
        return LookUp(word, argument)
    return next((with_argument(kind, argument) for kind in kinds if word_of(kind) == word), None)


def help_lines(view: View, kinds: Sequence[CommandType]) -> list[str]:
    words = {GameView: tuple(LOOK_UPS), RoomView: _IN_A_ROOM}.get(type(view), ())
    commands = (kind.help for kind in kinds if kind.help and view.can(kind))
    return ["Commands:", *(LOOK_UPS[word] for word in words), *commands]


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
            return describe_reach(state)
        case "tile":
            return [describe_tile(state, _tile(command.argument, state))]
        case "last":
            return _last_round(view.history)
    return _rules(rule_sections(state.setup.board, state.setup.rules), command.argument)


def _tile(text: str, state: State) -> int:
    if not text:
        return state.pawns[state.turn].tile
    if not text.isdecimal() or not FIRST_TILE <= int(text) <= LAST_TILE:
        raise Refusal(f"tiles run from {FIRST_TILE} to {LAST_TILE}, not {quote(text)}")
    return int(text)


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
