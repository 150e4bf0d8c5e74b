"""A program written against a release still finds every name, flag and JSON key."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.piped import run_fool

HERE = Path(__file__).parent


def python(code, **how):
    done = run_fool("-", typed=code, program=[sys.executable], **how)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def new():
    return json.loads(python((HERE / "interface.py").read_text("utf-8"), cwd=HERE.parents[1]))


@pytest.fixture(params=["1.0", "1.1", "2.0"])
def old(request):
    return json.loads((HERE / request.param / "interface.json").read_text("utf-8"))


def test_every_name_attribute_and_parameter_of_the_api_page_is_still_there(old, new):
    assert {"engine.History", "engine.odds.review", "engine.happenings.Won"} <= old["api"].keys()
    for name, was in old["api"].items():
        now = new["api"][name]
        for part in ("members", "bases"):
            assert set(was[part]) <= set(now[part]), name
        if "parameters" in was:
            check_calls_still_fit(name, was["parameters"], now["parameters"])


def check_calls_still_fit(name, old, new):
    """Each parameter is its name, its kind, and whether it has a default."""
    in_order = [each[:2] for each in old if each[1] != "KEYWORD_ONLY"]
    assert [each[:2] for each in new[: len(in_order)]] == in_order, name
    assert {each[0] for each in old} <= {each[0] for each in new}, name
    required = [{word for word, _, default in side if not default} for side in (old, new)]
    assert required[1] <= required[0], name


def test_the_examples_of_the_api_page_still_run(old):
    printed = [python(example) for example in old["examples"]]
    if len(printed) != 1:  # 2.0 has one example, which asserts for itself
        game, refusal = printed
        assert " wins " in game
        assert "Ann" in refusal


def test_every_command_flag_and_listed_value_of_the_help_is_still_there(old, new):
    assert {"text", "json", "cast"} <= set(old["flags"]["export"]["--format"])
    for command, flags in old["flags"].items():
        now = new["flags"][command]
        for flag, values in flags.items():
            assert flag in now, f"fool {command} {flag}"
            assert (now[flag] is None) == (values is None), f"fool {command} {flag}"
            assert values is None or set(values) <= set(now[flag]), f"fool {command} {flag}"


def test_every_key_of_the_json_results_is_still_there(old, new):
    for command, was in old["json"].items():
        assert was["keys"]
        assert new["json"][command]["status"] == was["status"], command
        assert set(was["keys"]) - set(new["json"][command]["keys"]) == set(), command
