"""The daily journey: the same dice for everyone, one try, and a streak."""

import asyncio
import json
import re
from collections import defaultdict
from datetime import date
from pathlib import Path

import pytest

from engine import History, Throw
from fool_tui.server.commands import PlayDaily
from fool_tui.storage.recording import read_game
from fool_tui.table import commands as c
from fool_tui.table.chance import daily_chance
from fool_tui.table.daily import daily_header, daily_number
from fool_tui.table.home import branch
from tests.support.games import bot_event
from tests.support.lobby import finish, move
from tests.support.piped import messages

LOW, BOTH = "\nlow\n1\n" * 900, "\nboth\n1\n" * 900


def daily(fool, day, typed=LOW):
    return messages(fool("daily", "--date", f"2026-12-{day}", "--json", typed=typed).out)


def throws(number, level):
    """Each seat's faces by what they were thrown for, where a bot of this level chooses."""
    history, found = History(daily_header("Ann", number, None).setup), defaultdict(list)
    while question := history.state.question:
        history.append(event := bot_event(history.state, level, daily_chance(number, history)))
        if isinstance(event, Throw):
            found[event.seat, question.kind].append(event.faces)
    return found


def test_a_journey_is_not_copied_for_a_second_try(fool, tmp_path):
    lines = daily(fool, 29, json.dumps({"do": "save", "file": str(tmp_path / "peek.fool")}) + "\n")
    assert any("one try" in line.get("error", "") for line in lines)
    assert not (tmp_path / "peek.fool").exists()


def test_the_dice_are_the_same_whatever_is_chosen():
    kinds = set()
    for number in range(1, 21):
        careless, careful = throws(number, "random"), throws(number, "casual")
        assert careless != careful
        for key in careless.keys() & careful.keys():
            kinds.add(key[1])
            for one, other in zip(careless[key], careful[key], strict=False):
                assert one[: len(other)] == other[: len(one)]
    assert kinds == {"roll", "arrow", "duel"}


def test_the_first_try_counts(fool, home):
    begun = daily(fool, 29, '\n1\n{"do": "take_back"}\n')
    assert "take-backs off" in next(line["error"] for line in begun if "error" in line)
    assert begun[0]["game"]["rules"]["move"] == "either"
    assert [player["bot"] for player in begun[0]["game"]["players"]] == [None, "expert"]
    resumed = daily(fool, 29)
    assert resumed[0]["game"]["events"] == max(line.get("event", 0) for line in begun)
    (home / "games" / "daily-6.fool").rename(home / "games" / "renamed.fool")
    stored = read_game(Path(__file__).parents[1] / "released/2.0/daily/daily-6.fool")
    assert begun[2]["faces"] == list(stored.history.events[0].faces)
    assert daily(fool, 29, BOTH)[1:] == resumed[-1:]
    assert resumed[-1]["daily"]["number"] == 6
    assert re.fullmatch(
        r"Fool's Journey, daily 6: (won|lost) in turn \d+\.\n"
        r"\d+ of \d+ choices right\. Streak: 1 day\.",
        resumed[-1]["daily"]["share"],
    )
    assert resumed[-1]["daily"]["share"] in fool("daily", "--date", "2026-12-29").out
    assert messages(fool("stats", "--json").out)[0]["games"] == 1


def test_a_streak_is_broken_by_a_gap_or_by_giving_up(fool):
    gives_up = '\n1\n{"do": "resign"}\n'
    days = {24: LOW, 25: LOW, 27: LOW, 28: gives_up, 29: LOW}
    shares = [daily(fool, day, typed)[-1]["daily"]["share"] for day, typed in days.items()]
    assert [int(share.split()[-2]) for share in shares] == [1, 2, 1, 0, 1]


def test_a_rematch_a_branch_and_an_import_are_ordinary_games(fool, home, monkeypatch):
    daily(fool, 29)
    assert "daily" not in messages(fool("rematch", "--json", typed=LOW).out)[-1]
    branched = branch(read_game(home / "games" / "daily-6.fool"), 2)
    branched.close()
    assert branched.recording.header.daily is None
    assert fool("export", "daily-6", "-o", "friend.jsonl").status == 0
    monkeypatch.setenv("FOOL_HOME", str(home / "mine"))
    assert fool("import", "friend.jsonl", "-o", home / "mine/games/friend.fool").status == 0
    assert daily(fool, 29, "")[0]["game"]["events"] == 0


@pytest.mark.parametrize("day", ["2026-12-23", "tomorrow", "2027-02-30"])
def test_a_day_without_a_journey_is_refused(fool, day):
    run = fool("daily", "--date", day)
    assert (run.status, "2026-12-24" in run.err) == (2, True)


async def test_a_guest_has_one_private_try_a_day(house, monkeypatch):
    today = 6
    monkeypatch.setattr("fool_tui.server.tables.rooms.daily_number", lambda: today)
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    first, again = await asyncio.gather(ann.do(PlayDaily()), ann.do(PlayDaily()))
    assert first.table is again.table
    assert (first.view().hints, first.view().can(c.TakeBack)) == (False, False)
    assert bob.view().tables == []
    await move(first)
    other = await bob.do(PlayDaily())
    await move(other)
    assert other.table is not first.table
    assert other.view().history.events[0] == first.view().history.events[0]
    await finish(first)
    await house.result_of(first)
    await house.restart()
    ann = await house.visit("Ann")
    result = (await ann.do(PlayDaily())).view()
    assert (result.over, result.history.events) == (True, first.view().history.events)
    today = 7
    assert (await ann.do(PlayDaily())).view().recording.header.daily.streak == 2


def test_the_numbers_begin_on_the_first_day():
    assert [daily_number(date(2026, 12, 24)), daily_number(date(2027, 1, 1))] == [1, 9]
