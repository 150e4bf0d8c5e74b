"""Rematches, the clock, going on, stand-ins and resigning, at every kind of table."""

import asyncio

import pytest

from engine import HouseRules, Refusal
from fool_tui.storage.story import asides
from fool_tui.table import clock
from tests.support.lan_tables import answer, notices, play
from tests.support.waiting import until
from tests.table.conftest import on_disk, rematch, time_out, wait_out


async def test_all_who_ask_at_once_get_one_game_with_the_same_set_up(venue):
    rules = HouseRules(ending="stop", move="either")
    places = await venue.open("Ann", "Bob", "Cy", bots=1, rules=rules, board="quick", clock=600)
    first = places[0].recording.header
    if places[0].can("say"):
        places[0].say("good game")
    await play(places)
    winners = [places[0].recording.winner]
    places = venue.keep(await rematch(places))
    for place in places:
        header = place.recording.header
        assert header.id == places[0].recording.header.id != first.id
        assert header.setup.players == (*first.setup.players[1:], first.setup.players[0])
        assert (header.setup.board, header.setup.rules) == (first.setup.board, rules)
        assert (header.clock, (header.series.id, header.series.number)) == (600, (first.id, 2))
        assert not place.can("say") or [said.text for said in place.chat] == ["good game"]
    assert 3 in places[0].seats
    await play(places)
    winners.append(places[0].recording.winner)
    for place in places:
        assert on_disk(place).score == {name: winners.count(name) for name in first.setup.names}


async def test_there_is_no_rematch_before_the_end(venue):
    ann, _ = await venue.open("Ann", "Bob")
    with pytest.raises(Refusal, match="no rematch yet"):
        await ann.rematch()


async def test_the_clock_warns_answers_once_and_leaves_the_seat_to_the_person(venue):
    ann, bob = places = await venue.open("Ann", "Bob", clock=1)
    await until(lambda: bob.history.count)
    assert "Ann has 1 second left" in notices(ann)
    assert "Time ran out, so a bot answered for Ann." in notices(bob)
    assert (1, "Time ran out, so a bot answered for Ann.") in asides(on_disk(bob))
    assert 0 in ann.seats
    await play(places, to=6)
    assert len(on_disk(bob).timed_out) < 6


async def test_after_two_timeouts_turns_do_not_wait_until_the_player_is_back(venue):
    ann, bob = places = await venue.open("Ann", "Bob", clock=600)

    async def bob_plays_until(done):
        while not done():
            count = bob.history.count
            if bob.my_question and bob.my_question.seat == 1:
                answer(bob)
            elif ann.my_question and len(ann.recording.timed_out) < 2:
                time_out(ann)
            await until(lambda count=count: min(p.history.count for p in places) > count)

    await bob_plays_until(lambda: len(bob.recording.timed_out) >= 4)
    assert ann.idle == bob.idle == {0}
    ann.come_back()
    missed = len(ann.recording.timed_out)
    await bob_plays_until(lambda: ann.my_question and ann.my_question.seat == 0)
    count = ann.history.count
    assert 590 < ann.time_left <= 600
    answer(ann)
    await until(lambda: bob.history.count > count)
    assert (len(bob.recording.timed_out), bob.idle) == (missed, set())


async def test_an_answer_right_at_the_deadline_makes_one_event(venue):
    ann, bob = await venue.open("Ann", "Bob", clock=600)
    time_out(ann)
    answer(ann)
    await until(lambda: bob.history.count and not ann.table.log.busy)
    await asyncio.sleep(0.05)
    assert (on_disk(ann).history.count, on_disk(ann).timed_out) == (1, set())


async def test_the_others_can_go_on_after_a_minute_and_the_player_is_told_first(venue, monkeypatch):
    monkeypatch.setattr(clock, "GRACE", 0.05)
    ann, bob, cy = places = await venue.open("Ann", "Bob", "Cy")
    with pytest.raises(Refusal, match="Ann has 1 minute to answer; try again in"):
        bob.go_on()
    wait_out(places, 60)
    bob.go_on()
    if cy is not bob:
        await until(lambda: "Bob would go on without Ann" in notices(cy))
        assert ann.time_left is None
        cy.go_on()
    await until(lambda: ann.history.count)
    assert notices(ann).index("The others want to go on") < notices(ann).index("Time ran out")
    assert (on_disk(ann).timed_out, 0 in ann.seats) == ({1}, True)


async def test_a_table_with_no_clock_runs_no_timer(venue):
    await venue.open("Ann", "Bob")
    waiting = [task.get_coro().__qualname__ for task in asyncio.all_tasks()]
    assert not [name for name in waiting if name.startswith("Table.")]


@pytest.mark.parametrize("seat", [0, 1, 2], ids=["in turn", "out of turn", "last"])
async def test_a_resignation_confirmed_twice_removes_only_that_player(venue, seat):
    places = await venue.open("Ann", "Bob", "Cy")
    places[seat].resign(seat)
    places[seat].resign(seat)
    staying = [place for other, place in enumerate(places) if other != seat]
    await play(staying)
    recording = on_disk(staying[0])
    assert recording.resigned == {seat}
    assert len(recording.seat_changes) == 1
    assert recording.result.credited == (recording.result.winning_seat != seat)
    assert recording.score[recording.header.setup.names[seat]] == 0


async def test_the_last_person_may_take_the_win(venue):
    ann, bob = await venue.open("Ann", "Bob", bots=1)
    assert not bob.can("take_win")
    await play([ann, bob], to=1)
    ann.resign(0)
    await until(lambda: bob.win_offered or bob.my_question)
    if bob.my_question:  # on a LAN the resignation waits for this
        answer(bob)
    await until(lambda: bob.win_offered)
    assert bob.my_question is None
    bob.take_win()
    await until(lambda: ann.over and bob.over)
    for place in (ann, bob):
        recording = on_disk(place)
        assert (recording.outcome, recording.winner) == ("resignation", "Bob")
        assert (recording.history.state.winner, recording.score["Bob"]) == (None, 1)
    ann, bob = venue.keep(await rematch([ann, bob]))
    assert 2 in ann.seats


async def test_the_last_person_may_play_on(venue):
    ann, bob = await venue.open("Ann", "Bob")
    ann.resign(0)
    await until(lambda: bob.win_offered)
    bob.play_on()
    assert bob.can("take_win")
    await play([bob])
    assert on_disk(bob).outcome == "play"


async def test_a_game_that_everyone_has_resigned_from_is_over(venue):
    ann, bob = await venue.open("Ann", "Bob", bots=1)
    ann.resign(0)
    bob.resign(1)
    await until(lambda: ann.over and bob.over)
    assert on_disk(ann).outcome == on_disk(bob).outcome == "abandoned"
    with pytest.raises(Refusal, match="the game is over"):
        bob.answer()
