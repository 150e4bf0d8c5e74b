"""Games whose players come and go: notices, results, ratings, and what a restart keeps."""

import json
import time

import pytest

from engine import HouseRules, Player, Refusal, Setup
from fool_tui.server.commands import ListGames, Next, Quick
from fool_tui.server.limits import (
    ABANDONED_SECONDS,
    DAY,
    RATED_PATIENCE,
    UNPLAYED_SECONDS,
    show_day,
)
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.server.store.database import DatabaseError
from fool_tui.server.store.results import Part, PastGame
from fool_tui.server.tables import hosted_game
from fool_tui.storage.records import Header
from fool_tui.table import clock
from fool_tui.table import commands as c
from fool_tui.table.updates import Notice
from tests.support.lobby import FREE_WILL, finish, heard, move, texts
from tests.support.places import name_at
from tests.support.waiting import until


async def pair(house, **terms):
    return await house.game(await house.log_in("Ann"), await house.log_in("Bob"), **terms)


def wait_out(game, seconds):
    game.waited = seconds
    game.table.wake(())


async def test_each_question_brings_one_notice_and_a_win_brings_none(house):
    guests = [await house.log_in(name) for name in ("Ann", "Bob")]
    told, kinds = [heard(guest) for guest in guests], set()
    for seed in range(100):
        header = Header(Setup([Player("Ann", start=50), Player("Bob", start=52)]), seed=seed)
        claims = dict(enumerate(map(Claim.of, guests)))
        house.lobby.games.host(game := await house.lobby.games.create(header, Seating(claims)))
        await finish(*map(game.place_for, guests))
        asked = [step.state.question for step in game.table.history.steps[1:-1]]
        for seat, updates in enumerate(told):
            notices = [n for n in updates if isinstance(n, Notice) and n.your_turn == game.id]
            assert len(notices) == sum(question.seat == seat for question in asked)
        kinds |= {question.card.name if question.card else question.kind for question in asked}
        if {"duel", "The Devil"} <= kinds:
            return
    pytest.fail(f"the games had only {kinds}")


