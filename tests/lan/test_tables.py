"""Waiting rooms and tables over real sockets."""

import asyncio
import shutil

import pytest

from engine import HouseRules, Refusal
from fool_tui.analysis.saved_stats import saved_stats
from fool_tui.lan.addresses import Address
from fool_tui.lan.errors import LanError
from fool_tui.lan.net.dialler import Dialler
from fool_tui.lan.play import rejoin
from fool_tui.storage.boards import find_board
from fool_tui.storage.errors import FileError
from fool_tui.storage.game_file import GameFile, write_game
from fool_tui.storage.recording import read_game
from fool_tui.table import commands as c
from fool_tui.table.updates import Appended, Said, Stopped
from tests.support.lan_audit import audit
from tests.support.lan_tables import ANY_PORT, Relay, address_of, answer, heard, notices, play
from tests.support.places import arrange, give, name_at
from tests.support.waiting import until
from tests.table.conftest import give_up, started


async def test_the_room_settles_names_pawns_bots_and_rules_and_the_game_is_as_shown(lan):
    host = await lan.host("Ann", 5)
    guest = await lan.join(host, "ann")
    await until(lambda: "That name is taken, so you are ann 2" in notices(guest))
    with pytest.raises(Refusal, match="players are named ANN"):
        await guest.do(c.Rename("ANN", "gem"))
    with pytest.raises(Refusal, match="Ann has the coin"):
        await guest.do(c.Rename("Bob", "coin"))
    await guest.do(c.Rename("[/", "star"))
    assert (guest.view().roster, guest.view().me.pawn) == (host.view().roster, "star")
    for forbidden in (
        guest.do(c.Start()),
        guest.do(c.AddBot("random", 2)),
        host.do(c.AddBot("random", 1)),
    ):
        with pytest.raises(Refusal):
            await forbidden
    await host.do(c.AddBot("random", 3))
    await arrange(host, board="cruel", rules=HouseRules(ending="exact"), hints=True)
    board = find_board("cruel")
    await guest.do(c.Say("ready"))
    await until(lambda: guest.chat)
    ann, bob = await lan.begin(host, guest)
    assert bob.view().history.setup == ann.view().history.setup
    assert (bob.view().history.setup.names, bob.view().history.setup.board) == (
        ("Ann", "[/", "Page"),
        board,
    )
    assert (bob.view().hints, bob.seats, list(bob.chat)) == (True, {1}, [Said("[/", "ready")])
    with pytest.raises(Refusal, match="taken back"):
        await bob.do(c.TakeBack())
    with pytest.raises(Refusal, match="the computer throws"):
        await give(ann, (6, 6))
    await play([ann, bob])
    assert audit(read_game(bob.view().path)) == (bob.view().history.count, None)


async def test_no_throw_is_made_before_a_guests_screen_is_there_to_show_it(lan):
    host = await lan.host()
    guest = await lan.join(host)
    await host.do(c.Start())
    ann = heard(host.game)
    ann.start()
    await answer(ann)
    await until(lambda: "The dice are waiting to hear from Bob" in notices(ann))
    bob = heard(guest.game)
    bob.start()
    await until(lambda: any(isinstance(update, Appended) for update in bob.updates))


async def test_a_guest_who_leaves_frees_the_seat_and_a_closed_room_is_told(lan):
    host = await lan.host()
    with pytest.raises(Refusal, match="a game takes two"):
        await host.do(c.Start())
    await (await lan.join(host)).close()
    await until(lambda: host.view().roster.players[1] is None)
    guest = await lan.join(host, "Cy")
    await host.close()
    gone = Stopped("the waiting room is gone: Ann has closed the waiting room")
    await until(lambda: gone in guest.updates)


async def through_a_relay(lan, monkeypatch, seats=2):
    """Ann, a relay, and Bob, who has no other way to her, as through a tunnel."""
    host = await lan.host(seats=seats)
    relay = lan.keep(await Relay(address_of(host)).open())
    monkeypatch.setattr(
        Dialler, "_addresses", lambda self: {relay.address} if self._sought else set()
    )
    return host, relay, await lan.join(relay.address)


