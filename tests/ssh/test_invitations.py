"""Getting a game on a server: invitations, rematches, and tables for the invited."""

import asyncio
import contextlib
import time

import pytest

from engine import FoolError, Refusal
from fool_tui.server import commands as lobby
from fool_tui.server.limits import INVITATION_SECONDS, INVITING_RATE, MAX_INVITATIONS
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.table import commands as c
from fool_tui.table.updates import Stopped
from tests.support.lobby import FREE_WILL, finish, heard, texts
from tests.support.places import arrange, is_room
from tests.support.waiting import until


def statuses(place):
    return [entry.status for entry in place.view().mine]


async def to_first(place, kind=lobby.Go):
    return await place.do(kind(place.view().mine[0].id))


async def accept(place):
    """Returns the guest's place at the game, which must begin."""
    room = await to_first(place)
    return await until(lambda: room.game)


async def invite(place, name):
    return await place.do(lobby.InviteToClassic(name))


@contextlib.contextmanager
def full_disk(house):
    """No write to the database succeeds."""
    database = house.lobby.store.database
    writer = database._writer
    writer.execute("PRAGMA query_only = 1")
    yield
    writer.execute("PRAGMA query_only = 0")


async def test_an_invitation_outlasts_a_restart_and_begins_with_its_sender_away(house):
    await house.lobby.leave(await house.log_in("Bob"))
    ann = await house.visit("Ann")
    assert (await ann.do(lobby.Challenge("BOB"))).notice.startswith("Bob is invited")
    assert statuses(ann) == ["accepted"]
    await house.lobby.leave(ann.guest)
    await house.restart()
    bob = await house.visit("Bob")
    (invitation,) = bob.view().mine
    assert (invitation.label, invitation.note, invitation.rated) == ("Invited", "by Ann", True)
    game = (await accept(bob)).view()
    assert (game.question.seat, game.absent) == (0, {1})
    assert (game.recording.header.id, game.history.setup.rules) == (invitation.id, FREE_WILL)
    await house.restart()
    assert (statuses(await house.visit("Ann")), list(house.lobby.rooms)) == (["waiting"], [])


async def test_a_crash_as_an_invitation_becomes_a_game_leaves_one_game(house, monkeypatch):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    await invite(ann, "Bob")
    with monkeypatch.context() as patch:
        patch.setattr("fool_tui.server.tables.hosted_room.HostedRoom.follow", lambda *_: None)
        await accept(bob)
    await house.restart()
    assert statuses(await house.visit("Bob")) == ["your_turn"]


async def test_on_a_full_disk_nothing_is_confirmed_that_a_restart_would_undo(house):
    ann, bob, cy = [await house.visit(name) for name in ("Ann", "Bob", "Cy")]
    room = await ann.do(lobby.Open())
    await room.do(c.Invite("Bob"))
    to_bob, to_cy = heard(bob.guest), heard(cy.guest)
    to_bob.clear()
    with full_disk(house):
        for attempt in (
            invite(ann, "Cy"),
            room.do(c.Invite("Cy")),
            room.do(c.Set("move=either")),
            room.do(c.Free("Bob")),
            to_first(bob, lobby.Decline),
            to_first(bob),
        ):
            with pytest.raises(FoolError, match="can't write its records"):
                await attempt
    assert (texts(to_bob), texts(to_cy)) == ([], [])
    before = [place.view().mine for place in (ann, bob, cy)]
    assert [[entry.status for entry in mine] for mine in before] == [["accepted"], ["invited"], []]
    await house.restart()
    assert [(await house.visit(name)).view().mine for name in ("Ann", "Bob", "Cy")] == before


