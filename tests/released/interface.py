"""Prints what a program may rely on in the checkout that is the current folder, as JSON.

At a release, store it: `python - < tests/released/interface.py > tests/released/N/interface.json`.
"""

import contextlib
import inspect
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import typing
from pathlib import Path

import engine
import engine.odds
from engine import happenings
from fool_tui.cli import main

PLAYERS = ("--players", "Ann,Bob,Cy", "--start", "Bob=30,Cy=60", "--dice", "manual")
JSON_RUNS = {
    "play": ((*PLAYERS, "--json"), '3 4\nnobody\nCy\n{"do": "take_back"}\n'),
    "verify": (("short-and-sharp", "no-such-game", "--json"), ""),
    "analyse": (("short-and-sharp", "--json"), ""),
    "export": (("short-and-sharp", "--format", "json"), ""),
    "simulate": (("--games", "2", "--json"), ""),
    "stats": (("--json",), ""),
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


def api(page):
    """The members, bases and parameters of each public name, as far as the page documents them."""
    quoted = " ".join(re.findall(r"`([^`\n]+)`", page))
    named, called = set(re.findall(r"\w+", quoted)), set(re.findall(r"(\w+)\(", quoted))
    for name, value in public():
        members = {*dir(value), *getattr(value, "__dataclass_fields__", ())}
        bases = {base.__name__ for base in getattr(value, "__mro__", ())}
        entry = {"members": sorted(members & named), "bases": sorted(bases & named)}
        if name.rpartition(".")[2] in called:
            parameters = inspect.signature(value).parameters.values()
            entry["parameters"] = [
                (p.name, p.kind.name, p.default is not p.empty) for p in parameters
            ]
        yield name, entry


def help_page(*command):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        main([*command, "--help"])
    return text.getvalue()


def flags(page):
    """Each flag of a help page, and the values that it lists: None if it takes no value."""
    found = {}
    for line in re.findall(r"^  (-\S+(?: \S+)*)", page, re.M):
        value = re.search(r" ([^-\s]\S*)$", line)
        listed = value and re.findall(r"[a-z]+", value[1])
        found |= dict.fromkeys(re.findall(r"(?:^|, )(--?[\w-]+)", line), listed)
    return found


def keys_in(value, path=""):
    """The path of every key in this JSON."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys_in(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys_in(inner, path)


def json_result(command):
    arguments, typed = JSON_RUNS[command]
    with tempfile.TemporaryDirectory() as home:
        if command == "stats":
            games = Path(home, "games")
            games.mkdir()
            for game in Path("tests/released/1.0/served/home/server/games").iterdir():
                (games / game.name).write_bytes(game.read_bytes())
        done = subprocess.run(
            [sys.executable, "-m", "fool_tui", command, *arguments],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"FOOL_HOME": home},
            timeout=120,
        )
    keys = set(keys_in(list(map(json.loads, done.stdout.splitlines()))))
    # Keys that are cards or numbers depend on the games that were played.
    fixed = sorted(key for key in keys if not re.search(r"\.cards\.|\.\d", key))
    return {"status": done.returncode, "keys": fixed}


def interface():
    page = Path("docs/reference/api.md").read_text("utf-8")
    commands = re.findall(r"^    ([a-z]+)\b", help_page(), re.M)
    return {
        "api": dict(api(page)),
        "examples": re.findall(r"^```python\n(.*?)^```", page, re.M | re.S),
        "flags": {"": flags(help_page()), **{name: flags(help_page(name)) for name in commands}},
        "json": {command: json_result(command) for command in JSON_RUNS if command in commands},
    }


if __name__ == "__main__":
    print(json.dumps(interface()))
