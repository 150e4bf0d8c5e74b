"""The lobby and its tables, on real files and with no terminal."""

import asyncio
import contextvars
import os
import stat
import threading
from dataclasses import replace

import pytest

from engine import CLASSIC, HouseRules, Refusal, SetupError
from fool_tui.library.index import saved_games
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import ABANDONED_SECONDS, MAX_SEATS
from fool_tui.storage.errors import FileError
from fool_tui.storage.recording import read_game
from fool_tui.table.place import NOT_SAVED
from fool_tui.table.updates import Appended, Notice, Said, Stopped
from tests.support.lobby import finish, heard, move
from tests.support.waiting import PATIENCE, soon, until


async def test_a_game_is_an_ordinary_file_apart_from_the_owners(house):
    ann, bob = await house.game(house.guest("Ann"), house.guest("Bob"), bots=1)
    updates = heard(bob)
    await finish(ann, bob)
    await until(lambda: not house.folder.games_in_play())
    (game,) = house.lobby.archive.games
    assert read_game(game.path).history.events == ann.history.events
    assert game.winner == ann.history.setup.names[ann.history.state.winner]
    numbers = [update.number for update in updates if isinstance(update, Appended)]
    assert numbers == list(range(1, ann.history.count + 1))
    assert list(house.lobby.games) == saved_games() == []


async def test_only_the_asked_seat_answers_and_only_once(house):
    ann, bob = await house.game(house.guest("Ann"), house.guest("Bob"))
    watcher = house.view(house.guest("Ann"))
    assert (watcher.seats, ann.watchers) == (set(), ("Ann 2",))
    for refused in (bob.answer, watcher.answer, ann.take_back, lambda: ann.answer((6, 6))):
        with pytest.raises(Refusal):
            refused()
    ann.answer()
    with pytest.raises(Refusal):
        ann.answer()
    await until(lambda: ann.history.count == 1)


async def test_a_seat_goes_back_to_its_key_or_code_and_not_to_its_name(house):
    ann, bob = house.guest("Ann", "key-a ann"), house.guest("Bob")
    views = await house.game(ann, bob)
    await move(*views)
    await house.restart()
    assert house.hosted.table.history.events == views[0].history.events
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
        bob.hand_over(0)
    await house.lobby.leave(guests[0])
    assert bob.absent == {0}
    with pytest.raises(Refusal, match="only the players"):
        house.view(house.guest("Di")).hand_over(0)
    updates = heard(cy)
    bob.hand_over(0)
    assert Notice("Bob would let a bot play for Ann; Cy must agree.") in updates
    assert not house.hosted.table.log.busy
    cy.hand_over(0)
    await finish(bob, cy)
    assert read_game(bob.table.log.file.path).standing_in == {0}
    assert ann.seats == set()


async def test_coming_back_cancels_the_votes(house):
    guests = [house.guest(name) for name in ("Ann", "Bob", "Cy")]
    ann, bob, cy = await house.game(*guests)
    await ann.close()
    bob.hand_over(0)
    await house.view(guests[0]).close()
    cy.hand_over(0)
    assert not house.hosted.table.log.busy


async def test_a_slow_disk_holds_up_only_its_own_table(house, monkeypatch):
    (slow,) = await house.game(house.guest("Ann"), bots=1)
    (other,) = await house.game(house.guest("Bob"), bots=1)
    spun_up, fsync, inode = threading.Event(), os.fsync, slow.table.log.file.path.stat().st_ino
    monkeypatch.setattr(
        os, "fsync", lambda fd: (os.fstat(fd).st_ino == inode and spun_up.wait(PATIENCE), fsync(fd))
    )
    slow.answer()
    await move(other)
    assert slow.history.count == 0
    spun_up.set()
    await until(lambda: slow.history.count)


async def test_a_full_disk_loses_nothing_and_shows_no_path(house, monkeypatch):
    monkeypatch.setattr("fool_tui.server.tables.games.RETRY_SECONDS", 0.01)
    (ann,) = await house.game(house.guest("Ann"), bots=1)
    updates = heard(ann)
    room = house.gather(house.guest("Bob"), house.guest("Cy"))[0]
    in_room = heard(room)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        ann.answer()
        room.begin()
        await until(lambda: Notice(NOT_SAVED) in updates and "can't save" in str(in_room))
    assert ann.history.count == 0
    room.begin()
    await finish(ann)
    assert read_game(ann.table.log.file.path).history.events == ann.history.events
    await until(lambda: room.game)


