"""Getting a game on a server: invitations, rematches, and tables for the invited."""

import asyncio
import os
import time
from dataclasses import replace

import pytest

from engine import Refusal
from fool_tui.server.limits import INVITATION_SECONDS, INVITING_RATE, MAX_INVITATIONS
from fool_tui.server.listing import facts_of
from fool_tui.table.room import RoomPlace
from tests.support.lobby import FREE_WILL, finish, heard, texts
from tests.support.waiting import until


def statuses(place):
    return [entry.status for entry in place.mine()]


async def accept(place):
    """Returns the guest's place at the game, which must begin."""
    room = await place.go(place.mine()[0])
    return await until(lambda: room.game)


async def test_an_invitation_outlasts_a_restart_and_begins_with_its_sender_away(house):
    await house.lobby.leave(await house.log_in("Bob"))
    ann = await house.visit("Ann")
    assert ann.invite("BOB", free_will=True).startswith("Bob is invited")
    assert statuses(ann) == ["accepted"]
    await house.lobby.leave(ann.guest)
    await house.restart()
    bob = await house.visit("Bob")
    (invitation,) = bob.mine()
    facts = facts_of(invitation, bob.guest)
    assert (facts.label, facts.note, facts.rated) == ("Invited", "by Ann", True)
    game = await accept(bob)
    assert (game.my_question.seat, game.absent) == (0, {1})
    assert (game.recording.header.id, game.history.setup.rules) == (invitation.id, FREE_WILL)
    await house.restart()
    assert (statuses(await house.visit("Ann")), list(house.lobby.rooms)) == (["waiting"], [])


async def test_a_crash_as_an_invitation_becomes_a_game_leaves_one_game(house, monkeypatch):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    ann.invite("Bob", free_will=False)
    with monkeypatch.context() as patch:
        patch.setattr("fool_tui.server.tables.invitations.Invitations.drop", lambda *_: None)
        await accept(bob)
    await house.restart()
    assert statuses(await house.visit("Bob")) == ["your_turn"]


async def test_both_are_told_of_an_invitation_and_of_its_fate(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    to_ann, to_bob = heard(ann.guest), heard(bob.guest)
    ann.invite("Bob", free_will=False)
    bob.decline(bob.mine()[0])
    ann.invite("Bob", free_will=False)
    ann.decline(ann.mine()[0])
    assert statuses(ann) == statuses(bob) == []
    ann.invite("Bob", free_will=False)
    await accept(bob)
    invited = "Ann invites you to a game of Classic."
    assert texts(to_bob) == [invited, invited, "Ann has withdrawn the invitation.", invited]
    assert texts(to_ann) == ["Bob has declined the invitation.", "Your game with Bob has begun."]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("Nobody", "nobody is named Nobody"), ("аnn", "that is you"), ("Bob", "already")],
)
async def test_an_invitation_is_refused_with_the_reason(house, name, reason):
    ann, _ = await house.visit("Ann"), await house.log_in("Bob")
    ann.invite("Bob", free_will=False)
    with pytest.raises(Refusal, match=reason):
        ann.invite(name, free_will=False)


async def test_invitations_have_limits_and_lapse(house):
    ann, popular = await house.visit("Ann"), await house.visit("Popular")
    others = [await house.visit(f"P{number}") for number in range(MAX_INVITATIONS)]
    for other in others:
        ann.invite(other.guest.name, free_will=False)
        other.invite("Popular", free_will=False)
    with pytest.raises(Refusal, match="withdraw one"):
        ann.invite("Popular", free_will=False)
    with pytest.raises(Refusal, match="Popular has 10 invitations to answer"):
        (await house.visit("Late")).invite("Popular", free_will=False)
    for room in house.lobby.rooms:
        room.opened -= INVITATION_SECONDS + 1
    pest = await house.visit("Pest")
    assert statuses(ann) == statuses(popular) == []
    for _ in range(INVITING_RATE[0]):
        pest.invite("Ann", free_will=False)
        pest.decline(pest.mine()[0])
    with pytest.raises(Refusal, match="too many invitations"):
        pest.invite("Ann", free_will=False)


async def test_a_guest_with_no_account_is_invited_only_while_here(house):
    ann, zed = await house.visit("Ann"), house.guest("Zed")
    ann.invite("zed", free_will=True)
    (room,) = house.lobby.rooms.of(zed)
    member = house.lobby.rooms.enter(room, zed)
    assert member.invitation == [("Unrated", "a player has no key or passphrase")]
    await until(lambda: member.game)
    await house.lobby.leave(zed)
    with pytest.raises(Refusal, match="nobody is named Zed"):
        ann.invite("Zed", free_will=False)


async def test_three_accept_on_different_days_and_a_change_asks_again(house):
    ann, bob, _ = [await house.visit(name) for name in ("Ann", "Bob", "Cy")]
    room = ann.open()
    room.invite("Bob")
    room.invite("Cy")
    await (await bob.go(bob.mine()[0])).close()
    assert statuses(bob) == ["accepted"]
    room.arrange(replace(room.roster, rules=FREE_WILL))
    assert statuses(bob) == ["invited"]
    await room.close()
    await (await bob.go(bob.mine()[0])).close()
    await house.restart()
    game = await accept(await house.visit("Cy"))
    assert (game.history.setup.names, game.absent) == (("Ann", "Bob", "Cy"), {0, 1})
    assert house.hosted.seating.rated


