"""The lobby and its tables, on real files and with no terminal."""

import asyncio
import contextvars
import os
import stat
import threading

import pytest

from engine import HouseRules, Refusal, SetupError
from fool_tui.library.index import saved_games
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import ABANDONED_SECONDS, MAX_SEATS
from fool_tui.storage.errors import FileError
from fool_tui.storage.recording import read_game
from fool_tui.table import commands as c
from fool_tui.table.game_place import NOT_SAVED
from fool_tui.table.updates import Appended, Notice, Said, Stopped
from tests.support.lobby import finish, heard, move
from tests.support.places import arrange, give, name_at
from tests.support.waiting import PATIENCE, soon, until


async def test_a_game_is_an_ordinary_file_apart_from_the_owners(house):
    ann, bob = await house.game(house.guest("Ann"), house.guest("Bob"), bots=1)
    updates = heard(bob)
    await finish(ann, bob)
    await until(lambda: not house.folder.games_in_play())
    (game,) = house.lobby.archive.games
    assert read_game(house.lobby.archive.path_of(game)).history.events == ann.view().history.events
    assert game.winner == ann.view().history.setup.names[ann.view().history.state.winner]
    numbers = [update.number for update in updates if isinstance(update, Appended)]
    assert numbers == list(range(1, ann.view().history.count + 1))
    assert list(house.lobby.games) == saved_games() == []


async def test_only_the_asked_seat_answers_and_only_once(house):
    ann, bob = await house.game(house.guest("Ann"), house.guest("Bob"))
    watcher = house.view(house.guest("Ann"))
    assert (watcher.seats, ann.view().watchers) == (set(), ("Ann 2",))
    for refused in give(bob), give(watcher), ann.do(c.TakeBack()), give(ann, (6, 6)):
        with pytest.raises(Refusal):
            await refused
    await give(ann)
    with pytest.raises(Refusal):
        await give(ann)
    await until(lambda: ann.view().history.count == 1)


async def test_a_seat_goes_back_to_its_key_or_code_and_not_to_its_name(house):
    ann, bob = house.guest("Ann", "key-a ann"), house.guest("Bob")
    views = await house.game(ann, bob)
    await move(*views)
    await house.restart()
    assert house.hosted.table.history.events == views[0].view().history.events
    assert house.view(house.guest("Ann", "key-x ann")).seats == set()
    assert house.view(house.guest("Ann", "key-a ann")).seats == {0}
    back = house.guest("Bob", "key-b bob")
    assert house.view(back).seats == set()
    await house.lobby.redeem(back, f" {bob.code.upper().replace('-', '')} ")
    assert house.view(back).seats == {1}
    await house.restart()
    assert house.view(house.guest("Bob", "key-b bob")).seats == {1}


async def test_wrong_codes_are_tried_one_at_a_time(house):
    bob = house.guest("Bob")
    await house.game(bob, bots=1)
    thief = house.guest("Bob")
    with pytest.raises(Refusal, match="no seat"):
        await house.lobby.redeem(thief, "aaaa-aaaa")
    second = asyncio.create_task(house.lobby.redeem(thief, bob.code))
    await asyncio.sleep(0)
    assert not second.done()
    assert await soon(second) is house.hosted


async def test_codes_are_private_and_not_in_the_game_file(house):
    ann = house.guest("Ann", "key-a ann")
    (view,) = await house.game(ann, bots=1)
    (seats,) = house.folder.path.glob("seats/*")
    assert stat.S_IMODE(seats.stat().st_mode) == 0o600
    assert stat.S_IMODE(house.folder.path.stat().st_mode) == 0o700
    assert ann.code.encode() not in view.table.log.file.path.read_bytes()


async def test_all_who_remain_must_agree_to_a_bot(house):
    guests = [house.guest(name) for name in ("Ann", "Bob", "Cy")]
    ann, bob, cy = await house.game(*guests)
    with pytest.raises(Refusal, match="absent"):
        await bob.do(c.HandOver(name_at(bob, 0)))
    await house.lobby.leave(guests[0])
    assert bob.view().absent == {0}
    with pytest.raises(Refusal, match="only the players"):
        await house.view(house.guest("Di")).do(c.HandOver("Ann"))
    updates = heard(cy)
    await bob.do(c.HandOver(name_at(bob, 0)))
    assert Notice("Bob would let a bot play for Ann; Cy must agree.") in updates
    assert not house.hosted.table.log.busy
    await cy.do(c.HandOver(name_at(cy, 0)))
    await finish(bob, cy)
    assert read_game(bob.table.log.file.path).standing_in == {0}
    assert ann.seats == set()