@pytest.mark.parametrize("fault", ["cut", "stall"])
async def test_a_guest_whose_line_fails_as_the_game_begins_gets_their_seat(lan, monkeypatch, fault):
    host, relay, guest = await through_a_relay(lan, monkeypatch)
    relay.stalled = True
    await host.do(c.Set("hints=on"))
    await host.do(c.Start())
    if fault == "cut":
        relay.cut()
    await until(lambda: "The link to the waiting room is down" in notices(guest))
    relay.stalled = False
    relay.cut()
    bob = started(await until(lambda: guest.game))
    assert (bob.seats, "changed as the game began" in notices(bob)) == ({1}, True)
    await play([started(host.game), bob], to=4)


async def test_a_guest_who_quits_as_the_game_begins_gets_their_seat_by_joining_again(lan, home):
    host = await lan.host()
    guest = await lan.join(host)
    await guest.do(c.Rename("Rob"))
    guest._connection.abort()  # so that the news never arrives
    await host.do(c.Start())
    await guest.close()
    with pytest.raises(LanError, match="the game has begun"):
        await lan.join(host, "Cy")
    bob = started((await lan.join(host, "rob")).game)
    assert bob.seats == {1}
    await play([started(host.game), bob], to=4)
    await bob.close()
    with pytest.raises(LanError, match="retake your own seat with 'fool resume'"):
        await lan.join(host)
    assert (await lan.resume(bob)).seats == {1}


async def test_a_guest_whose_line_drops_in_the_room_comes_back_and_misses_no_chat(lan, monkeypatch):
    host, relay, guest = await through_a_relay(lan, monkeypatch)
    await host.do(c.Say("before"))
    await until(lambda: guest.chat)
    relay.stalled = True
    await host.do(c.Say("meanwhile"))
    await until(lambda: "is down" in notices(guest))
    relay.stalled = False
    relay.cut()
    await until(lambda: len(guest.chat) == 2)
    assert ([said.text for said in guest.chat], guest.view().seat) == (["before", "meanwhile"], 1)


async def test_a_guest_is_told_when_the_opener_stays_out_of_reach(lan, monkeypatch):
    _, relay, guest = await through_a_relay(lan, monkeypatch)
    await relay.close()
    (stopped,) = await until(lambda: [each for each in guest.updates if isinstance(each, Stopped)])
    assert "join again under the same name to take your seat" in stopped.text


@pytest.mark.parametrize(
    ("opener", "joiner"), [("Traveller",) * 2, ("Ann",) * 2, ("Traveller", "Bob")]
)
async def test_nobodys_records_give_them_the_win_of_a_namesake(
    lan, monkeypatch, tmp_path, opener, joiner
):
    host = await lan.host(opener)
    guest = await lan.join(host, joiner)
    await give_up(*(tables := await lan.begin(host, guest)))
    records = []
    for number, table in enumerate(tables):
        (folder := tmp_path / str(number) / "games").mkdir(parents=True)
        shutil.copy(table.view().path, folder)
        monkeypatch.setenv("FOOL_HOME", str(folder.parent))
        players = saved_stats()[0]["players"]
        records.append({name: tally["wins"] for name, tally in players.items()})
    assert records[0][opener] == 1
    assert records[1] == {f"{opener} 2": 1, joiner: 0}


async def test_a_file_in_the_way_is_told_before_anyone_waits(lan, tmp_path):
    (taken := tmp_path / "taken.fool").write_text("mine")
    host = await lan.host()
    for attempt in (lan.host(save=taken), lan.join(host, save=taken)):
        with pytest.raises(FileError, match="already exists"):
            await attempt
    with pytest.raises(FileError, match="can't save in"):
        await lan.join(host, save=taken / "game.fool")
    assert (taken.read_text(), host.view().roster.players[1]) == ("mine", None)


