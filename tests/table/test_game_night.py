"""Rematches, the clock, going on, stand-ins and resigning, at every kind of table."""

import pytest

from engine import HouseRules, Refusal
from fool_tui.storage.story import asides
from fool_tui.table import clock
from fool_tui.table import commands as c
from tests.support.lan_tables import answer, notices, play
from tests.support.places import give, name_at
from tests.support.waiting import until
from tests.table.conftest import (
    on_disk,
    planned_answers,
    rematch,
    time_out,
    until_offered_the_win,
    wait_out,
)


async def test_all_who_ask_at_once_get_one_game_with_the_same_set_up(venue):
    rules = HouseRules(ending="stop", move="either")
    places = await venue.open("Ann", "Bob", "Cy", bots=1, rules=rules, board="quick", clock=600)
    first = places[0].view().recording.header
    if places[0].view().can(c.Say):
        await places[0].do(c.Say("good game"))
    await play(places)
    winners = [places[0].view().recording.winner]
    places = venue.keep(await rematch(places))
    for place in places:
        header = place.view().recording.header
        assert header.id == places[0].view().recording.header.id != first.id
        assert header.setup.players == (*first.setup.players[1:], first.setup.players[0])
        assert (header.setup.board, header.setup.rules) == (first.setup.board, rules)
        assert (header.clock, (header.series.id, header.series.number)) == (600, (first.id, 2))
        assert not place.view().can(c.Say) or [said.text for said in place.chat] == ["good game"]
    assert 3 in places[0].seats
    await play(places)
    winners.append(places[0].view().recording.winner)
    for place in places:
        assert on_disk(place).score == {name: winners.count(name) for name in first.setup.names}


async def test_there_is_no_rematch_before_the_end(venue):
    ann, _ = await venue.open("Ann", "Bob")
    with pytest.raises(Refusal, match="no rematch yet"):
        await ann.do(c.Rematch())


async def test_the_clock_warns_answers_once_and_leaves_the_seat_to_the_person(venue):
    ann, bob = await venue.open("Ann", "Bob", clock=1)
    await until(lambda: bob.view().history.count)
    assert "Ann has 1 second left" in notices(ann)
    assert "Time ran out, so a bot answered for Ann." in notices(bob)
    assert (1, "Time ran out, so a bot answered for Ann.") in asides(on_disk(bob))
    assert (0 in ann.seats, on_disk(bob).seat_changes) == (True, [])


async def test_a_timeout_and_a_resignation_outlast_a_restart_and_the_clock_goes_on(venue):
    ann, bob, cy = places = await venue.open("Ann", "Bob", "Cy", clock=600)
    time_out(ann)
    await until(lambda: all(place.view().history.count for place in places))
    while not any(event.seat == 1 for event in bob.view().history.events):
        await play(places, to=bob.view().history.count + 1)
    await bob.do(c.Resign("Bob"))
    await play([ann, cy], to=bob.view().history.count + 1)
    await until(lambda: all(place.view().recording.resigned for place in places))
    ann, bob, cy = await venue.restart(places)
    asked = await until(lambda: next((p for p in (ann, cy) if p.view().question), None))
    await until(lambda: asked.view().time_left)
    assert 1 not in bob.seats
    await play([ann, cy])
    for place in (ann, cy):
        recording = on_disk(place)
        assert (recording.timed_out, recording.resigned) == ({1}, {1})
        assert recording.result.seats[1].mark == "loss"


async def test_after_two_timeouts_turns_do_not_wait_until_the_player_is_back(venue):
    ann, bob = places = await venue.open("Ann", "Bob", clock=600)

    async def bob_plays_until(done):
        while not done():
            count = bob.view().history.count
            if bob.view().question and bob.view().question.seat == 1:
                await answer(bob)
            elif ann.view().question and len(ann.view().recording.timed_out) < 2:
                time_out(ann)
            await until(lambda count=count: min(p.view().history.count for p in places) > count)

    await bob_plays_until(lambda: len(bob.view().recording.timed_out) >= 4)
    assert ann.view().idle == bob.view().idle == {0}
    await ann.do(c.ComeBack())
    missed = len(ann.view().recording.timed_out)
    await bob_plays_until(lambda: ann.view().question and ann.view().question.seat == 0)
    count = ann.view().history.count
    assert 590 < ann.view().time_left <= 600
    await answer(ann)
    await until(lambda: bob.view().history.count > count)
    assert (len(bob.view().recording.timed_out), bob.view().idle) == (missed, set())


