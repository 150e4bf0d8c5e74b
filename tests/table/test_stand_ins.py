"""At home and on a server, a bot that was given a seat only keeps it warm."""

import asyncio

import pytest

from engine import Refusal
from tests.support.lan_tables import answer, notices, play
from tests.support.waiting import until
from tests.table.conftest import Home, Server, on_disk


@pytest.mark.parametrize("venue", [Home, Server], indirect=True)
async def test_the_person_takes_the_seat_back_and_their_answers_count(venue):
    ann, bob = await venue.open("Ann", "Bob")
    if ann is not bob:
        await ann.close()
    bob.hand_over(0)
    await until(lambda: bob.my_question)
    assert (bob.history.events[0].seat, on_disk(bob).standing_in) == (0, {0})
    if ann is not bob:
        ann = await venue.come_back(ann)
    assert 0 not in ann.seats
    assert ann.touch() == (ann is not bob)  # a shared keyboard can't tell whose key it was
    if ann is bob:
        ann.come_back()
    await until(lambda: "Ann takes the seat back." in notices(bob))
    await play([ann, bob])
    assert (on_disk(bob).hand_overs, on_disk(bob).result.credited) == ([], True)


on_a_server = pytest.mark.parametrize("venue", [Server], indirect=True)


@on_a_server
async def test_an_evenings_clock_stops_while_nobody_is_present(venue):
    ann, bob = await venue.open("Ann", "Bob", clock=600)
    assert ann.table.clock.running
    await ann.close()
    assert bob.time_left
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
    count = table.history.count
    await asyncio.sleep(0.4)
    assert (table.history.count, table.clock.running) == (count, False)
    ann = await venue.come_back(ann)
    await until(lambda: ann.my_question)
    answer(ann)


@on_a_server
async def test_a_patient_table_gives_no_seat_away_while_a_friend_sleeps(venue):
    ann, bob = await venue.open("Ann", "Bob")
    bob.table.patience = bob.table.absence_patience = 3 * 86_400
    await ann.close()
    bob.table.clock.restart(86_400)
    for attempt in (bob.go_on, lambda: bob.hand_over(0)):
        with pytest.raises(
            Refusal, match=r"Ann has 3 days to answer; try again in (48 hours|2 days)"
        ):
            attempt()
