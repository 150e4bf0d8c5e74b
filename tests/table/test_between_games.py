"""Votes and rematches where each person has a terminal of their own: on a LAN and on a server."""

from dataclasses import replace

from engine import HouseRules
from fool_tui.storage.boards import find_board
from fool_tui.table import clock
from fool_tui.table.room import RoomPlace
from tests.support.lan_tables import answer, heard, notices, play
from tests.support.waiting import until
from tests.table.conftest import QUICK, give_up, on_disk, rematch, started, time_out, wait_out


async def test_a_player_whose_line_drops_has_not_agreed_to_go_on(shared, monkeypatch):
    monkeypatch.setattr(clock, "GRACE", 0)
    ann, bob, cy = places = await shared.open("Ann", "Bob", "Cy")
    wait_out(places, 60)
    bob.go_on()
    await until(lambda: "Bob would go on without Ann; Cy must agree." in notices(ann))
    await cy.close()
    await until(lambda: ann.absent == bob.absent == {2})
    cy = await shared.come_back(cy)
    await until(lambda: not (ann.absent or bob.absent or cy.absent))
    wait_out([ann, bob, cy], 60)
    cy.go_on()
    await until(lambda: "Cy would go on without Ann; Bob must agree." in notices(ann))
    assert (ann.time_left, ann.history.count) == (None, 0)
    bob.go_on()
    await until(lambda: on_disk(cy).timed_out == {1})


async def go_idle(ann, *others):
    """Let Ann's time run out twice, while the others play."""
    while 0 not in others[0].idle:
        count = ann.history.count
        await until(lambda: any(place.my_question for place in (ann, *others)))
        if ann.my_question:
            time_out(ann)
        else:
            answer(next(place for place in others if place.my_question))
        await until(lambda count=count: min(p.history.count for p in (ann, *others)) > count)


async def test_every_table_knows_at_once_that_a_player_is_back(shared):
    ann, bob = await shared.open("Ann", "Bob", clock=600)
    await go_idle(ann, bob)
    assert ann.touch()
    await until(lambda: not bob.idle)


async def test_a_hand_over_does_not_wait_for_someone_who_has_wandered_off(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy", clock=600)
    await go_idle(ann, bob, cy)
    await cy.close()
    await until(lambda: ann.absent == bob.absent == {2})
    bob.hand_over(2)
    await until(lambda: on_disk(bob).bot_level(2))


async def test_someone_may_resign_out_of_turn_and_leave_at_once(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy", **QUICK)
    bob.resign()
    await until(lambda: "Bob" in notices(ann) and "resign" in notices(ann))
    await bob.close()
    await play([ann, cy], to=6)
    assert on_disk(ann).resigned == on_disk(cy).resigned == {1}


async def test_someone_whose_seat_went_to_a_bot_is_back_in_the_rematch(shared):
    ann, bob = await shared.open("Ann", "Bob", **QUICK)
    await ann.close()
    await until(lambda: bob.absent)
    bob.hand_over(0)
    await play([bob], to=2)
    ann = await shared.come_back(ann)
    await play([bob])
    await until(lambda: ann.over)
    ann, bob = shared.keep(await rematch([ann, bob]))
    assert (ann.seats, bob.seats, ann.recording.score["Ann"]) == ({1}, {0}, 0)


async def test_the_rematch_goes_on_when_the_first_opener_has_gone(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy")
    await give_up(bob, ann, cy)
    await ann.close()
    (first,) = shared.keep([await bob.rematch()])
    await until(lambda: "Bob would like a rematch." in notices(cy))
    (second,) = shared.keep([await cy.rematch()])
    await until(lambda: first.roster.awaited == {2})
    assert first.game is None
    first.begin()
    await until(lambda: first.game and second.game)
    games = shared.keep([started(first.game), started(second.game)])
    assert second.game.recording.score == {"Bob": 1, "Cy": 0}
    await play(games, to=2)


async def test_between_games_a_watcher_sits_down_and_the_game_changes(shared):
    ann, bob, cy = await shared.open("Ann", "Bob", "Cy")
    sue = await shared.watch(ann, "Sue")
    await give_up(bob, ann, cy)
    room = heard(await ann.rematch(change=True))
    for place in (bob, cy, sue):
        await until(lambda place=place: "Ann would like a rematch." in notices(place))
    second, watching = await bob.rematch(), await sue.rematch()
    shared.keep([room, second, watching])
    assert isinstance(watching, RoomPlace)
    watching.sit()
    second.set_me("Robert", "")
    for news in ("Sue has sat down.", "Bob is now called Robert."):
        await until(lambda news=news: news in notices(room))
    terms = {"board": find_board("quick"), "rules": HouseRules(move="either"), "clock": 600}
    room.arrange(replace(room.roster.without(1).with_bot(1, "expert"), **terms))  # Cy is late
    room.begin()
    await until(lambda: room.game and second.game and watching.game)
    for game in shared.keep([room.game, second.game, watching.game]):
        header = game.recording.header
        assert game.recording.score == {"Robert": 1, "Page": 0, "Ann": 0, "Sue": 0}
        assert (header.setup.board, header.setup.rules, header.clock) == tuple(terms.values())
    assert watching.game.seats == {3}
    (late,) = shared.keep([await cy.rematch()])
    late = await until(lambda: getattr(late, "game", late))
    assert (shared.keep([late])[0].seats, late.recording.header.id) == (set(), header.id)
