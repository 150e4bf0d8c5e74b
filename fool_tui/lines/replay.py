"""Stepping through a recorded game in prose."""

import time
from contextlib import closing
from pathlib import Path

from engine import FoolError, Refusal
from engine.errors import quote
from engine.text import fold_name
from fool_tui.analysis.choices import find_mistakes
from fool_tui.export import formats
from fool_tui.library.games import bundled, library
from fool_tui.library.related import Listed, grouped, parting, relatives
from fool_tui.library.summary import audit, summary_of
from fool_tui.lines.channel import Channel, with_progress
from fool_tui.lines.lessons import choice_lines, mistake_lines, try_again, what_else
from fool_tui.lines.voice import ALIASES
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.notes import read_notes, write_note
from fool_tui.storage.recording import read_game
from fool_tui.storage.story import event_story, find_turn, introduction, last_words, tiles_line
from fool_tui.table.home import branch
from fool_tui.words.phrases import counted, sentence

HELP = (
    "Enter, or next: the next step. 'next 5' tells five.",
    "back: one step back. 'back 5' goes five.",
    "turn: the rest of this turn. 'turn 12' goes to the start of turn 12.",
    "go 40, or just 40: to step 40.",
    "start, end: to either end.",
    "find TEXT: to the next step whose story or note has those words, as in: find death.",
    "luck: how lucky this throw was, and what else could have come.",
    "mistake: to the next mistake. 'mistakes' lists them all.",
    "try: try a player's mistakes again, as in: try Ann.",
    "note TEXT: write a note at this step. 'notes' lists them, and 'erase' removes this one.",
    "where: where everyone is.",
    "rest: all the rest of the story.",
    "branch: save a new game that plays on from here.",
    "related: list this game's origin, branches and series. 'related 2' goes to the second.",
    "export FILE: write the game as a web page (.html), as JSON Lines (.jsonl) or as text.",
    "quit: leave.",
)
_ALIASES = ALIASES | {"": "next", "n": "next", "b": "back", "t": "turn", "g": "go", "m": "mistake"}


class ReplayCursor:
    """A game and a place in it. Each method moves there and returns what to say."""

    def __init__(self, path: Path, at: int) -> None:
        self._open(path, at)

    def _open(self, path: Path, at: int) -> None:
        self.recording = read_game(path)
        self.path, self.at = path, min(at, self.recording.history.count)
        self.steps = self.recording.history.steps
        self._proof = audit(self.recording)
        self._read_notes()

    @property
    def last(self) -> int:
        return len(self.steps) - 1

    def opening(self) -> list[str]:
        hint = "Press Enter for the next step, or type help."
        return [*introduction(self.recording), *self._provenance(), hint, *self._go(self.at)]

    def obey(self, word: str, argument: str) -> list[str]:
        """Raises a FoolError at a command that can't be followed."""
        checksum = self.recording.checksum
        self.recording.follow(self.path)
        if self.recording.checksum != checksum:
            self._proof = audit(self.recording)
        self._read_notes()
        self.at = min(self.at, self.last)
        match word:
            case "next":
                return self._tell_up_to(self.at + _number(argument or "1"))
            case "back" if self.at == 0:
                return ["This is the start."]
            case "back":
                return self._go(max(self.at - _number(argument or "1"), 0))
            case "turn" if argument:
                return self._go(find_turn(self.recording.history, argument))
            case "turn":
                turns = [step.state.turn_number for step in self.steps[self.at :]]
                return self._tell_up_to(self.at + turns.count(turns[0]))
            case "go":
                return self._go(_number(argument))
            case "start" | "end":
                return self._go(0 if word == "start" else self.last)
            case "find":
                return self._find(argument)
            case "luck":
                return what_else(self.recording, self.at)
            case "mistake":
                later = next(find_mistakes(self.recording, after=self.at), None)
                return self._go(later.number) if later else ["There is no mistake after this."]
            case "mistakes":
                return mistake_lines(self.recording)
            case "note" | "erase":
                return self._write_note(argument if word == "note" else None)
            case "notes":
                notes = [f"Step {number}: {text}" for number, text in sorted(self._notes.items())]
                return notes or [self._notes_problem or "There are no notes; write one: note TEXT."]
            case "export":
                return self._export(argument)
            case "where":
                return self._place()
            case "rest":
                return self._tell_up_to(self.last)
            case "branch":
                return self._branch()
            case "related":
                return self._related(argument)
            case "help":
                return ["Commands:", *HELP]
        raise Refusal(f"{quote(word)} is not a command; type help for the list")

    def _tell_up_to(self, number: int) -> list[str]:
        numbers = range(self.at + 1, min(number, self.last) + 1)
        self.at += len(numbers)
        lines = [line for number in numbers for line in self._story(number)]
        return [*lines, *self._closing()]

    def _go(self, number: int) -> list[str]:
        if number > self.last:
            raise Refusal(f"there is no step {number}; the last is {self.last}")
        self.at = number
        place = self._place()
        return [place[0], *self._story(number), *(self._closing() or place[1:])]

    def _find(self, text: str) -> list[str]:
        if not text:
            raise Refusal("say what to find, as in: find death")
        for number in (*range(self.at + 1, self.last + 1), *range(self.at + 1)):
            story = event_story(self.recording, number, self._notes)
            if any(text.casefold() in line.casefold() for line in story):
                return self._go(number)
        raise Refusal(f"no step's story has {quote(text)}")

    def _write_note(self, text: str | None) -> list[str]:
        if text == "":
            raise Refusal("say what to write, as in: note what a throw")
        old = self._notes.get(self.at)
        if text is None and old is None:
            raise Refusal(f"step {self.at} has no note")
        write_note(self.recording, self.at, text or "")
        done = f"Noted at step {self.at}." if text else "Erased."
        return [f"{done} The note was: {old}" if old else done]

    def _read_notes(self) -> None:
        try:
            self._notes, self._notes_problem = read_notes(self.recording), ""
        except FileError as error:
            self._notes, self._notes_problem = {}, f"{sentence(error)}."

    def _export(self, name: str) -> list[str]:
        path = formats.export_target(name)
        if (form := formats.format_of(path)) == "cast":
            raise Refusal("a cast is made by 'fool export'; here, end the name in .html or .txt")
        lines = formats.export_lines(form, self.recording, self._notes)
        return formats.write_export(path, lines, self.recording, self._notes)

    def _branch(self) -> list[str]:
        with closing(branch(self.recording, self.at)) as file:
            return [f"Saved as {show_path(file.path)}. Quit, and play on with 'fool resume'."]

    def _related(self, picked: str) -> list[str]:
        game = summary_of(self.recording, self.path)
        group = relatives(game)
        if not picked:
            rows = (f"{_row(one)}{' You are here.' * (one.game is game)}" for one in group)
            numbered = [f"{number}. {row}" for number, row in enumerate(rows, 1)]
            return [*numbered, "Go to one by its number, as in: related 1."]
        if not 1 <= (number := _number(picked)) <= len(group):
            raise Refusal(f"the related games run from 1 to {len(group)}, not {number}")
        other = group[number - 1].game
        self._open(other.path, parting(game, other))
        return self.opening()

    def _story(self, number: int) -> list[str]:
        remark = self._proof and self._proof.remark_after(number)
        choice = choice_lines(self.recording, number)
        story = event_story(self.recording, number, self._notes, choice)
        return [line for line in (*story, remark) if line]

    def _place(self) -> list[str]:
        return [f"Step {self.at} of {self.last}.", tiles_line(self.recording, self.at)]

    def _closing(self) -> list[str]:
        if self.at < self.last:
            return []
        ending = tiles_line(self.recording, self.at), last_words(self.recording)
        return [*ending, *self._provenance()]

    def _provenance(self) -> list[str]:
        """What is proven, and what is wrong with the game's file or with its notes."""
        fault = self.recording.problem and f"The file has a fault: {self.recording.problem}."
        proven = self._proof.sentences() if self._proof else []
        return list(filter(None, (*proven, fault, self._notes_problem)))