async def test_coming_back_cancels_the_votes(house):
    guests = [house.guest(name) for name in ("Ann", "Bob", "Cy")]
    ann, bob, cy = await house.game(*guests)
    await ann.close()
    await bob.do(c.HandOver(name_at(bob, 0)))
    await house.view(guests[0]).close()
    await cy.do(c.HandOver(name_at(cy, 0)))
    assert not house.hosted.table.log.busy


async def test_a_slow_disk_holds_up_only_its_own_table(house, monkeypatch):
    (slow,) = await house.game(house.guest("Ann"), bots=1)
    (other,) = await house.game(house.guest("Bob"), bots=1)
    spun_up, fsync, inode = threading.Event(), os.fsync, slow.table.log.file.path.stat().st_ino
    monkeypatch.setattr(
        os, "fsync", lambda fd: (os.fstat(fd).st_ino == inode and spun_up.wait(PATIENCE), fsync(fd))
    )
    await give(slow)
    await move(other)
    assert slow.view().history.count == 0
    spun_up.set()
    await until(lambda: slow.view().history.count)


async def test_a_full_disk_loses_nothing_and_shows_no_path(house, monkeypatch):
    monkeypatch.setattr("fool_tui.server.tables.games.RETRY_SECONDS", 0.01)
    (ann,) = await house.game(house.guest("Ann"), bots=1)
    updates = heard(ann)
    room = (await house.gather(house.guest("Bob"), house.guest("Cy")))[0]
    in_room = heard(room)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        await give(ann)
        await room.do(c.Start())
        await until(lambda: Notice(NOT_SAVED) in updates and "can't save" in str(in_room))
    assert ann.view().history.count == 0
    await room.do(c.Start())
    await finish(ann)
    assert read_game(ann.table.log.file.path).history.events == ann.view().history.events
    await until(lambda: room.game)


async def test_each_listener_runs_in_its_own_context_and_fails_alone(house):
    ann, bob = await house.game(house.guest("Ann"), house.guest("Bob"))
    whose, seen = contextvars.ContextVar("whose"), []
    ann.subscribe(lambda update: 1 / 0)
    whose.set("Bob's")
    bob.subscribe(lambda update: seen.append((whose.get(), update)))
    whose.set("Ann's")
    await ann.do(c.Say("hello"))
    assert seen[-1] == ("Bob's", Said("Ann", "hello"))


async def test_chat_is_checked_and_a_watcher_cannot_speak_as_a_player(house):
    guest = house.guest("Ann")
    (ann,) = await house.game(guest, bots=1)
    await house.lobby.leave(guest)
    watcher = house.view(house.guest("Ann"))
    with pytest.raises(SetupError, match="control"):
        await watcher.do(c.Say("\x1b[2J"))
    await watcher.do(c.Say("I resign"))
    assert list(ann.chat) == [Said("Ann (watching)", "I resign")]
    with pytest.raises(Refusal, match="too many"):
        [await watcher.do(c.Say("spam")) for _ in range(1000)]


async def test_the_opener_arranges_the_table_and_the_next_takes_over(house):
    ann, bob = await house.gather(house.guest("Ann"), house.guest("Bob"))
    rules = HouseRules(ending="exact")
    for refused in (
        bob.do(c.Start()),
        bob.do(c.AddBot()),
        bob.do(c.Set("hints=on")),
        bob.do(c.Rename("ann")),
        bob.do(c.Rename("Bob", ann.view().me.pawn)),
        ann.do(c.AddBot("casual", 1)),
    ):
        with pytest.raises((Refusal, SetupError)):
            await refused
    await ann.close()
    with pytest.raises(Refusal, match="takes two"):
        await bob.do(c.Start())
    await arrange(bob, rules=rules, hints=True)
    await bob.do(c.AddBot("random", 4))
    await bob.do(c.Start())
    await until(lambda: bob.game)
    assert bob.game.seats == {0}
    await house.restart()
    view = house.view(bob.person)
    assert (view.view().history.setup.names, view.view().history.setup.rules) == (
        ("Bob", "Page"),
        rules,
    )
    assert view.view().hints


async def test_a_full_table_can_be_watched_and_an_empty_one_closes(house):
    rooms = await house.gather(*(house.guest(f"P{number}") for number in range(6)))
    (gathering,), late = house.lobby.rooms, house.guest("Late")
    updates = heard(await house.lobby.rooms.enter(gathering, late, sit=True))
    assert updates == [Notice("You can't sit down: every seat is taken.")]
    for room in rooms:
        await house.lobby.leave(room.person)
    assert any(isinstance(update, Stopped) for update in updates)
    with pytest.raises(Refusal, match="no longer"):
        await house.lobby.rooms.enter(gathering, late, sit=True)


