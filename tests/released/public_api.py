"""Prints the public API of whichever `engine` is imported, as JSON, to compare two versions."""

import inspect
import json
import typing

import engine
import engine.odds
from engine import happenings


def describe(value):
    fields = getattr(value, "__dataclass_fields__", ())
    members = [*dir(value), *fields]
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        parameters = ()
    return {
        "members": members,
        "bases": [base.__name__ for base in getattr(value, "__mro__", ())],
        "parameters": [(p.name, p.kind.name, p.default is not p.empty) for p in parameters],
    }


def public():
    for module in (engine, engine.odds):
        for name in module.__all__:
            yield f"{module.__name__}.{name}", getattr(module, name)
    for kind in typing.get_args(happenings.Happening):
        yield f"engine.happenings.{kind.__name__}", getattr(happenings, kind.__name__)
    # Some attributes exist only on instances, and a card's class has no public name.
    history = engine.History(engine.Setup([engine.Player(name) for name in "ABC"]))
    history.append(engine.Throw(0, (3, 4)))
    yield "a history", history
    yield "a set-up", history.state.setup
    yield "a card", history.state.question.card
    yield "a bot", engine.make_bot("casual")


print(json.dumps({name: describe(value) for name, value in public()}))
