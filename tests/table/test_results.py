"""At every kind of table, a result goes to whoever earned it."""

import pytest

from fool_tui.analysis.stats import count
from fool_tui.table import commands as c
from fool_tui.table import table
from tests.support.lan_tables import answer, play
from tests.support.lobby import FREE_WILL, move
from tests.support.waiting import until
from tests.table.conftest import QUICK, on_disk, time_out


def marks(place):
    return [seat.mark for seat in on_disk(place).result.seats]


async def test_a_resignation_is_a_loss_in_the_resigners_own_file_at_once(venue):
    ann, bob = await venue.open("Ann", "Bob")
    await play([ann, bob], to=1)
    await ann.do(c.Resign("Ann"))
    await until(lambda: marks(ann) == ["loss", None])
    players = count([on_disk(ann).result])["players"]
    assert {name: tally["last_games"] for name, tally in players.items()} == {"Ann": [False]}


async def test_to_resign_before_the_first_answer_is_to_back_out(venue):
    ann, bob = await venue.open("Ann", "Bob")
    await ann.do(c.Resign("Ann"))
    await until(lambda: bob.view().can(c.TakeWin))
    await bob.do(c.TakeWin())
    await until(lambda: ann.view().over and bob.view().over)
    assert marks(ann) == marks(bob) == [None, None]
    assert on_disk(bob).score == {"Ann": 0, "Bob": 0}


async def clock_plays_first_seat(place, rival):
    """Whether that seat won. `place` is any at the program that answers for it."""
    history = place.table.history
    while not rival.view().over:
        events = history.count
        if history.state.question.seat == 0:
            time_out(place)
        else:
            await until(lambda: rival.view().question)
            await answer(rival)
        await until(lambda events=events: rival.view().history.count == history.count > events)
    return history.state.winner == 0


async def test_a_game_that_the_clock_wins_for_you_is_lost(venue, monkeypatch):
    monkeypatch.setattr(table, "_IDLE_PAUSE", 0)
    for _ in range(30):
        ann, bob = await venue.open("Ann", "Bob", clock=600, **QUICK)
        if await clock_plays_first_seat(ann, bob):
            break
    assert marks(ann) == marks(bob) == ["loss", None]
    line = on_disk(bob).result.winner_line()
    assert line == {"winner": ann.view().names[0], "credited": False}


async def test_leaving_a_rated_game_to_the_clock_earns_no_rating(house, monkeypatch):
    monkeypatch.setattr(table, "_IDLE_PAUSE", 0)
    for number in range(30):
        guests = [await house.log_in(f"{name}{number}") for name in ("Ann", "Bob")]
        ann, bob = await house.game(*guests, rules=FREE_WILL, board="quick", clock=600)
        await ann.close()
        if await clock_plays_first_seat(bob, bob):
            break
    game = await house.result_of(bob)
    assert [(part.verb, part.rating) for part in game.players] == [("lost", 1447), (None, None)]
    assert house.lobby.store.results.standing(guests[1].account).games == 0


async def test_ten_resignations_with_no_throw_give_no_rank(house):
    guests = [await house.log_in(name) for name in ("Ann", "Bob")]
    for _ in range(10):
        ann, bob = await house.game(*guests, rules=FREE_WILL)
        await bob.do(c.Resign())
        await until(lambda ann=ann: ann.view().can(c.TakeWin))
        await ann.do(c.TakeWin())
        assert not (await house.result_of(ann)).rated
    assert house.lobby.store.results.ladder() == []


@pytest.mark.parametrize(("bobs_key", "rated"), [("SHA256:Ann", False), ("SHA256:Bob", True)])
async def test_two_names_on_one_key_play_unrated(house, bobs_key, rated):
    guests = await house.log_in("Ann"), await house.log_in("Bob", bobs_key)
    assert guests[0].account.id != guests[1].account.id
    ann, bob = await house.game(*guests, rules=FREE_WILL)
    assert house.hosted.seating.rated == rated
    await move(ann)
    await ann.do(c.Resign())
    await until(lambda: bob.view().can(c.TakeWin))
    await bob.do(c.TakeWin())
    await house.result_of(bob)
    assert house.lobby.store.results.ladder()[0].rating == (1553 if rated else None)