async def test_at_the_limit_only_a_long_abandoned_table_makes_way(house):
    await house.restart(max_tables=1)
    (view,) = await house.game(house.guest("Ann"), bots=1)
    await move(view)
    await until(lambda: view.view().question)  # a late move by the bot would restart the wait
    await house.lobby.leave(view.person)
    house.hosted.waited = ABANDONED_SECONDS - 60
    with pytest.raises(Refusal, match="every table"):
        await house.gather(await house.log_in("Bob"))
    house.hosted.waited = ABANDONED_SECONDS + 1
    await house.gather(await house.log_in("Cy"))
    await until(lambda: [game.winner for game in house.lobby.archive.games] == [None])


async def test_one_guest_cannot_hold_every_table(house):
    ann = house.guest("Ann")
    for _ in range(MAX_SEATS):
        await house.game(ann, bots=1)
    with pytest.raises(Refusal, match="finish one"):
        await house.gather(ann)


async def test_only_the_newest_finished_games_are_kept(house):
    await house.restart(max_games=2)
    paths = []
    for _ in range(3):
        (view,) = await house.game(house.guest("Ann"), bots=1)
        await finish(view)
        await until(lambda: not house.folder.games_in_play())
        paths.insert(0, view.table.log.file.path)
    assert saved_games(house.folder.games) == paths[:2]
    await house.restart()
    await until(
        lambda: list(map(house.lobby.archive.path_of, house.lobby.archive.games)) == paths[:2]
    )


async def test_a_flood_of_games_against_bots_deletes_only_the_flooders_own(house):
    await house.restart(max_games=3)
    ann, bob, eve = [await house.log_in(name) for name in ("Ann", "Bob", "Eve")]
    tables = [(ann, bob), (ann, bob), (ann,), (bob,), *[(eve,)] * 10]
    for guests in tables:
        places = await house.game(*guests, bots=1)
        for place in places:
            await place.do(c.Resign())
        await house.result_of(places[0])
    await house.restart(max_games=3)
    await house.lobby.archive.loaded.wait()
    kept = sorted(game.players[:-1] for game in house.lobby.archive.games)
    assert kept == [("Ann",), ("Ann", "Bob"), ("Ann", "Bob"), ("Bob",), ("Eve",)]
    assert len(saved_games(house.folder.games)) == 5


@pytest.mark.parametrize("max_tables", [8, 200])
async def test_keyless_guests_who_throw_and_leave_fill_only_their_addresss_share(house, max_tables):
    await house.restart(max_tables=max_tables)
    (kept,) = await house.game(await house.log_in("Ann"), bots=1)
    await house.lobby.leave(kept.person)
    for _ in range(MAX_SEATS + 5):
        (place,) = await house.game(house.guest("Eve"), bots=1)
        await move(place)
        await house.lobby.leave(place.person)
    assert len(house.lobby.games) == 1 + min(max_tables // 4, MAX_SEATS)
    await house.game(await house.log_in("Bob"), house.guest("Cy"))
    assert house.hosted.table is kept.table


async def test_an_address_with_many_names_leaves_half_of_the_tables_to_others(house):
    await house.restart(max_tables=6)
    for name in "ABC":
        (place,) = await house.game(await house.log_in(name), bots=1)
        await house.lobby.leave(place.person)
    with pytest.raises(Refusal, match="half of this server's tables"):
        await house.game(await house.log_in("D"), bots=1)
    far = await house.log_in("Far")
    far.address = "127.0.0.2"
    await house.game(far, bots=1)
    assert len(house.lobby.games) == 4


async def test_a_damaged_table_is_left_as_it_is_and_spares_the_others(house, caplog):
    views = [(await house.game(house.guest(name), bots=1))[0] for name in "ABCD"]
    await house.lobby.close()
    first, second, third, fourth = (view.table.log.file.path for view in views)
    first.write_bytes(b"rubbish")
    (house.folder.path / "seats" / f"{second.stem}.json").write_text("[")
    third.unlink()
    house.open()
    assert [game.path for game in house.lobby.games] == sorted([second, fourth])
    assert first.read_bytes() == b"rubbish"
    assert caplog.text.count("a table is left out") == 1


async def test_one_server_at_a_time_has_the_folder(house):
    with pytest.raises(FileError, match="another server"):
        ServerFolder()
