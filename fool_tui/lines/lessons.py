"""What a plain replay says about choices and throws, and its "try it again"."""

from functools import partial

from engine import FoolError, Refusal, Throw
from engine.refusals import pending
from fool_tui.analysis.choices import Decision, Option, decision_at, find_mistakes
from fool_tui.analysis.practice import Practice
from fool_tui.lines.channel import Channel
from fool_tui.storage.recording import Recording
from fool_tui.storage.story import tiles_line
from fool_tui.table.answers import parse_answer
from fool_tui.table.roster import seat_named
from fool_tui.words.luck import throw_luck
from fool_tui.words.prompts import prompt


def option_lines(decision: Decision) -> list[str]:
    lines = []
    for option in decision.options:
        tags = {"taken": option is decision.taken, "best": option is decision.best}
        chance = ", ".join([f"{option.chance:.1%} to win", *filter(tags.get, tags)])
        lines.append(f"Option {option.label}: {chance}; {option.outcome}.")
    return lines


def choice_lines(recording: Recording, number: int) -> list[str]:
    """The options and the verdict if the event is a choice, or else no lines."""
    if not (decision := decision_at(recording, number)):
        return []
    return [*option_lines(decision), f"{decision.verdict()} {decision.reason}".strip()]


def what_else(recording: Recording, number: int) -> list[str]:
    steps = recording.history.steps
    if (event := steps[number].event) is None:
        raise Refusal("nothing has happened yet; go to a step first")
    if isinstance(event, Throw):
        return throw_luck(steps[number - 1].state, event)
    return choice_lines(recording, number)


def mistake_lines(recording: Recording) -> list[str]:
    return [
        f"Turn {one.turn}, step {one.number}: {one.account} {one.reason}"
        for one in find_mistakes(recording)
    ] or ["Nobody made a mistake."]


async def try_again(channel: Channel, recording: Recording, name: str) -> None:
    """Ask the named player's mistakes again; with no name, those of the first person with any."""
    setup = recording.header.setup
    named = seat_named(setup.names, name) if name else None
    mistakes = [one for one in find_mistakes(recording) if named in (None, one.seat)]
    if not mistakes:
        who = "everyone" if named is None else setup.names[named]
        raise Refusal(f"{who} played without a mistake")
    people = [seat for seat, one in enumerate(setup.players) if not one.bot]
    practice = Practice(mistakes, people)
    while decision := practice.current:
        state = decision.state
        channel.send(
            f"Mistake {practice.place + 1} of {len(practice.mistakes)}, turn {state.turn_number}.",
            tiles_line(recording, decision.number - 1),
            f"{setup.names[decision.seat]}, {prompt(state)}",
            *(f"{n}. {one.label}: {one.outcome}." for n, one in enumerate(decision.options, 1)),
        )
        question = "Type an option or its number, or stop."
        if not (option := await channel.ask(question, partial(_option_named, decision))):
            break
        tried = practice.answer(option)
        channel.send(practice.feedback(), practice.reason(), *option_lines(tried))
        practice.go_on()
    channel.send(*([practice.score()] if practice.place else []), "Back in the replay.")


def _option_named(decision: Decision, line: str) -> Option | None:
    try:
        answer = parse_answer(line, pending(decision.state), manual_dice=False)
    except FoolError:
        if line.strip().lower() in ("stop", "quit", "q"):  # only now: a player may be called Stop
            return None
        raise
    return next(one for one in decision.options if one.name == answer)
