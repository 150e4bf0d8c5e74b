"""Votes and rematches where each person has a terminal of their own: on a LAN and on a server."""

import pytest

from engine import HouseRules, Refusal
from fool_tui.storage.boards import find_board
from fool_tui.table import clock
from fool_tui.table import commands as c
from tests.support.lan_tables import answer, heard, notices, play
from tests.support.places import arrange, is_room, name_at
from tests.support.waiting import until
from tests.table.conftest import QUICK, give_up, on_disk, rematch, started, time_out, wait_out


async def test_a_player_whose_line_drops_has_not_agreed_to_go_on(shared, monkeypatch):
    monkeypatch.setattr(clock, "GRACE", 0)
    ann, bob, cy = places = await shared.open("Ann", "Bob", "Cy")
    wait_out(places, 60)
    await bob.do(c.GoOn())
    await until(lambda: "Bob would go on without Ann; Cy must agree." in notices(ann))
    await cy.close()
    await until(lambda: ann.view().absent == bob.view().absent == {2})
    cy = await shared.come_back(cy)
    await until(lambda: not (ann.view().absent or bob.view().absent or cy.view().absent))
    wait_out([ann, bob, cy], 60)
    await cy.do(c.GoOn())
    await until(lambda: "Cy would go on without Ann; Bob must agree." in notices(ann))
    assert (ann.view().time_left, ann.view().history.count) == (None, 0)
    await bob.do(c.GoOn())
    await until(lambda: on_disk(cy).timed_out == {1})


async def go_idle(ann, *others):
    """Let Ann's time run out twice, while the others play."""
    while 0 not in others[0].view().idle:
        count = ann.view().history.count
        await until(lambda: any(place.view().question for place in (ann, *others)))
        if ann.view().question:
            time_out(ann)
        else:
            await answer(next(place for place in others if place.view().question))
        await until(lambda count=count: min(p.view().history.count for p in (ann, *others)) > count)


async def test_every_table_knows_at_once_that_a_player_is_back(shared):
    ann, bob = await shared.open("Ann", "Bob", clock=600)
    await go_idle(ann, bob)
    assert ann.view().any_key_returns
    await ann.do(c.ComeBack())
    await until(lambda: not bob.view().idle)


async def test_a_hand_over_does_not_wait_for_someone_who_has_wandered_off(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy", clock=600)
    await go_idle(ann, bob, cy)
    await cy.close()
    await until(lambda: ann.view().absent == bob.view().absent == {2})
    await bob.do(c.HandOver(name_at(bob, 2)))
    await until(lambda: on_disk(bob).bot_level(2))


async def test_someone_may_resign_out_of_turn_and_leave_at_once(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy", **QUICK)
    await bob.do(c.Resign())
    await until(lambda: "Bob" in notices(ann) and "resign" in notices(ann))
    await bob.close()
    await play([ann, cy], to=6)
    assert on_disk(ann).resigned == on_disk(cy).resigned == {1}


async def test_someone_whose_seat_went_to_a_bot_is_back_in_the_rematch(shared):
    ann, bob = await shared.open("Ann", "Bob", **QUICK)
    await ann.close()
    await until(lambda: bob.view().absent)
    await bob.do(c.HandOver(name_at(bob, 0)))
    await play([bob], to=2)
    ann = await shared.come_back(ann)
    await play([bob])
    await until(lambda: ann.view().over)
    ann, bob = shared.keep(await rematch([ann, bob]))
    assert (ann.seats, bob.seats, ann.view().recording.score["Ann"]) == ({1}, {0}, 0)


async def test_the_rematch_goes_on_when_the_first_opener_has_gone(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy")
    await give_up(bob, ann, cy)
    await ann.close()
    (first,) = shared.keep([await bob.do(c.Rematch())])
    await until(lambda: "Bob would like a rematch." in notices(cy))
    (second,) = shared.keep([await cy.do(c.Rematch())])
    await until(lambda: first.view().roster.awaited == {2})
    assert first.game is None
    await first.do(c.Start())
    await until(lambda: first.game and second.game)
    games = shared.keep([started(first.game), started(second.game)])
    assert second.game.view().recording.score == {"Bob": 1, "Cy": 0}
    await play(games, to=2)


async def test_between_games_a_watcher_sits_down_and_the_game_changes(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy")
    sue = await shared.watch(ann, "Sue")
    await give_up(bob, ann, cy)
    room = heard(await ann.do(c.Rematch(change=True)))
    for place in (bob, cy, sue):
        await until(lambda place=place: "Ann would like a rematch." in notices(place))
    second, watching = await bob.do(c.Rematch()), await sue.do(c.Rematch())
    shared.keep([room, second, watching])
    assert is_room(watching)
    await watching.do(c.Sit())
    await second.do(c.Rename("Robert", ""))
    for news in ("Sue has sat down.", "Bob is now called Robert."):
        await until(lambda news=news: news in notices(room))
    terms = {"board": find_board("quick"), "rules": HouseRules(move="either"), "clock": 600}
    await room.do(c.Free("Cy"))  # who is late
    await room.do(c.AddBot("expert", 1))
    await arrange(room, **terms | {"board": "quick"})
    await room.do(c.Start())
    await until(lambda: room.game and second.game and watching.game)
    for game in shared.keep([room.game, second.game, watching.game]):
        header = game.view().recording.header
        assert game.view().recording.score == {"Robert": 1, "Page": 0, "Ann": 0, "Sue": 0}
        assert (header.setup.board, header.setup.rules, header.clock) == tuple(terms.values())
    assert watching.game.seats == {3}
    (late,) = shared.keep([await cy.do(c.Rematch())])
    late = await until(lambda: late.game if is_room(late) else late)
    assert (shared.keep([late])[0].seats, late.view().recording.header.id) == (set(), header.id)


async def test_a_departed_players_wins_go_to_no_newcomer_and_no_new_name(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy")
    await give_up(cy, ann, bob)
    await cy.close()
    room = await ann.do(c.Rematch(change=True))
    shared.keep([room, second := await bob.do(c.Rematch())])
    await room.do(c.Free("Cy"))
    with pytest.raises(Refusal, match="has wins in this series"):
        await second.do(c.Rename("cy"))
    roster = room.view().roster
    roster = roster.with_newcomer(roster.open_seat(), "Cy")
    assert ([one.name for one in roster.seated], roster.series.score["Cy"]) == (
        ["Bob", "Cy 2", "Ann"],
        1,
    )
