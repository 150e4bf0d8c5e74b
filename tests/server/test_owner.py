"""The server's folder, its backups, and the owner's orders while it is stopped."""

import asyncio
import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

from engine import Refusal
from fool_tui.server.folder import ServerFolder, server_path
from fool_tui.server.owner import backup
from fool_tui.server.owner.control import Order
from fool_tui.server.owner.orders import obey_while_stopped
from fool_tui.storage.errors import FileError
from fool_tui.table.table import Table
from tests.support.lobby import FREE_WILL, House, finish
from tests.support.waiting import until

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and links")
FILES = {"host_key": "key", "games/a.fool": "a", "games/b.fool": "b", "seats/b.json": "{}"}


@pytest.fixture
async def house():
    house = House()
    yield house
    await house.close()


@pytest.fixture
def zipped(tmp_path):
    """A backup of the server's folder, which holds FILES."""
    for name, text in FILES.items():
        (path := server_path() / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    os.utime(server_path() / "games/b.fool", (1_700_000_000, 1_700_000_000))
    backup.back_up(server_path(), tmp_path / "fool.zip")
    return tmp_path / "fool.zip"


def held(folder):
    return {name: (folder / name).read_text() for name in FILES}


@posix
def test_a_folder_that_was_there_already_is_made_private():
    server_path().mkdir(parents=True)
    server_path().chmod(0o755)
    ServerFolder().close()
    assert stat.S_IMODE(server_path().stat().st_mode) == 0o700


@pytest.mark.parametrize("name", ["games", "seats", "boards", "games/a.fool", "host_key"])
def test_with_anything_unreadable_the_good_backup_stays(zipped, monkeypatch, name):
    def refusing(real):  # modes don't stop root
        def read(path):
            if path == server_path() / name:
                raise PermissionError(13, "Permission denied")
            return real(path)

        return read

    good = zipped.read_bytes()
    for method in "iterdir", "read_bytes":
        monkeypatch.setattr(Path, method, refusing(getattr(Path, method)))
    with pytest.raises(FileError, match=f"can't read .*{Path(name).name}: "):
        backup.back_up(server_path(), zipped)
    assert zipped.read_bytes() == good


@posix
@pytest.mark.parametrize("name", ["games", "server.db", "motd.txt"])
def test_a_link_to_a_disk_that_is_gone_fails_the_backup(zipped, tmp_path, name):
    shutil.rmtree(server_path() / name, ignore_errors=True)
    (server_path() / name).symlink_to(tmp_path / "unmounted")
    with pytest.raises(FileError, match=name):
        backup.back_up(server_path(), zipped)


@posix
async def test_a_link_to_a_disk_that_is_gone_costs_no_game_its_seats(house, tmp_path):
    await house.game(await house.log_in("Ann"), bots=1)
    await house.lobby.close()
    disk = house.folder.games.rename(tmp_path / "disk")
    house.folder.games.symlink_to(tmp_path / "mounted")
    with pytest.raises(FileError, match=r"can't read .*games"):
        house.open()
    await house.lobby.close()
    disk.rename(tmp_path / "mounted")
    house.open()
    assert house.view(await house.log_in("Ann")).seats == {0}


async def test_a_start_before_the_games_disk_is_mounted_costs_no_game_its_seats(house, tmp_path):
    await house.game(await house.log_in("Ann"), bots=1)
    await house.lobby.close()
    disk = house.folder.games.rename(tmp_path / "disk")
    house.folder.games.mkdir()
    house.open()
    await house.lobby.close()
    house.folder.games.rmdir()
    disk.rename(house.folder.games)
    house.open()
    assert house.view(await house.log_in("Ann")).seats == {0}


async def test_a_game_file_that_a_crash_left_empty_is_cleared_away(house):
    await house.game(await house.log_in("Ann"), bots=1)
    path = house.hosted.path
    await house.lobby.close()
    path.write_bytes(b"")
    house.open()
    assert (len(house.lobby.games), path.exists()) == (0, False)


@pytest.mark.parametrize("is_mount_point", [False, True])
def test_a_backup_with_games_is_not_replaced_once_their_folder_is_gone(zipped, is_mount_point):
    shutil.rmtree(server_path() / "games")
    if is_mount_point:
        (server_path() / "games").mkdir()
    with pytest.raises(FileError, match="games is gone"):
        backup.back_up(server_path(), zipped)


@pytest.mark.parametrize("where", [0, 0.5])
async def test_a_game_that_is_damaged_does_not_replace_its_sound_copy(house, tmp_path, where):
    (place,) = await house.game(await house.log_in("Ann"), bots=1)
    path, zipped = house.hosted.path, tmp_path / "fool.zip"
    backup.back_up(server_path(), zipped)
    await finish(place)
    await house.result_of(place)
    assert backup.back_up(server_path(), zipped) == 1
    good, data = zipped.read_bytes(), bytearray(path.read_bytes())
    data[int(len(data) * where)] ^= 1
    path.write_bytes(data)
    with pytest.raises(FileError, match=f"{path.name} is damaged, so .* is kept"):
        backup.back_up(server_path(), zipped)
    assert zipped.read_bytes() == good


@posix
def test_a_board_is_backed_up_whatever_its_files_name(zipped):
    (board := server_path() / "boards" / "Ann: a\\b.toml").parent.mkdir()
    board.write_text("[footsteps]")
    backup.back_up(server_path(), zipped)
    backup.restore(zipped)
    assert board.read_text() == "[footsteps]"


@posix
@pytest.mark.parametrize("linked", [".", "games"])
def test_a_restore_is_in_place_and_keeps_the_dates(zipped, tmp_path, linked):
    link = server_path() / linked
    link.symlink_to(real := link.rename(tmp_path / "other disk"))
    inode = real.stat().st_ino
    (server_path() / "games/later.fool").write_text("later")
    (server_path() / "host_key").write_text("new key")
    aside = backup.restore(zipped)
    assert (link.is_symlink(), real.stat().st_ino) == (True, inode)
    assert held(server_path()) == FILES
    assert sorted(os.listdir(server_path() / "games")) == ["a.fool", "b.fool"]
    assert (server_path() / "games/b.fool").stat().st_mtime == 1_700_000_000
    assert held(aside) == FILES | {"host_key": "new key"}
    assert (aside / "games/later.fool").read_text() == "later"


def test_after_half_a_restore_no_server_starts_until_it_is_done(zipped, monkeypatch):
    def failing(source, target):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "move", failing)
        with pytest.raises(FileError, match="can't restore"):
            backup.restore(zipped)
    for use in ServerFolder, lambda: backup.back_up(server_path(), zipped):
        with pytest.raises(FileError, match="a restore was cut short"):
            use()
    backup.restore(zipped)
    ServerFolder().close()
    assert held(server_path()) == FILES