async def test_both_are_told_of_an_invitation_and_of_its_fate(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    to_ann, to_bob = heard(ann.guest), heard(bob.guest)
    for declining in bob, ann:
        await invite(ann, "Bob")
        await to_first(declining, lobby.Decline)
    assert statuses(ann) == statuses(bob) == []
    await invite(ann, "Bob")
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
    await invite(ann, "Bob")
    with pytest.raises(Refusal, match=reason):
        await invite(ann, name)


async def test_invitations_have_limits_and_lapse(house):
    ann, popular = await house.visit("Ann"), await house.visit("Popular")
    others = [await house.visit(f"P{number}") for number in range(MAX_INVITATIONS)]
    for other in others:
        await invite(ann, other.guest.name)
        await invite(other, "Popular")
    with pytest.raises(Refusal, match="withdraw one"):
        await invite(ann, "Popular")
    with pytest.raises(Refusal, match="Popular has 10 invitations to answer"):
        await invite(await house.visit("Late"), "Popular")
    for room in house.lobby.rooms:
        room.opened -= INVITATION_SECONDS + 1
    pest = await house.visit("Pest")
    assert statuses(ann) == statuses(popular) == []
    for _ in range(INVITING_RATE[0]):
        await invite(pest, "Ann")
        await to_first(pest, lobby.Decline)
    with pytest.raises(Refusal, match="too many invitations"):
        await invite(pest, "Ann")


async def test_a_guest_with_no_account_is_invited_only_while_here(house):
    ann, zed = await house.visit("Ann"), house.guest("Zed")
    await ann.do(lobby.Challenge("zed"))
    member = await to_first(LobbyPlace(house.lobby, zed))
    assert member.view().about == (("Unrated", "a player has no key or passphrase"),)
    await until(lambda: member.game)
    await house.lobby.leave(zed)
    with pytest.raises(Refusal, match="nobody is named Zed"):
        await invite(ann, "Zed")


async def test_three_accept_on_different_days_and_a_change_asks_again(house):
    ann, bob, _ = [await house.visit(name) for name in ("Ann", "Bob", "Cy")]
    room = await ann.do(lobby.Open())
    await room.do(c.Invite("Bob"))
    await room.do(c.Invite("Cy"))
    await (await to_first(bob)).close()
    assert statuses(bob) == ["accepted"]
    await arrange(room, rules=FREE_WILL)
    assert statuses(bob) == ["invited"]
    await room.close()
    await (await to_first(bob)).close()
    await house.restart()
    game = (await accept(await house.visit("Cy"))).view()
    assert (game.names, game.absent) == (("Ann", "Bob", "Cy"), {0, 1})
    assert house.hosted.seating.rated


async def test_a_game_with_a_short_clock_waits_until_both_are_in_the_room(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    room = await ann.do(lobby.Open())
    await arrange(room, clock=30)
    await room.do(c.Invite("Bob"))
    await room.close()
    waiting = await to_first(bob)
    assert (waiting.room.beginning, statuses(ann)) == (False, ["invited"])
    await accept(ann)
    assert waiting.game.view().absent == set()


async def assert_hidden(stranger, id):
    view = stranger.view()
    assert id not in [entry.id for entry in (*view.mine, *view.tables, *view.finished)]
    for kind in lobby.Go, lobby.Watch, lobby.OfferRematch, lobby.GetFile:
        with pytest.raises(Refusal, match=r"there is no table|keeps no game"):
            await stranger.do(kind(id))


async def test_a_private_table_and_its_rematch_are_their_players_alone_across_restarts(house):
    ann, bob, eve = [await house.visit(name) for name in ("Ann", "Bob", "Eve")]
    await ann.do(lobby.Challenge("Bob"))
    id = ann.view().mine[0].id
    await assert_hidden(eve, id)
    await accept(bob)
    await house.restart()
    ann, bob, eve = [await house.visit(name) for name in ("Ann", "Bob", "Eve")]
    await assert_hidden(eve, id)
    with pytest.raises(Refusal, match="invited only"):
        house.view(eve.guest)
    places = await to_first(bob), await to_first(ann)
    await finish(*places)
    await house.result_of(places[0])
    await house.restart()
    ann, bob, eve = [await house.visit(name) for name in ("Ann", "Bob", "Eve")]
    await house.lobby.archive.loaded.wait()
    await assert_hidden(eve, id)
    assert (await ann.do(lobby.GetFile(id))).data == places[0].table.log.file.path.read_bytes()
    offer = await ann.do(lobby.OfferRematch(id))
    await assert_hidden(eve, offer.room.id)
    await house.restart()
    await accept(await house.visit("Bob"))
    await assert_hidden(await house.visit("Eve"), offer.room.id)


async def test_the_opener_may_let_others_watch_and_the_players_are_told_who_does(house):
    ann, bob, eve = [await house.visit(name) for name in ("Ann", "Bob", "Eve")]
    room = await ann.do(lobby.Open())
    await arrange(room, private=True, watchers=True)
    await room.do(c.Invite("Bob"))
    await room.do(c.Say("just between us"))
    watcher = await eve.do(lobby.Go(room.room.id))
    assert texts(heard(watcher)) == ["You can't sit down: this table is for the invited only."]
    assert (room.view().watchers, watcher.view().chat) == (("Eve",), ())
    with pytest.raises(Refusal, match="invited only"):
        await watcher.do(c.Sit())
    await watcher.close()
    assert (await to_first(bob)).view().me.name == "Bob"
    await room.do(c.Start())
    told = heard(await until(lambda: room.game))
    watching = await eve.do(lobby.Watch(room.room.id))
    await room.game.do(c.Say("hello, Eve"))
    assert "Eve is watching." in texts(told)
    assert [said.text for said in watching.view().chat] == ["hello, Eve"]


async def test_a_watcher_must_go_when_the_table_becomes_private(house):
    ann, eve = await house.visit("Ann"), await house.visit("Eve")
    room = await ann.do(lobby.Open())
    told = heard(await eve.do(lobby.Watch(room.room.id)))
    await room.do(c.Set("private=on"))
    await room.do(c.Say("alone at last"))
    assert (told[-1], room.view().watchers) == (Stopped("this table is for the invited only"), ())


async def test_the_opener_frees_a_seat_and_its_person_is_told_and_stays_out(house):
    cy = await house.log_in("Cy")
    ann, bob = await house.gather(await house.log_in("Ann"), await house.log_in("Bob"))
    await ann.do(c.Invite("Cy"))
    to_bob, to_cy = heard(bob), heard(cy)
    with pytest.raises(Refusal, match="the one who opened"):
        await bob.do(c.Free("Ann"))
    await ann.do(c.Free("Bob"))
    await ann.do(c.Free("Cy"))
    assert [player.name for player in ann.view().roster.seated] == ["Ann"]
    assert "Ann has freed your seat, so you are watching." in texts(to_bob)
    assert texts(to_cy)[-1] == "Your seat in the game with Ann is no longer kept."
    with pytest.raises(Refusal, match="freed your seat"):
        await bob.do(c.Sit())
    await ann.do(c.Invite("Bob"))
    await bob.do(c.Sit())
    assert (bob.view().me.name, ann.view().roster.awaited) == ("Bob", set())


async def test_nobody_sits_under_a_name_that_someone_else_owns(house):
    await house.lobby.leave(await house.log_in("Bob"))
    (zed,) = await house.gather(house.guest("Zed"))
    with pytest.raises(Refusal, match="belongs to someone else"):
        await zed.do(c.Rename("bob"))


async def test_a_muted_guest_cannot_talk_by_renaming_even_after_a_restart(house):
    await house.log_in("Eve")
    await house.lobby.store.sanctions.add("mute", "Eve", False, ["SHA256:Eve"])
    await house.restart()
    ann, eve = await house.gather(await house.log_in("Ann"), await house.log_in("Eve"))
    with pytest.raises(Refusal, match="muted"):
        await eve.do(c.Rename("Ann is a cheat"))
    await eve.do(c.Rename("Eve", "star"))
    assert [(one.name, one.pawn) for one in ann.view().roster.seated][1] == ("Eve", "star")


async def test_a_rematch_is_offered_to_someone_who_has_gone_and_keeps_the_score(house):
    views = await house.game(await house.log_in("Ann"), await house.log_in("Bob"), rules=FREE_WILL)
    await finish(*views)
    first = await house.result_of(views[0])
    await house.restart()
    ann, eve = await house.visit("Ann"), await house.visit("Eve")
    await house.lobby.archive.loaded.wait()
    with pytest.raises(Refusal, match="of your own"):
        await eve.do(lobby.OfferRematch(first.id))
    await (await ann.do(lobby.OfferRematch(first.id))).close()
    await house.restart()
    game = (await accept(await house.visit("Bob"))).view()
    assert game.names == ("Bob", "Ann")
    assert game.recording.score == {"Ann": 0, "Bob": 0, first.winner: 1}
    assert house.hosted.seating.rated


async def test_a_finished_game_is_as_old_as_its_end_in_whole_units(house, monkeypatch):
    views = await house.game(await house.log_in("Ann"), await house.log_in("Bob"))
    await finish(*views)
    ended = (await house.result_of(views[0])).ended
    (entry,) = (await house.visit("Eve")).view().finished
    for seconds, age in (0, None), (393, (6, "minute")), (200_000, (2, "day")):
        monkeypatch.setattr(time, "time", lambda now=ended + seconds: now)
        assert entry.age == age


async def test_a_muted_guest_offers_no_rematch_from_the_lobby_but_may_accept_one(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    views = await house.game(ann.guest, bob.guest)
    await finish(*views)
    await house.result_of(views[0])
    await house.lobby.store.sanctions.add("mute", "Ann", False, ["SHA256:Ann"])
    with pytest.raises(Refusal, match="muted"):
        await ann.do(lobby.OfferRematch())
    offer = await bob.do(lobby.OfferRematch())
    await ann.do(lobby.OfferRematch())
    await until(lambda: offer.game)


async def test_a_rematch_opens_the_seat_of_a_player_with_no_account_who_has_gone(house):
    ann = await house.visit("Ann")
    views = await house.game(ann.guest, house.guest("Zed"), bots=1)
    await finish(*views)
    await house.result_of(views[0])
    await house.lobby.leave(views[1].person)
    offer = await ann.do(lobby.OfferRematch())
    assert (offer.view().roster.awaited_names, offer.room.beginning) == ([], False)
    zed = await house.lobby.rooms.enter(offer.room, house.guest("Yan"))
    assert [player.name for player in zed.view().roster.seated] == ["Yan", "Page", "Ann"]


@pytest.mark.parametrize("hints", [True, False])
async def test_a_rematch_from_the_lobby_carries_the_hints_over_a_restart(house, hints):
    views = await house.game(await house.log_in("Ann"), await house.log_in("Bob"), hints=hints)
    await finish(*views)
    await house.result_of(views[0])
    await house.restart()
    await (await house.visit("Ann")).do(lobby.OfferRematch())
    assert (await accept(await house.visit("Bob"))).view().hints == hints


async def test_two_who_offer_a_rematch_from_the_lobby_at_once_get_one_game(house):
    ann, bob = await house.visit("Ann"), await house.visit("Bob")
    views = await house.game(ann.guest, bob.guest)
    await finish(*views)
    await house.result_of(views[0])
    asked = await asyncio.gather(*(each.do(lobby.OfferRematch()) for each in (ann, bob, ann)))
    await until(lambda: all(each.game for each in asked if is_room(each)))
    assert (len(house.lobby.games), list(house.lobby.rooms)) == (1, [])


async def test_a_new_account_gets_its_seat_in_each_of_two_rematches_of_one_series(house):
    ann = LobbyPlace(house.lobby, house.guest("Ann"))
    (first,) = await house.game(ann.guest, bots=1, board="quick")

    async def rematch_of(game):
        await finish(game)
        await house.result_of(game)
        place = await ann.do(lobby.OfferRematch(game.view().recording.header.id))
        return await until(lambda: place.game) if is_room(place) else place

    await rematch_of(await rematch_of(first))
    await rematch_of(first)
    await ann.do(lobby.SetPassphrase("long enough words"))
    await house.restart()
    owners = [game.seating.claims.values() for game in house.lobby.games]
    assert [claim.account for (claim,) in owners] == [ann.guest.account.id] * 2


async def test_the_servers_own_boards_can_be_chosen(house):
    (house.folder.path / "boards").mkdir()
    (house.folder.path / "boards" / "ours.toml").write_text('name = "Ours"\n')
    (room,) = await house.gather(house.guest("Ann"))
    boards = room.view().boards
    assert [boards[0].name, boards[-1].name] == ["Classic", "Ours"]
