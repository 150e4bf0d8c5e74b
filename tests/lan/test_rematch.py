"""How a rematch gathers over real sockets. tests/table has what it shares with a server's."""

import asyncio
from random import Random

import pytest
from msgspec.structs import replace

from engine import Board, Refusal
from fool_tui.lan.errors import LanError
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.net import credentials, dialler
from fool_tui.lan.net.discovery import Discovery
from fool_tui.lan.net.mesh import Begin
from fool_tui.lan.room.messages import Enter
from fool_tui.storage.boards import board_path, write_board
from fool_tui.storage.recording import read_game
from fool_tui.table import commands as c
from tests.support.lan_audit import audit
from tests.support.lan_tables import address_of, has_heard_from_all, heard, notices, play
from tests.support.places import is_room
from tests.support.waiting import until
from tests.table.conftest import give_up, started


async def finished(lan, *names):
    """A game that its first player has won."""
    places = await lan.table(*names)
    await give_up(*places)
    return places


async def ask(lan, place, change=False):
    asked = heard(lan.keep(await place.do(c.Rematch(change))))
    await place.close()
    return asked


async def begun(*asked):
    def games():
        return [each.game if is_room(each) else each for each in asked]

    await until(lambda: all(games()))
    assert len({game.view().recording.header.id for game in games()}) == 1
    return [started(game) for game in games()]


def stakes(place):
    return [each for seat in place.view().recording.header.lan["seats"] for each in seat.values()]


async def test_it_keeps_the_address_and_code_and_has_new_dice_and_numbered_files(lan, tmp_path):
    host = await lan.host(save=tmp_path / "x.fool")
    places = await lan.begin(host, await lan.join(host))
    invitations, seen = [place.view().about for place in places], stakes(places[0])
    for number in (2, 3):
        await give_up(*places)
        places = await begun(*[await ask(lan, place) for place in reversed(places)][::-1])
        assert [place.view().about for place in places] == invitations
        assert places[0].view().path == tmp_path / f"x-{number}.fool"
        seen += stakes(places[0])
    assert len(set(seen)) == len(seen) == 12
    await play(places, to=4)
    assert audit(read_game(places[1].view().path)) == (places[1].view().history.count, None)
    assert places[1].view().recording.score == {"Ann": 2, "Bob": 0}


@pytest.mark.parametrize("seed", range(6))
async def test_however_people_ask_and_leave_those_who_stay_get_one_game(lan, seed):
    rng = Random(seed)
    places = await finished(lan, "Ann", "Bob", "Cy", "Dee")
    fickle = rng.choice(places)

    async def come(place):
        await asyncio.sleep(rng.choice([0, 0, 0.01, 0.05]))
        if place is fickle:
            room = await place.do(c.Rematch())
            await asyncio.sleep(rng.choice([0, 0.02, 0.2]))
            if not is_room(room) or room.game:
                return lan.keep(room)
            await room.close()
        return await ask(lan, place)

    games = await begun(*await asyncio.gather(*map(come, places)))
    assert [game.seats for game in games] == [{3}, {0}, {1}, {2}]
    await play(games, to=2)


async def test_a_player_whose_links_drop_as_it_begins_gets_their_seat(lan):
    ann, bob, cy = await finished(lan, "Ann", "Bob", "Cy")
    links = cy.table.log.mesh._connections
    rooms = [await ask(lan, ann, change=True), await ask(lan, bob), await ask(lan, cy)]
    await until(lambda: not rooms[0].view().roster.awaited)
    for link in links:
        link.abort()
    await rooms[0].do(c.Start())
    games = await begun(*rooms)
    assert [game.seats for game in games] == [{2}, {0}, {1}]
    await play(games, to=4)


async def test_a_player_who_quits_as_it_begins_gets_their_seat_by_joining_again(lan):
    ann, bob = await finished(lan, "Ann", "Bob")
    links, address = bob.table.log.mesh._connections, address_of(ann)
    first, second = await ask(lan, ann, change=True), await ask(lan, bob)
    await until(lambda: not first.view().roster.awaited)
    for link in links:
        link.abort()
    closing = asyncio.create_task(second.close())
    await first.do(c.Start())
    await closing
    await until(lambda: first.game.view().absent == {0})
    games = await begun(first, await lan.join(address, "Bob"))
    assert [game.seats for game in games] == [{1}, {0}]
    await play(games, to=4)


async def test_the_first_seat_runs_the_room_unasked_and_the_opener_brings_a_board(lan, monkeypatch):
    ann, bob, cy = await finished(lan, "Ann", "Bob", "Cy")
    write_board(path := board_path("Attic"), attic := Board("Attic", {5: 2}, {}))
    rooms = [await ask(lan, bob, change=True)]
    path.unlink()  # so that only Bob's program has it
    rooms.append(await ask(lan, cy))
    assert ann.table.log.mesh.rematch._room.roster == rooms[1].view().roster
    await rooms[0].do(c.Set("board=attic"))
    await rooms[0].do(c.Start())
    for game in await begun(*rooms):
        assert game.view().history.setup.board == attic
        assert game.view().names == ("Bob", "Cy")