@pytest.mark.parametrize("step", ["games", "seats", "boards"])
async def test_a_table_that_begins_during_a_backup_is_in_it(tmp_path, monkeypatch, step):
    house, loop, listing = House(), asyncio.get_running_loop(), backup.listing
    ann, bob = await house.log_in("Ann"), await house.log_in("Bob")
    await house.lobby.rooms.challenge(ann, "Bob", FREE_WILL)
    (room,) = house.lobby.rooms

    async def accept():
        await house.lobby.rooms.enter(room, bob)
        await until(lambda: any(house.folder.games.glob("*.fool")))

    def interrupted(folder):
        found = listing(folder)
        if folder.name == step:
            asyncio.run_coroutine_threadsafe(accept(), loop).result(30)
        return found

    with monkeypatch.context() as patch:
        patch.setattr(backup, "listing", interrupted)
        await asyncio.to_thread(backup.back_up, server_path(), tmp_path / "fool.zip")
    await house.close()
    backup.restore(tmp_path / "fool.zip")
    house = House()
    assert [table.id for table in (*house.lobby.games, *house.lobby.rooms)] == [room.id]
    await house.close()


@pytest.mark.parametrize("word", ["ban", "mute"])
@pytest.mark.parametrize("where", ["game", "invitation"])
async def test_a_sanction_set_while_stopped_covers_seat_codes(house, word, where):
    ann, eve = await house.log_in("Ann"), house.guest("Eve")
    if where == "game":
        await house.game(ann, eve)
    else:
        await house.lobby.rooms.challenge(ann, "Eve", FREE_WILL)
        await until(lambda: house.lobby.store.database.read("SELECT id FROM invitations"))
    await house.lobby.close()
    await obey_while_stopped(house.folder, Order(word, "eve"))
    house.open()
    angel = await house.log_in("Angel")
    if word == "ban":
        with pytest.raises(Refusal, match="banned"):
            await house.lobby.redeem(angel, eve.code)
    else:
        await house.lobby.redeem(angel, eve.code)
        assert angel.is_muted()
    assert not (await house.log_in("Ann")).is_muted()


async def test_an_order_to_a_stopped_server_starts_no_game(house, monkeypatch):
    await house.lobby.rooms.quick(await house.log_in("Eve"), "casual")
    await house.lobby.close()
    with monkeypatch.context() as patch:
        patch.setattr(Table, "start", lambda _: pytest.fail("a bot or the clock could move"))
        await obey_while_stopped(house.folder, Order("ban", "eve"))
    house.open()
    assert len(house.lobby.games) == 1


async def test_a_linked_name_gets_no_seat_of_the_name_that_its_guest_came_by(house):
    ann, laptop, bob = [await house.log_in(name) for name in ("Ann", "Laptop", "Bob")]
    for place in await house.game(laptop, bob, rules=FREE_WILL):
        await place.close()
    laptop = await house.log_in("Laptop")
    await house.lobby.names.redeem(laptop, await house.lobby.names.new_code(ann))
    visits = laptop, await house.log_in("Ann"), await house.log_in("Laptop")
    assert [len(house.lobby.games.of(guest)) for guest in visits] == [0, 0, 1]
