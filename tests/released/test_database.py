"""Version 1 of the server's database opens whole. In `database-1/`, Laptop was merged into Ann."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest

from fool_tui.server.owner.backup import back_up, restore
from fool_tui.server.people.passphrases import is_passphrase
from fool_tui.server.store import database
from fool_tui.server.store.database import DATABASE_NAME
from fool_tui.server.store.store import Store
from fool_tui.storage.errors import FileError

STORED = Path(__file__).with_name("database-1")


async def test_all_that_it_holds_is_read(tmp_path):
    with contextlib.closing(Store(shutil.copytree(STORED, tmp_path / "copy"))) as store:
        ann, zoe = store.accounts.find("ann"), store.accounts.of_code(b"code")
        assert ann.fingerprints == {"SHA256:desk", "SHA256:laptop"}
        assert (ann.settings, len(ann.former_ids)) == ('{"theme": "light"}', 1)
        assert await is_passphrase("correct horse", zoe.passphrase)
        assert [row[1:] for row in store.results.ladder()] == [
            ("Ann", 1, 1, 0.5, 1553, 1),
            ("Zoë", 1, 0, 0.5, 1447, 1),
        ]
        assert [(game.id, game.by) for game in store.results.unseen(zoe)] == [("g1", "resignation")]
        assert store.sanctions.covers_mark("mute", "SHA256:eve")
        assert store.sanctions.bans_address("203.0.113.7")
        assert store.waited("g2", 7) == 60


def test_its_ladder_is_put_in_order_and_its_losses_stay(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "copy")
    with contextlib.closing(sqlite3.connect(folder / DATABASE_NAME)) as db, db:
        db.execute("UPDATE standings SET games = 200, rated_games = 200, wins = 120 WHERE wins = 0")
        db.execute("UPDATE parts SET gave_up = 0")
    with contextlib.closing(Store(folder)) as store:
        assert [(row.name, row.wins) for row in store.results.ladder()] == [
            ("Zoë", 120),
            ("Ann", 1),
        ]
        assert [part.verb for part in store.results.find("g1").players] == ["won", "lost"]


def test_once_opened_it_has_the_schema_of_a_new_one(tmp_path):
    def schema(folder):
        Store(folder).close()
        with contextlib.closing(sqlite3.connect(folder / DATABASE_NAME)) as db:
            return set(db.execute("SELECT name, sql FROM sqlite_master"))

    assert schema(shutil.copytree(STORED, tmp_path / "copy")) == schema(tmp_path)


def test_an_upgrade_that_fails_halfway_changes_nothing(tmp_path, monkeypatch):
    folder = shutil.copytree(STORED, tmp_path / "copy")
    (tmp_path / "2.sql").write_text("DELETE FROM keys; SELECT * FROM nothing;")
    with monkeypatch.context() as patch:
        patch.setattr(database, "_STEPS", tmp_path)
        with pytest.raises(FileError):
            Store(folder)
    with contextlib.closing(Store(folder)) as store:
        assert len(store.accounts.find("Ann").keys) == 2


def test_a_live_write_ahead_log_is_backed_up_and_left_as_it_is(tmp_path, home):
    folder = shutil.copytree(STORED.with_name("1.1") / "killed/home/server", tmp_path / "killed")
    stored = {path: path.read_bytes() for path in folder.iterdir()}
    back_up(folder, tmp_path / "fool.zip")
    assert {path: path.read_bytes() for path in stored} == stored
    restore(tmp_path / "fool.zip")
    for each in folder, home / "server":
        with contextlib.closing(Store(each)) as store:
            assert (len(store.accounts), store.sanctions.covers_name("ban", "Eve")) == (2, True)
            assert not (each / f"{DATABASE_NAME}-wal").exists()
