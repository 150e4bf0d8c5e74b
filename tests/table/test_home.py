import asyncio
import random
from collections import Counter

import pytest

from engine import Player, Refusal, Setup, start
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.table import commands as c
from fool_tui.table.chance import chance_for, throw
from fool_tui.table.home import home_place
from fool_tui.table.pace import PACES
from fool_tui.table.roster import with_bots
from fool_tui.table.updates import Appended, Rewound
from fool_tui.words.phrases import counted
from tests.support import waiting
from tests.support.games import new_game, setup_of
from tests.support.places import give

WITH_BOTS = Setup(with_bots([Player("Ann")], ["random", "casual"]))


async def my_turn(table):
    await waiting.until(lambda: table.view().question or not table.view().history.state.question)


async def play(table, until=lambda state: False):
    """Answer with the first option until the game ends or `until` holds, and close."""
    table.start()
    await my_turn(table)
    while (question := table.view().question) and not until(table.view().history.state):
        await give(table, question.options[0] if question.options else None)
        await my_turn(table)
    await table.close()
    return table.view().history.events


async def test_a_seed_gives_one_game_whatever_else_runs_in_the_process():
    alone = await play(new_game(WITH_BOTS, seed=5))
    random.seed(1)
    games = [play(new_game(WITH_BOTS, seed=seed)) for seed in (5, 6, None, 5)]
    first, other, unseeded, second = await asyncio.gather(*games)
    assert first == second == alone
    assert alone not in (other, unseeded)


async def test_a_game_resumed_mid_duel_goes_on_with_the_same_dice():
    setup = setup_of(Ann=1, Bob=1, Cy=1, Di=1)
    whole = await play(new_game(setup, seed=3))
    table = new_game(setup, seed=3)
    await play(table, lambda state: state.question.kind == "duel" and state.question.held)
    assert table.view().history.state.question.kind == "duel"
    resumed = home_place(GameFile.open(table.view().path))
    assert resumed.view().history.state == table.view().history.state
    assert await play(resumed) == whole


def test_seeded_dice_never_change():
    # Saved games hold only the seed, so these are part of what is released.
    faces = [throw(start(WITH_BOTS), chance_for(3, number)).faces for number in (1, 2)]
    assert faces == [(3, 5), (4, 1)]


def test_seeded_dice_are_even():
    state = start(WITH_BOTS)
    counts = Counter(throw(state, chance_for(0, number)).faces for number in range(7200))
    assert len(counts) == 36
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 66.6  # chi-square, 0.1%


async def test_an_event_is_on_disk_before_it_is_published():
    table, seen = new_game(WITH_BOTS, seed=1), []
    table.subscribe(lambda update: seen.append((update.number, read_game(table.view().path))))
    await play(table, lambda state: state.turn_number > 6)
    assert len(seen) >= 6
    assert all(number == recording.history.count for number, recording in seen)


async def test_a_take_back_undoes_the_bots_replies_too_and_is_recorded():
    table, updates = new_game(WITH_BOTS, dice="manual"), []
    table.subscribe(updates.append)
    table.start()
    with pytest.raises(Refusal, match="nothing to take back"):
        await table.do(c.TakeBack())
    await give(table, (1, 1))
    await waiting.until(lambda: table.view().history.count >= 2)
    later = counted(table.view().history.count - 1, "move")
    await table.do(c.TakeBack())
    assert (type(updates[0]), updates[-1]) == (
        Appended,
        Rewound(0, f"Took back Ann's throw of 1+1, and {later} after it."),
    )
    await give(table, (2, 2))
    await table.close()
    assert read_game(table.view().path).history.events == [(0, (2, 2))]


async def test_a_take_back_in_a_seeded_game_brings_the_same_dice():
    table = new_game(setup_of(Ann=1, Bob=1), seed=9)
    await give(table)
    first = table.view().history.events
    await table.do(c.TakeBack())
    await give(table)
    await table.close()
    assert table.view().history.events == first


async def test_nobody_answers_for_a_bot_and_hurry_cuts_its_pause():
    table = new_game(WITH_BOTS, dice="manual")
    table.pace = PACES["slow"]._replace(beat=3600)
    table.start()
    await give(table, (1, 1))
    with pytest.raises(Refusal, match="for Page to answer"):
        await give(table, (1, 1))
    await table.do(c.Hurry())
    await waiting.until(lambda: table.view().history.count >= 2)
    await table.close()


@pytest.mark.parametrize(("dice", "answer"), [("computer", (6, 6)), ("manual", None)])
async def test_the_wrong_kind_of_dice_is_refused(dice, answer):
    table = new_game(WITH_BOTS, dice=dice)
    with pytest.raises(Refusal):
        await give(table, answer)
    await table.close()
    assert read_game(table.view().path).history.count == 0


def test_bots_take_names_that_are_free():
    players = with_bots([Player("page")], ["casual"] * 2)
    assert [player.name for player in players] == ["page", "Knight", "Queen"]
