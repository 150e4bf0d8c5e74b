"""Prose for screen readers: whole sentences, one a line, with no symbols to spell out."""

from collections.abc import Sequence

from engine import Step
from engine import happenings as h
from engine.board import HOME_TILE, LAST_TILE
from engine.cards import CARD_AT
from engine.refusals import pending
from engine.standings import standings
from fool_tui.analysis.ending import ending_of
from fool_tui.lines import look_ups as look
from fool_tui.lines.voice import ALIASES, Help, Voice
from fool_tui.storage.paths import shell_word
from fool_tui.storage.story import score_words
from fool_tui.storage.toml_file import plain_word
from fool_tui.table.answers import MAX_ANSWER
from fool_tui.table.clock import in_words
from fool_tui.table.commands import Command, CommandType, HandOver, PlayOn, with_argument, word_of
from fool_tui.table.tasks import in_thread
from fool_tui.table.updates import Appended, Farewell, Notice, Reply, Rewound, Said
from fool_tui.table.views import GameView, RoomView, View
from fool_tui.words.ending import BACKED_OUT
from fool_tui.words.narrator import tell
from fool_tui.words.outcomes import option_outcome
from fool_tui.words.phrases import listed
from fool_tui.words.prompts import option_label, prompt
from fool_tui.words.tiles import card_effect, card_meaning

_LOBBY_ALIASES = {"accept": "go", "join": "go", "games": "list", "whoami": "account"}
_ALIASES = ALIASES | _LOBBY_ALIASES | {"u": "undo"}