async def test_a_game_with_a_short_clock_waits_until_both_are_in_the_room(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    room = ann.open()
    room.arrange(replace(room.roster, clock=30))
    room.invite("Bob")
    await room.close()
    waiting = await bob.go(bob.mine()[0])
    assert (waiting.room.beginning, statuses(ann)) == (False, ["invited"])
    await accept(ann)
    assert waiting.game.absent == set()


async def test_a_table_for_the_invited_tells_a_stranger_why_they_watch(house):
    ann, bob, eve = [await house.visit(name) for name in ("Ann", "Bob", "Eve")]
    room = ann.open()
    room.arrange(replace(room.roster, private=True))
    room.invite("Bob")
    watcher = await eve.go(eve.find(room.room.id))
    assert texts(heard(watcher)) == ["You can't sit down: this table is for the invited only."]
    with pytest.raises(Refusal, match="invited only"):
        watcher.sit()
    assert (await bob.go(bob.mine()[0])).me.name == "Bob"


async def test_the_opener_frees_a_seat_and_its_person_is_told_and_stays_out(house):
    cy = await house.log_in("Cy")
    ann, bob = house.gather(await house.log_in("Ann"), await house.log_in("Bob"))
    ann.invite("Cy")
    to_bob, to_cy = heard(bob), heard(cy)
    with pytest.raises(Refusal, match="the one who opened"):
        bob.free(0)
    ann.free(1)
    ann.free(2)
    assert [player.name for player in ann.roster.seated] == ["Ann"]
    assert "Ann has freed your seat, so you are watching." in texts(to_bob)
    assert texts(to_cy)[-1] == "Your seat in the game with Ann is no longer kept."
    with pytest.raises(Refusal, match="freed your seat"):
        bob.sit()
    ann.invite("Bob")
    bob.sit()
    assert (bob.me.name, ann.roster.awaited) == ("Bob", set())


async def test_nobody_sits_under_a_name_that_someone_else_owns(house):
    await house.lobby.leave(await house.log_in("Bob"))
    (zed,) = house.gather(house.guest("Zed"))
    with pytest.raises(Refusal, match="belongs to someone else"):
        zed.set_me("bob", "")


async def test_a_rematch_is_offered_to_someone_who_has_gone_and_keeps_the_score(house):
    views = await house.game(await house.log_in("Ann"), await house.log_in("Bob"), rules=FREE_WILL)
    await finish(*views)
    first = await house.result_of(views[0])
    await house.restart()
    ann, eve = await house.visit("Ann"), await house.visit("Eve")
    await house.lobby.archive.loaded.wait()
    with pytest.raises(Refusal, match="of your own"):
        await eve.rematch(eve.find(first.id))
    await (await ann.rematch(ann.find(first.id))).close()
    await house.restart()
    game = await accept(await house.visit("Bob"))
    assert game.history.setup.names == ("Bob", "Ann")
    assert game.recording.score == {"Ann": 0, "Bob": 0, first.winner: 1}
    assert house.hosted.seating.rated


async def test_a_finished_game_is_as_old_as_its_end_in_whole_units(house):
    views = await house.game(await house.log_in("Ann"), await house.log_in("Bob"))
    await finish(*views)
    result = await house.result_of(views[0])
    eve = await house.visit("Eve")
    entry = eve.find(result.id)
    for seconds, age in (0, None), (393, (6, "minute")), (200_000, (2, "day")):
        os.utime(entry.source.path, (time.time() - seconds,) * 2)
        assert facts_of(entry, eve.guest).age == age


async def test_a_muted_guest_offers_no_rematch_from_the_lobby_but_may_accept_one(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    views = await house.game(ann.guest, bob.guest)
    await finish(*views)
    await house.result_of(views[0])
    await house.lobby.store.sanctions.add("mute", "Ann", False, ["SHA256:Ann"])
    with pytest.raises(Refusal, match="muted"):
        await ann.rematch(ann.last_game())
    offer = await bob.rematch(bob.last_game())
    await ann.rematch(ann.last_game())
    await until(lambda: offer.game)


async def test_a_rematch_from_the_lobby_opens_the_seat_of_a_player_with_no_account(house):
    ann = await house.visit("Ann")
    views = await house.game(ann.guest, house.guest("Zed"), bots=1)
    seating = house.hosted.seating
    await finish(*views)
    await house.result_of(views[0])
    offer = await ann.rematch(ann.last_game())
    assert (offer.roster.awaited_names, offer.room.beginning) == ([], False)
    zed = await house.lobby.rooms.rematch(views[1].person, views[1].recording, seating)
    assert [player.name for player in zed.roster.seated] == ["Zed", "Page", "Ann"]


async def test_a_rematch_from_the_lobby_against_bots_has_hints(house):
    ann = await house.visit("Ann")
    (view,) = await house.game(ann.guest, bots=1, hints=True)
    await finish(view)
    await house.result_of(view)
    offer = await ann.rematch(ann.last_game())
    assert (await until(lambda: offer.game)).table.hints


async def test_two_who_offer_a_rematch_from_the_lobby_at_once_get_one_game(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    views = await house.game(ann.guest, bob.guest)
    await finish(*views)
    await house.result_of(views[0])
    asked = await asyncio.gather(*(each.rematch(each.last_game()) for each in (ann, bob, ann)))
    await until(lambda: all(each.game for each in asked if isinstance(each, RoomPlace)))
    assert (len(house.lobby.games), len(house.lobby.rooms)) == (1, 0)


async def test_the_servers_own_boards_can_be_chosen(house):
    (house.folder.path / "boards").mkdir()
    (house.folder.path / "boards" / "ours.toml").write_text('name = "Ours"\n')
    (room,) = house.gather(house.guest("Ann"))
    assert [room.boards[0].name, room.boards[-1].name] == ["Classic", "Ours"]