async def test_a_guest_whose_file_name_is_taken_meanwhile_keeps_the_seat(lan, home, tmp_path):
    path = tmp_path / "friday.fool"
    host = await lan.host(save=path)
    ann, bob = tables = await lan.begin(host, await lan.join(host, save=path))
    assert ann.view().path == path
    assert bob.view().path.is_relative_to(home)
    assert f"so the game is kept in {bob.view().path}" in notices(bob)
    await play(tables, to=2)


@pytest.mark.parametrize("host", ["::1", "localhost"])
async def test_ipv6_and_names(lan, host):
    room = await lan.host(listen=Address(host, 0))
    assert "Discovery" in dict(room.view().about)
    await play(await lan.begin(room, await lan.join(Address(host, address_of(room).port))), to=2)


async def test_a_spectator_joins_through_any_player_and_outlasts_them(lan):
    ann, bob = tables = await lan.table("Ann", "Bob")
    await play(tables, to=10)
    sue = heard((await lan.join(bob, "Sue", watch=True)).game)
    assert (read_game(sue.view().path).history.count, sue.seats) == (10, set())
    await until(lambda: ann.view().watchers == ("Sue",))
    await bob.close()
    await until(lambda: sue.view().absent == {1})
    await sue.close()
    sue = await lan.resume(sue)
    await ann.do(c.HandOver(name_at(ann, 1)))
    await play([ann, sue])


async def test_the_network_is_polled_only_while_somebody_is_awaited(lan):
    def is_polling(place):
        return place.table.log.mesh._discovery._searching

    ann, bob = await lan.table("Ann", "Bob")
    assert not any(map(is_polling, (ann, bob)))
    await bob.close()
    await until(lambda: is_polling(ann))
    await lan.resume(bob)
    await until(lambda: not is_polling(ann))


async def test_a_long_game_is_caught_up_in_batches(lan, monkeypatch):
    monkeypatch.setattr("fool_tui.lan.peer.neighbours.MAX_ENTRIES", 2)
    tables = await lan.table("Ann", "Bob")
    await play(tables, to=11)
    monkeypatch.setattr("fool_tui.lan.peer.peer.Peer.beat", lambda peer: None)
    assert (await lan.join(tables[0], "Sue", watch=True)).game.view().history.count == 11


@pytest.mark.parametrize("fault", ["cut", "stall"])
async def test_a_throw_made_as_the_link_fails_counts_once(lan, monkeypatch, fault):
    host, relay, guest = await through_a_relay(lan, monkeypatch)
    ann, bob = tables = await lan.begin(host, guest)
    await until(lambda: not ann.table.log.mesh.peer.signer.missing)
    relay.stalled = True
    await answer(ann)
    thrown = ann.view().history.events
    if fault == "cut":
        relay.cut()
    await until(lambda: ann.view().absent and bob.view().absent)
    assert (len(thrown), bob.view().history.count) == (1, 0)
    relay.stalled = False
    relay.cut()
    await play(tables, to=1)
    assert bob.view().history.events == thrown
    await play(tables, to=6)


async def test_a_player_who_answered_waits_for_the_absent_and_finds_them_by_address(lan):
    ann, bob = tables = await lan.table("Ann", "Bob")
    with pytest.raises(Refusal, match="nobody is away"):
        await ann.do(c.Find("127.0.0.1:9"))
    for table in tables:
        await table.close()
    old = address_of(bob)
    ann = await lan.resume(ann, listen=Address("127.0.0.2", 0))
    await answer(ann)
    assert (ann.view().question, ann.view().awaited) == (None, {1})
    bob = await lan.resume(bob, listen=Address("127.0.0.3", 0))
    await ann.do(c.Find(str(old)))
    await until(lambda: f"Still trying, but can't reach {old}" in notices(ann))
    await ann.do(c.Find(str(address_of(bob))))
    await until(lambda: bob.view().history.count == 1)
    for table in (ann, bob):
        await table.close()
    await play([await lan.resume(ann), await lan.resume(bob)], to=3)