class PlainVoice(Voice):
    hint = ". Type help for the commands"

    def command(self, line: str, kinds: Sequence[CommandType]) -> Command | None:
        # An input method may type a wide space, and wide letters.
        typed, argument, *_ = *line.strip().split(maxsplit=1), "", ""
        word = plain_word(typed).removeprefix("/")
        word = _ALIASES.get(word, word)
        if len(line) > MAX_ANSWER or not word:
            return None
        if word == "help":
            return Help()
        if word in look.LOOK_UPS and look.LookUp in kinds:
            return look.LookUp(word, argument)
        return next((with_argument(k, argument) for k in kinds if word_of(k) == word), None)

    def help(self, view: View, kinds: Sequence[CommandType]) -> None:
        words = {GameView: tuple(look.LOOK_UPS), RoomView: ("where", "rules")}.get(type(view), ())
        commands = (kind.help for kind in kinds if kind.help and view.can(kind))
        self.channel.send("Commands:", *(look.LOOK_UPS[word] for word in words), *commands)

    def room(self, view: RoomView, before: RoomView | None) -> None:
        told = look.describe_room(before) if before else []
        self.channel.send(*(line for line in look.describe_room(view) if line not in told))
        if not before:
            when = "everyone is here" if view.roster.series else "the seats are full"
            self.channel.send(f"The game begins when {when}. Type help for commands.")

    def begin(self, view: GameView) -> None:
        history, send = view.history, self.channel.send
        send("Fool's Journey.", *look.describe_game(view))
        if view.over:
            return
        header = view.recording.header
        if header.daily:
            send(f"This is daily journey {header.daily.number}: one try, with no take-backs.")
        if header.clock:
            send(f"The clock gives {in_words(header.clock)} for each answer.")
        if header.series:
            send(f"This is game {header.series.number}. Score: {score_words(view.recording)}.")
        elif not history.count:
            send(
                f"Race from tile 1 out to {LAST_TILE}, then come back to stop on {HOME_TILE}.",
                "Cards, footsteps and arrows on the way help or hinder; each is told as it acts.",
            )
            if header.setup.rules.move == "either":
                send("This is Free will: after a roll, you choose to move by one die or by both.")
        send("The game saves itself. Type help for the commands, or quit to stop for now.")
        if history.count:
            send(f"Going on in turn {history.state.turn_number}.", *look.whereabouts(history.state))
        else:
            self._tell(history.steps[0])

    def move(self, view: GameView, update: Appended | Rewound) -> None:
        if isinstance(update, Appended):
            self._tell(update.step)
            return
        state = view.history.state
        back = f"{update.text} The game goes back, to turn {state.turn_number}.".strip()
        self.channel.send(back, *look.whereabouts(state))

    def presence(self, view: GameView, before: GameView | None) -> None:
        names, send = view.names, self.channel.send
        gone = view.absent - before.absent if before else view.absent
        for seat in sorted(gone) if view.can(HandOver) else ():
            send(f"To let a bot take {names[seat]}'s seat, type: bot {names[seat]}")
        if view.watchers and not before:  # those who come later are announced
            send(f"Watching: {listed(view.watchers)}.")
        awaited = _others_awaited(view)
        people = [names[seat] for seat in sorted(awaited) if not view.recording.bot_level(seat)]
        if people and (not before or awaited != _others_awaited(before)):
            send(f"Waiting for {listed(people)}.")

    def ask(self, view: GameView) -> None:
        if view.held:
            elsewhere = "save and a path on another disk to go on there"
            self.channel.send(f"The game is held. Type {elsewhere}, retry to try again, or quit.")
        elif view.can(PlayOn):
            counts = view.win_would_count
            self.channel.send(
                "Everyone else has resigned." if counts else BACKED_OUT,
                "1. win: take the win now." if counts else "1. win: end the game now.",
                "2. play: play on against the bots.",
                "Type the number or the word.",
            )
        else:
            self._ask(view)

    def _ask(self, view: GameView) -> None:
        state, send = view.history.state, self.channel.send
        question = pending(state)
        who = f"{state.setup.names[question.seat]}, {look.pawn_place(state.pawns[question.seat])}"
        send(*look.describe_stakes(state))
        if not question.dice:
            send(f"{who}: {prompt(state)}")
            for number, option in enumerate(question.options, 1):
                outcome = option_outcome(state, option) or "nothing moves"
                send(f"{number}. {option_label(question, option)}: {outcome}.")
            send(f"Type the number or {'name' if question.about == 'player' else 'the word'}.")
        elif not view.manual_dice:
            send(f"{who}: {prompt(state)}. Press Enter.")
        else:
            faces = "both faces, such as 3 4" if question.dice == 2 else "the face"
            send(f"{who}: {prompt(state)}. Type {faces}.")

    def tell(self, news: Said | Notice | Reply) -> None:
        match news:
            case Said(name=name, text=text):
                self.channel.send(f"{name} says: {text}")
            case Notice(text=text):
                self.channel.send(text)
            case _:
                self.channel.send(*news.prose())

    def error(self, text: str) -> None:
        self.channel.sorry(text)

    async def end(self, view: GameView, farewell: Reply | None) -> None:
        state, send = view.history.state, self.channel.send
        names, path = state.setup.names, view.path and shell_word(view.path)
        if isinstance(farewell, Farewell):
            resume = farewell.resume and f"{farewell.resume} --plain"
            self.tell(Farewell(farewell.notice, resume))
            return
        recording = view.recording
        ending = await in_thread(ending_of, recording, view.claimed)
        if ending.cards:
            send("", "The cards that shaped this journey:")
        for card, _, _, deed in ending.cards:
            send(f"{card.name}. {card_meaning(card)} {deed.text(names)}")
        for one in ending.mistakes:
            send(f"In turn {one.turn} you chose {one.taken.label}. {one.verdict()} {one.reason}")
        if path and ending.mistakes:
            send(f"To try these again: fool replay {path} --plain, and then type try.")
        if path:
            send(f"For its luck and turning points: fool analyse {path}")
            send(f"To hear it again: fool replay {path} --plain")
        if view.claimed and not recording.result.free_will:
            how = "fool play --rule move=either" if path else "open a table, and set move=either"
            send(f"For a choice in every turn, try Free will: {how}")
        if state.winner is not None:
            for rank, seat in enumerate(standings(state), 1):
                send(f"Place {rank}: {names[seat]}, on {state.pawns[seat].tile}.")
        if series := recording.header.series:
            send(f"The score after game {series.number}: {score_words(recording)}.")
        if ending.share:
            send("To share with friends:", *ending.share)
        send(f"Game over: {recording.result.ending} in turn {state.turn_number}.")

    def _tell(self, step: Step) -> None:
        setup = step.state.setup
        for happening in step.happenings:
            if line := tell(happening, step):
                text = line.text(setup.names)
                if isinstance(happening, h.TileActed) and happening.tile in CARD_AT:
                    text += f" The card says: {card_effect(CARD_AT[happening.tile], setup.rules)}"
                self.channel.send(*([""] if line.tone == "turn" else []), text)


def _others_awaited(view: GameView) -> frozenset[int]:
    return frozenset() if view.question else view.awaited - view.seats
