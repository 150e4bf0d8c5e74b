import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Player, Setup, SetupError
from engine.text import check_new_name, name_key
from tests.support.waiting import PATIENCE

ENGLAND, WALES = (
    "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in f"{code}\x7f")
    for code in ("gbeng", "gbwls")
)
ALIKE = [
    ("Ann", "Ann\u200b"),
    ("Ann", "\u200bann"),
    ("Ann", "A\u00adn\u2060n"),
    ("Ann", "Ann\ufe0f"),
    ("Ann", "Ann\u3164"),
    ("Ann", "Ann\u2800"),
    ("Ann", "Ann\U000e0041"),
    ("Ann", "Ａｎｎ"),
    ("Ann", "𝐀𝐧𝐧"),
    ("Ann", "\u0410nn"),
    ("Bob", "\u0412\u043eb"),
    ("Ivan", "\u0406van"),
    ("Eva", "E\u03bda"),
    ("Nick", "\u039dick"),
    ("Zoë", "Zo\u0451"),
    ("Mary Ann", "Mary\u00a0 Ann"),
    ("O'Hara", "O’Hara"),
    ("❤️x", "❤x"),
    ("カ", "力"),
]
DISTINCT = [
    "Ann", "Anne", "Ánn", "A nn", "Ali", "All", "Marn", "Mam", "Анна", "Аня", "Вера", "Νίκος",
    "علی\u200cرضا", "مریم", "שרה", "दिव्या", "दिव्य", "क्\u200dष", "李明", "李朋", "さくら", "민준",
    "민주", "น้ำ", "นำ", "👩\u200d💻", "👩\u200d🚀", "👍🏽", "👍🏿", "🇫🇷", "🇫🇮", ENGLAND, WALES,
]  # fmt: skip


@pytest.mark.parametrize(("name", "other"), ALIKE, ids=ascii)
def test_a_new_name_may_not_look_like_one_that_is_taken(name, other):
    assert name_key(name) == name_key(other)
    with pytest.raises(SetupError, match="looks just like"):
        check_new_name(other, ["Cy", name])
    assert len(Setup([Player(name), Player(other)]).names) == 2  # as a game from 1.0 may be


def test_capitals_are_compared_as_they_are_written():
    with pytest.raises(SetupError, match="looks just like"):
        check_new_name("\u0391\u039d\u039d", ["ANN"])


def test_real_scripts_and_emoji_keep_working():
    for place, name in enumerate(DISTINCT):
        check_new_name(name, DISTINCT[:place])


@pytest.mark.parametrize("name", ["\u3164", "\u2800\u2800", "\uffa0\u200b"], ids=ascii)
def test_a_name_that_draws_nothing_is_refused(name):
    with pytest.raises(SetupError, match="blank"):
        check_new_name(name, [])


@given(st.text(max_size=8))
def test_letter_case_never_makes_another_key(name):
    assert name_key(name) == name_key(name.lower())


def test_latin_names_never_load_the_table_of_look_alikes():
    code = "import sys, engine.text as t; t.check_new_name('Zoë', ['Ann']); print(*sys.modules)"
    assert b"confusable" not in subprocess.check_output(
        [sys.executable, "-c", code], timeout=PATIENCE
    )
