"""Short ways to write down a game."""

from engine import CLASSIC, Choice, History, HouseRules, Player, Setup, Throw, make_bot
from fool_tui.storage.records import Header
from fool_tui.table.chance import chance_for, throw
from fool_tui.table.home import begin


def setup_of(board=CLASSIC, rules=None, **starts):
    """setup_of(Ann=1, Bob=30, rules={"ending": "exact"})"""
    players = [Player(name, start=tile) for name, tile in starts.items()]
    return Setup(players, board, HouseRules(**rules or {}))


def played(setup, *answers):
    """The history after answers such as "3 4" or "Cy"."""
    return answered(History(setup), *answers)


def answered(history, *answers):
    for answer in answers:
        question = history.state.question
        if question.dice:
            history.append(Throw(question.seat, tuple(map(int, answer.split()))))
        else:
            history.append(Choice(question.seat, answer))
    return history


def new_game(setup, dice="computer", seed=None, path=None):
    return begin(Header(setup, dice, seed), path)


def bot_event(state, level, rng):
    if state.question.dice:
        return throw(state, rng)
    return Choice(state.question.seat, make_bot(level).decide(state, rng))


def random_game(setup, seed, most=None):
    """A game of random choices, to its end or to `most` events."""
    history = History(setup)
    while history.state.question and history.count != most:
        history.append(bot_event(history.state, "random", chance_for(seed, history.count + 1)))
    return history


def position(*answers, pawns=None, last=None, **setup):
    """The last step of a game whose pawns start as given, such as {0: {"shield": True}}."""
    history = History(setup_of(**setup))
    first = history.steps[0]
    changed = [
        p._replace(**(pawns or {}).get(seat, {})) for seat, p in enumerate(first.state.pawns)
    ]
    history.steps[0] = first._replace(
        state=first.state._replace(pawns=tuple(changed), last_special=last)
    )
    return answered(history, *answers).steps[-1]
