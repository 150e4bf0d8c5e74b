"""Prose for screen readers: whole sentences, one a line, with no symbols to spell out."""

from pathlib import Path

from engine import Step
from engine import happenings as h
from engine.board import HOME_TILE, LAST_TILE
from engine.cards import CARD_AT
from engine.refusals import pending
from engine.standings import standings
from fool_tui.lines import plain_commands
from fool_tui.lines.channel import Channel
from fool_tui.lines.descriptions import (
    describe_game,
    describe_room,
    describe_stakes,
    pawn_place,
    whereabouts,
)
from fool_tui.lines.voice import Command, Voice
from fool_tui.storage.errors import show_path
from fool_tui.storage.paths import shell_word
from fool_tui.storage.story import score_words
from fool_tui.table.clock import in_words
from fool_tui.table.farewell import farewell
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Appended, Rewound
from fool_tui.words.narrator import tell
from fool_tui.words.outcomes import option_outcome
from fool_tui.words.phrases import listed
from fool_tui.words.prompts import option_label, prompt
from fool_tui.words.tiles import card_effect


class PlainVoice(Voice):
    hint = ". Type help for the commands"

    def __init__(self, channel: Channel) -> None:
        super().__init__(channel)
        self.forget()

    def forget(self) -> None:
        self._room: list[str] = []
        self._absent: frozenset[int] = frozenset()
        self._awaited: frozenset[int] = frozenset()

    def command(self, line: str) -> Command | None:
        return plain_commands.parse(line)

    def look_up(self, command: Command, place: Place | RoomPlace) -> None:
        self.channel.send(*plain_commands.look_up(command, place))

    def room(self, room: RoomPlace) -> None:
        lines = describe_room(room)
        self.channel.send(*(line for line in lines if line not in self._room))
        if not self._room:
            when = "everyone is here" if room.roster.series else "the seats are full"
            self.channel.send(f"The game begins when {when}. Type help for commands.")
        self._room = lines or self._room

    def begin(self, place: Place) -> None:
        history, send = place.history, self.channel.send
        send("Fool's Journey.", *describe_game(place))
        if place.over:
            return
        header = place.recording.header
        if header.clock:
            send(f"The clock gives {in_words(header.clock)} for each answer.")
        if header.series:
            send(f"This is game {header.series.number}. Score: {score_words(place.recording)}.")
        elif not history.count:
            send(
                f"Race from tile 1 out to {LAST_TILE}, then come back to stop on {HOME_TILE}.",
                "Cards, footsteps and arrows on the way help or hinder; each is told as it acts.",
            )
        send("The game saves itself. Type help for the commands, or quit to stop for now.")
        if history.count:
            send(f"Going on in turn {history.state.turn_number}.", *whereabouts(history.state))
        else:
            self._tell(history.steps[0])

    def event(self, place: Place, update: Appended) -> None:
        self._tell(update.step)

    def rewound(self, place: Place, update: Rewound) -> None:
        state = place.history.state
        back = f"{update.text} The game goes back, to turn {state.turn_number}.".strip()
        self.channel.send(back, *whereabouts(state))

    def presence(self, place: Place) -> None:
        names, absent = place.history.setup.names, place.absent
        awaited = place.awaited - place.seats if place.my_question is None else frozenset()
        for seat in sorted(absent - self._absent) if place.can("hand_over") else ():
            self.channel.send(f"To let a bot take {names[seat]}'s seat, type: bot {names[seat]}")
        people = [
            names[seat] for seat in sorted(awaited) if place.recording.bot_level(seat) is None
        ]
        if people and awaited != self._awaited:
            self.channel.send(f"Waiting for {listed(people)}.")
        self._absent, self._awaited = absent, awaited

    def ask(self, place: Place) -> None:
        state, send = place.history.state, self.channel.send
        question = pending(state)
        who = f"{state.setup.names[question.seat]}, {pawn_place(state.pawns[question.seat])}"
        send(*describe_stakes(state))
        if not question.dice:
            send(f"{who}: {prompt(state)}")
            for number, option in enumerate(question.options, 1):
                outcome = option_outcome(state, option) or "nothing moves"
                send(f"{number}. {option_label(question, option)}: {outcome}.")
            send(f"Type the number or {'name' if question.about == 'player' else 'the word'}.")
        elif not place.manual_dice:
            send(f"{who}: {prompt(state)}. Press Enter.")
        else:
            faces = "both faces, such as 3 4" if question.dice == 2 else "the face"
            send(f"{who}: {prompt(state)}. Type {faces}.")

    def offer_win(self, place: Place) -> None:
        self.channel.send(
            "Everyone else has resigned.",
            "1. win: take the win now.",
            "2. play: play on against the bots.",
            "Type the number or the word.",
        )

    def ask_where_to_save(self, place: Place) -> None:
        elsewhere = "save and a path on another disk to go on there"
        self.channel.send(f"The game is held. Type {elsewhere}, retry to try again, or quit.")

    def said(self, name: str, text: str) -> None:
        self.channel.send(f"{name} says: {text}")

    def notice(self, text: str) -> None:
        self.channel.send(text)

    def error(self, text: str) -> None:
        self.channel.send(f"Sorry, {text}{'' if text.endswith(('.', '?', '!')) else '.'}")

    def saved(self, path: Path, moved: bool) -> None:
        what = "The game now saves itself in" if moved else "A copy is saved as"
        self.channel.send(f"{what} {show_path(path)}")

    def end(self, place: Place) -> None:
        state, send = place.history.state, self.channel.send
        names, path = state.setup.names, place.path and shell_word(place.path)
        if not place.over:
            send(farewell(place, "--plain"))
            return
        recording, turn = place.recording, state.turn_number
        if path:
            send(f"For its luck and turning points: fool analyse {path}")
            send(f"To hear it again: fool replay {path} --plain")
        if state.winner is not None:
            for rank, seat in enumerate(standings(state), 1):
                send(f"Place {rank}: {names[seat]}, on {state.pawns[seat].tile}.")
        if recording.header.series:
            send(
                f"The score after game {recording.header.series.number}: {score_words(recording)}."
            )
        send(f"Game over: {recording.result.ending} in turn {turn}.")

    def _tell(self, step: Step) -> None:
        setup = step.state.setup
        for happening in step.happenings:
            if line := tell(happening, step):
                text = line.text(setup.names)
                if isinstance(happening, h.TileActed) and happening.tile in CARD_AT:
                    text += f" The card says: {card_effect(CARD_AT[happening.tile])}"
                self.channel.send(*([""] if line.tone == "turn" else []), text)
