"""At home and on a server, a bot that was given a seat only keeps it warm."""

import pytest

from engine import Refusal
from fool_tui.table import commands as c
from tests.support.lan_tables import answer, notices, play
from tests.support.places import name_at
from tests.support.waiting import until
from tests.table.conftest import Home, Server, on_disk, planned_answers


@pytest.mark.parametrize("venue", [Home, Server], indirect=True)
async def test_the_person_takes_the_seat_back_and_their_answers_count(venue):
    ann, bob = await venue.open("Ann", "Bob")
    if ann is not bob:
        await ann.close()
    await bob.do(c.HandOver(name_at(bob, 0)))
    await until(lambda: bob.view().question)
    assert (bob.view().history.events[0].seat, on_disk(bob).standing_in) == (0, {0})
    if ann is not bob:
        ann = await venue.come_back(ann)
    assert 0 not in ann.seats
    # A shared keyboard can't tell whose key it was.
    assert ann.view().any_key_returns == (ann is not bob)
    await ann.do(c.ComeBack())
    await until(lambda: "Ann takes the seat back." in notices(bob))
    await play([ann, bob])
    assert (on_disk(bob).hand_overs, on_disk(bob).result.credited) == ([], True)


on_a_server = pytest.mark.parametrize("venue", [Server], indirect=True)


@on_a_server
async def test_an_evenings_clock_stops_while_nobody_is_present(venue):
    ann, bob = await venue.open("Ann", "Bob", clock=600)
    assert ann.table.clock.running
    await ann.close()
    assert bob.view().time_left
    await bob.close()
    assert not ann.table.clock.running


@on_a_server
async def test_a_table_with_nobody_present_does_not_play_itself_out(venue):
    ann, bob = await venue.open("Ann", "Bob", clock=86_400)
    table = ann.table
    for place in (ann, bob):
        await place.close()
    while table.idle != {0, 1}:
        count = table.history.count
        table.clock.allowed = 0
        table.wake(())
        await until(lambda count=count: table.history.count > count)
    assert (planned_answers(), table.clock.running) == ([], False)
    ann = await venue.come_back(ann)
    await until(lambda: ann.view().question)
    await answer(ann)


@on_a_server
async def test_a_patient_table_gives_no_seat_away_while_a_friend_sleeps(venue):
    ann, bob = await venue.open("Ann", "Bob")
    bob.table.patience = bob.table.absence_patience = 3 * 86_400
    await ann.close()
    bob.table.clock.restart(86_400)
    for attempt in c.GoOn(), c.HandOver("Ann"):
        with pytest.raises(
            Refusal, match=r"Ann has 3 days to answer; try again in (48 hours|2 days)"
        ):
            await bob.do(attempt)