async def test_an_answer_right_at_the_deadline_makes_one_event(venue):
    ann, bob = await venue.open("Ann", "Bob", clock=600)
    time_out(ann)
    await answer(ann)
    await until(lambda: bob.view().history.count and not ann.table.log.busy)
    assert all(place.view().time_left > 590 for place in (ann, bob))
    assert (on_disk(ann).history.count, on_disk(ann).timed_out) == (1, set())


async def test_the_others_can_go_on_after_a_minute_and_the_player_is_told_first(venue, monkeypatch):
    monkeypatch.setattr(clock, "GRACE", 0.05)
    ann, bob, cy = places = await venue.open("Ann", "Bob", "Cy")
    with pytest.raises(Refusal, match="Ann has 1 minute to answer; try again in"):
        await bob.do(c.GoOn())
    wait_out(places, 60)
    await bob.do(c.GoOn())
    if cy is not bob:
        await until(lambda: "Bob would go on without Ann" in notices(cy))
        assert ann.view().time_left is None
        await cy.do(c.GoOn())
    await until(lambda: ann.view().history.count)
    assert notices(ann).index("The others want to go on") < notices(ann).index("Time ran out")
    assert (on_disk(ann).timed_out, 0 in ann.seats) == ({1}, True)


async def test_a_table_with_no_clock_runs_no_timer(venue):
    await venue.open("Ann", "Bob")
    assert planned_answers() == []


@pytest.mark.parametrize("seat", [0, 1, 2], ids=["in turn", "out of turn", "last"])
async def test_a_resignation_confirmed_twice_removes_only_that_player(venue, seat):
    places = await venue.open("Ann", "Bob", "Cy")
    await places[seat].do(c.Resign(name_at(places[seat], seat)))
    await places[seat].do(c.Resign(name_at(places[seat], seat)))
    staying = [place for other, place in enumerate(places) if other != seat]
    await play(staying)
    recording = on_disk(staying[0])
    assert recording.resigned == {seat}
    assert len(recording.seat_changes) == 1
    assert recording.result.credited == (recording.result.winning_seat != seat)
    assert recording.score[recording.header.setup.names[seat]] == 0


async def test_the_last_person_may_take_the_win(venue):
    ann, bob = await venue.open("Ann", "Bob", bots=1)
    assert not bob.view().can(c.TakeWin)
    await play([ann, bob], to=1)
    await ann.do(c.Resign(name_at(ann, 0)))
    await until_offered_the_win(bob)
    assert bob.view().question is None
    await bob.do(c.TakeWin())
    await until(lambda: ann.view().over and bob.view().over)
    for place in (ann, bob):
        recording = on_disk(place)
        assert (recording.outcome, recording.winner) == ("resignation", "Bob")
        assert (recording.history.state.winner, recording.score["Bob"]) == (None, 1)
    ann, bob = venue.keep(await rematch([ann, bob]))
    assert 2 in ann.seats


async def test_the_last_person_may_play_on(venue):
    ann, bob = await venue.open("Ann", "Bob")
    await ann.do(c.Resign(name_at(ann, 0)))
    await until(lambda: bob.view().can(c.PlayOn))
    await bob.do(c.PlayOn())
    assert bob.view().can(c.TakeWin)
    await play([bob])
    assert on_disk(bob).outcome == "play"


async def test_a_game_that_everyone_has_resigned_from_is_over(venue):
    ann, bob = await venue.open("Ann", "Bob", bots=1)
    await ann.do(c.Resign(name_at(ann, 0)))
    await bob.do(c.Resign(name_at(bob, 1)))
    await until(lambda: ann.view().over and bob.view().over)
    assert on_disk(ann).outcome == on_disk(bob).outcome == "abandoned"
    with pytest.raises(Refusal, match="the game is over"):
        await give(bob)
