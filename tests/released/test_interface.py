"""A program written against release 1.0 still finds every name, flag and JSON key."""

import json
import re
import sys
from pathlib import Path

from tests.support.piped import messages, run_fool

PUBLIC_API = Path(__file__).with_name("public_api.py").read_text("utf-8")
# One process for all the pages, since each would take as long as this does.
ALL_HELP = r"""
import contextlib, io, json, re
from fool_tui.cli import main
def page(*command):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        main([*command, "--help"])
    return text.getvalue()
commands = re.findall(r"^    ([a-z]+)\b", page(), re.M)
print(json.dumps({"": page(), **{command: page(command) for command in commands}}))
"""


def today(code):
    done = run_fool("-c", code, program=[sys.executable])
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_release_runs_its_own_code_even_from_inside_the_checkout(release):
    checkout = Path(__file__).parents[2]
    done = release.run(
        "verify",
        "full-table",
        cwd=checkout,
        env={"PYTHONPATH": str(checkout), "PYTHONVERBOSE": "1"},
    )
    assert done.returncode == 0
    loaded = re.findall(r"^# code object from '?(.*/(?:engine|fool_tui)/.*)", done.stderr, re.M)
    assert any("verify" in path for path in loaded)
    assert [path for path in loaded if not path.startswith(str(release.folder))] == []
    assert release.python("import engine; print(engine.__file__)").startswith(str(release.folder))


def test_every_name_attribute_and_parameter_of_the_api_page_is_still_there(release):
    page = (release.folder / "docs" / "api.md").read_text("utf-8")
    quoted = " ".join(re.findall(r"`([^`\n]+)`", page))
    named, called = set(re.findall(r"\w+", quoted)), set(re.findall(r"(\w+)\(", quoted))
    old, new = json.loads(release.python(PUBLIC_API)), json.loads(today(PUBLIC_API))
    assert {"engine.History", "engine.odds.review", "engine.happenings.Won"} <= old.keys()
    assert old.keys() - new.keys() == set()
    for name, was in old.items():
        for part in ("members", "bases"):
            assert set(was[part]) & named <= set(new[name][part]), name
        if name.rpartition(".")[2] in called:
            check_calls_still_fit(name, was["parameters"], new[name]["parameters"])


def check_calls_still_fit(name, old, new):
    """Each parameter is its name, its kind, and whether it has a default."""
    in_order = [each[:2] for each in old if each[1] != "KEYWORD_ONLY"]
    assert [each[:2] for each in new[: len(in_order)]] == in_order, name
    assert {each[0] for each in old} <= {each[0] for each in new}, name
    required = [{word for word, _, default in side if not default} for side in (old, new)]
    assert required[1] <= required[0], name


def test_the_examples_of_the_api_page_still_run(release):
    page = (release.folder / "docs" / "api.md").read_text("utf-8")
    game, refusal = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert " wins " in today(game)
    assert "Ann" in today(refusal)


def flags(page):
    """Each flag of a help page, and the values that it lists: None if it takes no value."""
    found = {}
    for line in re.findall(r"^  (-\S+(?: \S+)*)", page, re.M):
        value = re.search(r" ([^-\s]\S*)$", line)
        listed = value and set(re.findall(r"[a-z]+", value[1]))
        found |= dict.fromkeys(re.findall(r"(?:^|, )(--?[\w-]+)", line), listed)
    return found


def test_every_command_flag_and_listed_value_of_the_help_is_still_there(release):
    old, new = json.loads(release.python(ALL_HELP)), json.loads(today(ALL_HELP))
    assert len(old) == 14
    assert flags(old["export"])["--format"] == {"text", "json", "cast"}
    for command, page in old.items():
        now = flags(new[command])
        for flag, values in flags(page).items():
            assert flag in now, f"fool {command} {flag}"
            assert (now[flag] is None) == (values is None), f"fool {command} {flag}"
            assert values is None or values <= now[flag], f"fool {command} {flag}"


def shape(value, path=""):
    """The path of every key in this JSON."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from shape(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from shape(inner, path)


def test_every_key_of_the_json_results_is_still_there(release):
    players = ("--players", "Ann,Bob,Cy", "--start", "Bob=30,Cy=60", "--dice", "manual")
    for command, typed in [
        (("play", *players), '3 4\nnobody\nCy\n{"do": "take_back"}\n'),
        (("verify", "short-and-sharp", "no-such-game"), ""),
        (("analyse", "short-and-sharp"), ""),
    ]:
        old, new = (run(*command, "--json", typed=typed) for run in (release.run, run_fool))
        assert old.stdout
        assert new.returncode == old.returncode
        assert set(shape(messages(old.stdout))) - set(shape(messages(new.stdout))) == set()