async def test_each_listener_runs_in_its_own_context_and_fails_alone(house):
    ann, bob = await house.game(house.guest("Ann"), house.guest("Bob"))
    whose, seen = contextvars.ContextVar("whose"), []
    ann.subscribe(lambda update: 1 / 0)
    whose.set("Bob's")
    bob.subscribe(lambda update: seen.append((whose.get(), update)))
    whose.set("Ann's")
    ann.say("hello")
    assert seen[-1] == ("Bob's", Said("Ann", "hello"))


async def test_chat_is_checked_and_a_watcher_cannot_speak_as_a_player(house):
    guest = house.guest("Ann")
    (ann,) = await house.game(guest, bots=1)
    await house.lobby.leave(guest)
    watcher = house.view(house.guest("Ann"))
    with pytest.raises(SetupError, match="control"):
        watcher.say("\x1b[2J")
    watcher.say("I resign")
    assert list(ann.chat) == [Said("Ann (watching)", "I resign")]
    with pytest.raises(Refusal, match="too many"):
        [watcher.say("spam") for _ in range(1000)]


async def test_the_opener_arranges_the_table_and_the_next_takes_over(house):
    ann, bob = house.gather(house.guest("Ann"), house.guest("Bob"))
    rules = HouseRules(ending="exact")
    for refused in (
        bob.begin,
        lambda: bob.arrange(bob.roster.with_bot(3, "casual")),
        lambda: bob.arrange(replace(bob.roster, board=CLASSIC, rules=rules, hints=True)),
        lambda: bob.set_me("ann", ""),
        lambda: bob.set_me("Bob", ann.roster.players[0].pawn),
        lambda: ann.arrange(ann.roster.with_bot(1, "casual")),
    ):
        with pytest.raises((Refusal, SetupError)):
            refused()
    await ann.close()
    with pytest.raises(Refusal, match="takes two"):
        bob.begin()
    bob.arrange(replace(bob.roster, board=CLASSIC, rules=rules, hints=True))
    bob.arrange(bob.roster.with_bot(4, "random"))
    bob.begin()
    await until(lambda: bob.game)
    assert bob.game.seats == {0}
    await house.restart()
    view = house.view(bob.person)
    assert (view.history.setup.names, view.history.setup.rules) == (("Bob", "Page"), rules)
    assert view.hints


async def test_a_full_table_can_be_watched_and_an_empty_one_closes(house):
    rooms = house.gather(*(house.guest(f"P{number}") for number in range(6)))
    (gathering,), late = house.lobby.rooms, house.guest("Late")
    updates = heard(house.lobby.rooms.enter(gathering, late, sit=True))
    assert updates == [Notice("You can't sit down: every seat is taken.")]
    for room in rooms:
        await house.lobby.leave(room.person)
    assert any(isinstance(update, Stopped) for update in updates)
    with pytest.raises(Refusal, match="no longer"):
        house.lobby.rooms.enter(gathering, late, sit=True)


async def test_at_the_limit_only_a_long_abandoned_table_makes_way(house):
    await house.restart(max_tables=1)
    (view,) = await house.game(house.guest("Ann"), bots=1)
    await move(view)
    await house.lobby.leave(view.person)
    house.hosted.waited = ABANDONED_SECONDS - 60
    with pytest.raises(Refusal, match="every table"):
        house.gather(house.guest("Bob"))
    house.hosted.waited = ABANDONED_SECONDS + 1
    house.gather(house.guest("Cy"))
    await until(lambda: [game.winner for game in house.lobby.archive.games] == [None])


async def test_one_guest_cannot_hold_every_table(house):
    ann = house.guest("Ann")
    for _ in range(MAX_SEATS):
        await house.game(ann, bots=1)
    with pytest.raises(Refusal, match="finish one"):
        house.gather(ann)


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
    await until(lambda: [game.path for game in house.lobby.archive.games] == paths[:2])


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