@pytest.mark.parametrize("listen", [None, ANY_PORT])
async def test_resuming_takes_another_port_if_the_old_one_is_gone(lan, listen):
    ann, bob = await lan.table("Ann", "Bob")
    await bob.close()
    await lan.host("Zed", listen=address_of(bob))
    await play([ann, await lan.resume(bob, listen=listen)], to=2)


async def test_all_who_resume_on_any_free_port_still_find_each_other(lan):
    tables = await lan.table("Ann", "Bob")
    for table in tables:
        await table.close()
    again = [await lan.resume(table, listen=ANY_PORT) for table in tables]
    assert list(map(address_of, again)) == list(map(address_of, tables))
    await play(again, to=2)


async def test_a_finished_game_waits_a_moment_for_one_who_missed_its_end(lan, monkeypatch):
    ann, bob = tables = await lan.table("Ann", "Bob")
    await play(tables)
    await asyncio.gather(ann.close(), bob.close())
    bob.view().path.write_bytes(bob.view().path.read_bytes()[:-1])
    bob = await lan.resume(bob)
    assert bob.view().history.state.winner is None
    monkeypatch.setattr("fool_tui.lan.net.mesh.LINGER_SECONDS", 60)
    await (await lan.resume(ann)).close()
    assert read_game(bob.view().path).history.events == ann.view().history.events


async def test_a_seat_is_played_in_one_program_at_a_time(lan, tmp_path):
    ann, _ = await lan.table("Ann", "Bob")
    ann.table.log.file.copy_to(copy := tmp_path / "copy.fool")
    with pytest.raises(LanError, match="played in another program"):
        await rejoin(GameFile.open(copy), ANY_PORT)


async def test_what_cant_be_resumed_is_told_and_left_alone(lan, home, tmp_path):
    ann, bob = tables = await lan.table("Ann", "Bob")
    await play(tables, to=2)
    await asyncio.gather(ann.close(), bob.close())
    records = ann.view().recording.records
    write_game(forged := tmp_path / "forged.fool", [records[0] | {"started": 1}, *records[1:]])
    with pytest.raises(FileError, match="can't be played on: its signature is no player's"):
        await rejoin(GameFile.open(forged))

    (secret := home / "seats" / f"{ann.table.log.mesh.credentials.me.key.hex()}.json").write_text(
        "{"
    )
    with pytest.raises(FileError, match=r"the seat's secret, .* is no use"):
        await lan.resume(ann)
    secret.unlink()
    # Now it is as if Bob had been sent Ann's file.
    borrowed = await lan.resume(ann)
    assert borrowed.seats == {1}
    await borrowed.close()
    shutil.rmtree(home / "seats")
    with pytest.raises(LanError, match="the secret of this game's seat is not in"):
        await lan.resume(ann)


async def test_a_line_said_as_the_game_begins_is_heard_once_by_all(lan):
    host = await lan.host()
    guest = await lan.join(host)
    await guest.do(c.Say("early"))
    await until(lambda: guest.chat)
    saying = asyncio.create_task(guest.do(c.Say("just in time")))
    await asyncio.sleep(0)  # it is sent, and the opener has yet to read it
    tables = await lan.begin(host, guest)
    await saying
    for table in tables:
        await until(lambda table=table: len(table.chat) > 1)
        assert list(table.chat) == [Said("Bob", "early"), Said("Bob", "just in time")]


async def test_renames_are_announced_both_ways(lan):
    host = await lan.host()
    guest = await lan.join(host)
    await host.do(c.Rename("Anna", ""))
    await guest.do(c.Rename("Rob", ""))
    await until(lambda: "Bob is now called Rob." in notices(host))
    await until(lambda: "Ann is now called Anna." in notices(guest))