async def step_through(channel: Channel, path: Path, at: int = 0) -> None:
    """At the end of input the rest is told, so that a pipe gets the whole game."""
    reading = ReplayCursor(path, at)
    channel.send(*reading.opening())
    while (line := await channel.next_line()) is not None:
        word, _, argument = line.strip().partition(" ")
        if word.isdecimal():
            word, argument = "go", line.strip()
        if (word := _ALIASES.get(word.lower(), word.lower())) == "quit":
            return
        try:
            if word == "try":
                await try_again(channel, reading.recording, argument.strip())
            else:
                channel.send(*reading.obey(word, argument.strip()))
        except FoolError as error:
            channel.sorry(error)
    if reading.at < reading.last:
        channel.send(*reading.obey("rest", ""))
    await channel.flush()


async def browse(channel: Channel) -> None:
    """List the saved and bundled games, and step through the one that is picked."""
    try:
        listed = await with_progress(channel, library)
    except FileError as error:
        listed = []
        channel.sorry(error)
    entries = grouped([*listed, *bundled()])
    channel.send(*(f"{number}. {_row(entry)}" for number, entry in enumerate(entries, 1)))
    games = {str(number): entry.game.path for number, entry in enumerate(entries, 1)}
    titles = {fold_name(path.stem): path for path in reversed(games.values())}

    def pick(line: str) -> Path | None:
        if _ALIASES.get(typed := fold_name(line), typed) == "quit":
            return None
        if not (path := games.get(typed) or titles.get(typed.replace("/", "-"))):
            raise Refusal(f"{quote(typed)} is not in the list")
        read_game(path)  # so that a file that can't be read is refused here
        return path

    if path := await channel.ask("Type a game's number to step through it, or quit.", pick):
        await step_through(channel, path)


def _row(entry: Listed) -> str:
    game = entry.game
    if not game.readable:
        return f"{game.title}: can't be read: {game.problem}."
    date = "bundled" if game.bundled else time.strftime("%Y-%m-%d", time.localtime(game.started))
    notes = [date, ", ".join(game.players), counted(game.turns, "turn"), game.ending]
    notes += [entry.relation, game.problem or ""]
    return f"{game.title}: {'; '.join(filter(None, notes))}."


def _number(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise Refusal(f"that needs a whole number, not {quote(text)}")
    return int(text)