async def test_games_that_wait_for_you_come_first_and_a_result_is_new_once(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    await house.game(bob.guest, ann.guest)
    (own,) = await house.game(ann.guest, bots=1)
    gone, stays = await house.game(ann.guest, bob.guest)
    await move(gone)
    await gone.do(c.Resign())
    await gone.close()
    await until(lambda: stays.view().can(c.PlayOn))
    told = heard(ann.guest)
    await stays.do(c.TakeWin())
    await until(lambda: "You lost your game with Bob." in texts(told))
    rows = ann.view().mine
    assert [(row.label, row.who) for row in rows] == [
        ("Your turn", "Page"),
        ("You lost", "Bob"),
        ("Waiting", "Bob"),
    ]
    assert (await ann.do(Next())).table is own.table
    assert "result" not in [entry.status for entry in bob.view().mine]
    await ann.close()
    assert "result" not in [entry.status for entry in (await house.visit("Ann")).view().mine]


async def test_someone_who_is_logged_in_is_warned_before_a_bot_takes_their_seat(house, monkeypatch):
    ann, bob = await pair(house)
    await ann.close()
    told = heard(ann.person)
    await bob.do(c.HandOver(name_at(bob, 0)))
    assert texts(told) == [
        "A bot takes your seat in your game with Bob unless you come in 1 minute."
    ]
    assert not bob.table.log.busy
    await house.view(ann.person).close()  # she came, so that warning is void
    monkeypatch.setattr(hosted_game, "WARNING_SECONDS", 0)
    await bob.do(c.HandOver(name_at(bob, 0)))
    await until(lambda: bob.view().recording.standing_in)
    assert texts(told)[-1] == "A bot plays for you in your game with Bob for now."
    assert house.view(ann.person).view().any_key_returns


@pytest.mark.parametrize("move", ["total", "either"])  # after a throw, Free will asks her again
async def test_someone_in_the_lobby_is_told_before_and_after_the_others_go_on(
    house, monkeypatch, move
):
    monkeypatch.setattr(clock, "GRACE", 0.05)
    monkeypatch.setattr(hosted_game, "RATED_PATIENCE", 60)
    ann, bob = await pair(house, rules=HouseRules(move=move))
    await ann.close()
    told = heard(ann.person)
    wait_out(house.hosted, 61)
    await bob.do(c.GoOn())
    await until(lambda: bob.view().history.count)
    assert texts(told)[0].startswith("The others want to go on in your game with Bob.")
    assert texts(told)[1] == "Time ran out in your game with Bob, so a bot answered for you."


async def test_a_rated_game_has_no_hints_and_waits_three_days_of_the_servers_time(house):
    _, bob = await pair(house, rules=FREE_WILL, hints=True)
    assert not bob.view().hints
    wait_out(house.hosted, RATED_PATIENCE - 2 * 3600)
    await house.restart()
    bob = house.view(await house.log_in("Bob"))
    for refused in c.GoOn(), c.HandOver("Ann"):
        with pytest.raises(Refusal, match="Ann has 3 days to answer; try again in 2 hours"):
            await bob.do(refused)
        assert not bob.view().can(type(refused))
    wait_out(house.hosted, RATED_PATIENCE)
    await bob.do(c.HandOver(name_at(bob, 0)))
    await finish(bob)
    result = await house.result_of(bob)
    assert (result.rated, result.players[0].lost, result.players[0].won) == (True, True, False)
    assert result.players[0].change < 0


async def test_the_table_hears_the_new_ratings(house):
    ann, bob = await pair(house, rules=FREE_WILL)
    told = heard(bob)
    await move(ann)
    await ann.do(c.Resign())
    await until(lambda: bob.view().can(c.PlayOn))
    await bob.do(c.TakeWin())
    await house.result_of(bob)
    assert texts(told)[-1] == "Ratings: Ann 1447 (-53), Bob 1553 (+53)."


@pytest.mark.parametrize("has_answered", [True, False])
async def test_a_finished_games_row_says_whether_it_was_rated(house, has_answered):
    ann, bob = await pair(house, rules=FREE_WILL)
    if has_answered:
        await move(ann)
    await ann.do(c.Resign())
    await until(lambda: bob.view().can(c.PlayOn))
    await bob.do(c.TakeWin())
    await house.result_of(bob)
    await house.restart()
    cy = await house.visit("Cy")
    assert [row.rated for row in await until(lambda: cy.view().finished)] == [has_answered]


@pytest.mark.parametrize("ending", ["takes the win", "plays on", "resigns too", "is closed"])
async def test_resigning_from_a_rated_game_is_a_loss_whatever_follows(house, ending):
    ann, bob = await pair(house, rules=FREE_WILL)
    while not any(event.seat == 1 for event in ann.view().history.events):
        await move(ann, bob)
    await ann.do(c.Resign())
    await until(lambda: bob.view().can(c.PlayOn))
    if ending == "plays on":
        await bob.do(c.PlayOn())
        await finish(bob)
    elif ending == "is closed":
        await house.lobby.games.stop(house.hosted, "closed")
    else:
        await bob.do(c.Resign() if ending == "resigns too" else c.TakeWin())
    result = await house.result_of(bob)
    assert (result.players[0].change < 0, result.players[0].won) == (True, False)


async def test_a_resignation_is_on_the_ladder_while_the_others_stall_and_counts_once(house):
    def ladder():
        return {row.name: (row.games, row.rating) for row in house.lobby.store.results.ladder()}

    guests = [await house.log_in(name) for name in ("Ann", "Bob", "Cy")]
    ann, *others = await house.game(*guests, rules=FREE_WILL)
    await move(ann)
    await ann.do(c.Resign())
    assert await until(ladder) == {"Ann": (1, 1447)}
    assert [len(house.lobby.store.results.of(guest.account)) for guest in guests] == [1, 0, 0]
    await house.restart()
    others = [house.view(await house.log_in(name)) for name in ("Bob", "Cy")]
    await finish(*others)
    result = await house.result_of(others[0])
    assert (result.by, result.players[0].change, ladder()["Ann"]) == ("play", -53, (1, 1447))
    assert ladder().keys() == {part.name for part in result.players if part.verb}


@pytest.mark.parametrize(
    ("by", "winner", "words"),
    [
        ("play", "Bob", "Bob wins"),
        ("resignation", "Bob", "Bob wins by resignation"),
        ("play", None, "a bot wins in a player's seat"),
        ("abandoned", None, "abandoned"),
    ],
)
async def test_the_lobby_and_the_word_games_agree_on_how_a_game_ended(house, by, winner, words):
    ann = await house.visit("Ann")
    parts = (
        Part("Ann", ann.guest.account.id, False, True),
        Part("Bob", None, bool(winner), not winner),
    )
    await house.lobby.store.results.record(
        PastGame("3f9a61c2", DAY, False, False, by, winner, parts)
    )
    assert ann.view().mine[0].note == words
    assert (await ann.do(ListGames())).prose() == [f"3f9a61c2  Ann, Bob: {words}, {show_day(DAY)}."]


async def test_a_restart_leaves_the_question_open_with_time_left(house):
    await pair(house, clock=DAY)
    wait_out(house.hosted, DAY / 2)
    await house.restart()
    assert house.hosted.table.clock.left == pytest.approx(DAY / 2, abs=600)
    house.hosted._asked_at = time.monotonic() - DAY + 1
    await house.restart()
    assert house.hosted.table.clock.left == pytest.approx(DAY / 4, abs=600)


async def test_a_result_that_cannot_be_written_is_kept_for_the_next_start(house, monkeypatch):
    async def full(*_):
        raise DatabaseError("the disk is full")

    views = await pair(house)
    monkeypatch.setattr(house.lobby.store.results, "record", full)
    await finish(*views)
    await house.restart()
    assert (await house.result_of(views[0])).winner == views[0].view().recording.winner
    assert house.lobby.store.results.ladder()[0].games == 1


async def test_a_damaged_seats_file_hides_no_game_and_gives_no_stranger_a_seat(house, caplog):
    await house.game(await house.log_in("Ann"), house.guest("Zed"))
    await house.lobby.close()
    (seats,) = house.folder.path.glob("seats/*")
    seats.write_text('{"version": 1, "seats": [{"se')
    house.open()
    assert house.view(await house.log_in("Ann")).seats == {0}
    zed = await house.log_in("Zed")
    with pytest.raises(Refusal, match="invited only"):  # it may have been a private table
        house.view(zed)
    (aside,) = house.folder.path.glob("seats/*.damaged-*")
    assert (aside.read_text(), aside.name in caplog.text) == ('{"version": 1, "seats": [{"se', True)
    await house.lobby.redeem(zed, json.loads(seats.read_text())["seating"]["claims"]["1"]["code"])
    assert house.view(zed).seats == {1}


async def test_a_seat_follows_its_name_to_a_new_key_and_leaves_a_removed_one(house):
    ann = await house.log_in("Ann", "old")
    await house.game(ann, bots=1)
    laptop = await house.log_in("Ann", "new")
    assert house.view(laptop).seats == set()
    await house.lobby.names.redeem(laptop, await house.lobby.names.new_code(ann))
    await house.lobby.names.remove_key(laptop, "old")
    await house.restart()
    assert house.view(await house.log_in("Ann", "new")).seats == {0}
    assert house.view(await house.log_in("Ann", "old")).seats == set()


async def test_the_limit_on_tables_spares_a_game_whose_player_still_logs_in(house):
    await house.restart(max_tables=1)
    views = await pair(house)
    await move(*views)
    for view in views:
        await house.lobby.leave(view.person)
    wait_out(house.hosted, 2 * ABANDONED_SECONDS)
    with pytest.raises(Refusal, match="every table"):
        await house.gather(house.guest("Cy"))
    for view in views:
        view.person.account.last_seen -= ABANDONED_SECONDS + 1
    await house.gather(house.guest("Di"))
    assert len(house.lobby.games) == 0


async def test_a_bot_game_that_was_never_played_soon_makes_way(house):
    await house.restart(max_tables=1)
    ann = await house.visit("Ann")
    await ann.do(Quick())
    await house.lobby.leave(ann.guest)
    wait_out(house.hosted, UNPLAYED_SECONDS + 1)
    assert (await (await house.visit("Bob")).do(Quick("expert"))).view().history.setup.players[
        1
    ].bot == "expert"


async def test_arrivals_and_renames_are_announced(house):
    news = heard(house.lobby)
    await house.lobby.names.pick(house.guest("Zed"), "Zoë")
    assert texts(news) == ["Zed has come in.", "Zed is now called Zoë."]