async def test_a_latecomer_at_the_old_address_is_led_to_the_room_and_sits_down(lan):
    ann, bob = await finished(lan, "Ann", "Bob")
    with pytest.raises(LanError, match="that game is over; join again once a player asks"):
        await lan.join(ann, "Cy")
    room = await ask(lan, bob)
    await until(lambda: "Bob would like a rematch." in notices(ann))
    cy = await lan.join(ann, "Cy")
    games = await begun(room, await ask(lan, ann), cy)
    assert games[2].view().recording.score == {"Bob": 0, "Ann": 1, "Cy": 0}


@pytest.mark.parametrize("how", ["resume", "join"])
async def test_a_player_whose_program_has_died_comes_back_to_the_seat_and_the_score(lan, how):
    ann, bob = await finished(lan, "Ann", "Bob")
    await ann.close()
    address, room = address_of(bob), await ask(lan, bob, change=True)
    await room.do(c.AddBot("random", 2))
    back = await (ask(lan, await lan.resume(ann)) if how == "resume" else lan.join(address, "ann"))
    await until(lambda: not room.view().roster.awaited)
    await room.do(c.Start())
    _, ann = await begun(room, back)
    assert (ann.seats, ann.view().recording.score) == ({1}, {"Bob": 0, "Ann": 1, "Page": 0})


async def test_a_name_takes_no_seat_and_no_wins(lan, monkeypatch, tmp_path):
    ann, bob = await finished(lan, "Ann", "Bob")
    await ann.close()
    address = address_of(bob)
    await ask(lan, bob, change=True)
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(credentials, "data_folder", lambda: tmp_path / "elsewhere")
        stranger = await lan.join(address, "Ann")
    assert (stranger.view().me.name, stranger.view().roster.awaited_names) == ("Ann 2", ["Ann"])
    assert (await lan.join(address, "Ann")).view().me.name == "Ann"


async def test_a_key_that_isnt_proved_takes_no_seat_and_rearranges_no_room(lan):
    ann, bob = await finished(lan, "Ann", "Bob")
    key, runner = bob.table.log.mesh.credentials.me.key, ann.table.log.mesh.rematch
    room, zed = await ask(lan, ann), Identity()
    mine = replace(room._shown, claims=[frozenset([zed.key])] * 2)
    mine = replace(mine, roster=replace(mine.roster, clock=60))
    runner.post(zed, None, Enter("Bob", bytes(32), True, False, [(key, zed.sign(b""))], mine))
    roster = runner._room.roster
    assert (roster.awaited_names, roster.clock) == (["Bob"], None)
    assert [player.name for player in roster.seated] == ["Bob", "Ann", "Bob 2"]


async def test_a_winner_who_sat_out_a_game_keeps_their_name_and_wins(lan):
    ann, bob, cy = await finished(lan, "Ann", "Bob", "Cy")
    rooms = [await ask(lan, bob, change=True), await ask(lan, cy)]
    await rooms[0].do(c.Start())
    await until(lambda: ann.table.log.mesh.rematch.begun)
    bob, cy, ann = await begun(*rooms, await ask(lan, ann))
    await give_up(bob, cy)
    await until(lambda: ann.view().over)
    rooms = [await ask(lan, bob, change=True), await ask(lan, ann)]
    await rooms[1].do(c.Sit())
    view = rooms[1].view()
    assert (view.me.name, view.roster.series.score["Ann"]) == ("Ann", 1)


async def test_a_newcomer_who_has_a_seat_is_not_called_a_watcher_in_chat(lan):
    ann, bob = await finished(lan, "Ann", "Bob")
    room = await ask(lan, bob)
    await until(lambda: "would like a rematch" in notices(ann))
    for name, watch in (("Cy", False), ("Sue", True)):
        await (await lan.join(ann, name, watch=watch)).do(c.Say("hello"))
    await until(lambda: len(room.chat) == len(ann.chat) == 2)
    for chat in (room.chat, ann.chat):
        assert [said.name for said in chat] == ["Cy", "Sue (watching)"]


async def test_the_room_outlives_its_opener_as_it_was_arranged(lan):
    ann, bob, cy = await finished(lan, "Ann", "Bob", "Cy")
    first = await ask(lan, ann, change=True)
    await until(lambda: all("would like a rematch" in notices(place) for place in (bob, cy)))
    rooms = [await ask(lan, bob), await ask(lan, cy)]
    await first.do(c.AddBot("random", 3))
    await first.do(c.Say("good night"))
    await until(lambda: all(room.chat for room in rooms))
    await first.close()
    opener = await until(
        lambda: [r for r in rooms if r.view().can(c.Start) and r.view().roster.awaited == {2}]
    )
    await opener[0].do(c.Start())
    for game in await begun(*rooms):
        assert game.view().history.setup.names == ("Bob", "Cy", "Page")
        assert [said.text for said in game.chat] == ["good night"]


async def test_nobody_misses_what_was_said_before_they_asked(lan):
    ann, bob, cy = await finished(lan, "Ann", "Bob", "Cy")
    first = await ask(lan, ann)
    await first.do(c.Say("one more?"))
    await until(lambda: bob.chat and cy.chat)
    second = await ask(lan, bob)
    await second.do(c.Say("come on, Cy"))
    await until(lambda: len(first.chat) == 2)
    for game in await begun(first, second, await ask(lan, cy)):
        assert [said.text for said in game.chat] == ["one more?", "come on, Cy"]


@pytest.mark.parametrize("reachable", range(3))
async def test_it_needs_only_one_player_whom_the_others_can_reach(lan, monkeypatch, reachable):
    places = await finished(lan, "Ann", "Bob", "Cy")
    connect, open_address = dialler.connect, address_of(places[reachable])

    async def through_firewalls(address):
        if address != open_address:
            raise LanError("it doesn't answer")
        return await connect(address)

    monkeypatch.setattr(dialler, "connect", through_firewalls)
    for place in places:
        for link in place.table.log.mesh._connections:
            link.abort()
    for _ in range(2):  # the first seat is another's each time
        places = await begun(*[await ask(lan, place) for place in places])
        await until(lambda places=places: all(map(has_heard_from_all, places)))
        assert sorted(len(place.table.log.mesh._connections) for place in places) == [1, 1, 2]
        await give_up(*places)


async def test_who_is_left_behind_is_told_how_to_find_the_others(lan):
    ann, bob = await finished(lan, "Ann", "Bob")
    await bob.close()
    room = await ask(lan, ann)
    await room.do(c.AddBot())
    await room.do(c.Start())
    await until(lambda: not ann.table.log._holders)
    late = await ask(lan, await lan.resume(bob))
    await until(lambda: "if they have begun without you, join at their address" in notices(late))


async def test_a_namesake_who_leaves_and_joins_again_gets_their_own_seat(lan):
    ann, other = await finished(lan, "Ann", "Ann")
    address, room = address_of(ann), await ask(lan, other, change=True)
    first = await ask(lan, ann)
    await until(lambda: not first.view().roster.awaited)
    await room.close()
    await until(lambda: first.view().roster.awaited)
    assert (await lan.join(address, "Ann")).view().me.name == "Ann 2"


async def test_only_a_player_can_begin_it_and_nobody_can_post_as_another(lan):
    ann, bob = await lan.table("Ann", "Bob")
    sue = started((await lan.join(ann, "Sue", watch=True)).game)
    await give_up(ann, bob)
    room, mesh = await ask(lan, bob), sue.table.log.mesh
    begin = Begin(ann.view().recording.records[0], "Sue", False)
    mesh.rematch.post(mesh.credentials.me, None, begin)
    mesh.credentials.me.key = ann.table.log.mesh.credentials.me.key
    mesh.rematch.post(mesh.credentials.me, None, begin)
    await until(lambda: "a post with a false signature" in notices(ann))
    games = await begun(room, await ask(lan, ann))
    assert games[0].view().recording.header.series.number == 2


async def test_who_asks_too_late_watches_and_is_told_why(lan):
    ann, bob = await finished(lan, "Ann", "Bob")
    room = await ask(lan, ann)
    await room.do(c.AddBot("random", 2))
    await room.do(c.Start())
    await until(lambda: bob.table.log.mesh.rematch.begun)
    _, late = await begun(room, await ask(lan, bob))
    assert (late.seats, notices(late).count("began without you, so you are watching")) == (set(), 1)


async def test_a_watcher_who_asks_first_waits_for_the_players(lan):
    ann, bob = await lan.table("Ann", "Bob")
    sue = started((await lan.join(ann, "Sue", watch=True)).game)
    await give_up(ann, bob)
    await until(lambda: sue.view().over)
    room = lan.keep(await sue.do(c.Rematch()))
    with pytest.raises(Refusal, match="asked for a rematch already"):
        await sue.do(c.Rematch())
    await room.do(c.Say("again!"))
    await until(lambda: ann.chat and room.chat)
    games = await begun(await ask(lan, ann), await ask(lan, bob), room)
    assert games[2].seats == set()


async def test_every_player_announces_a_game_under_its_openers_name(lan, monkeypatch):
    names = []
    monkeypatch.setattr(
        Discovery, "announce", lambda _, port, name, game=None, free=0: game and names.append(name)
    )
    ann, bob = await lan.table("Ann", "Bob")
    await bob.close()
    bob = await lan.resume(bob)
    assert names == ["Ann"] * 3
    await until(lambda: not (ann.view().absent or bob.view().absent))
    await give_up(ann, bob)
    room = await ask(lan, ann)
    await until(lambda: "Ann would like a rematch." in notices(bob))
    await begun(room, await ask(lan, bob))
    assert set(names) == {"Ann"}
