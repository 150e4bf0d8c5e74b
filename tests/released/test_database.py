"""Version 1 of the server's database opens whole.

`python -m tests.released.test_database NEW_FOLDER` made `database-1/`, which is never made again. A
change of schema needs a new version, and a way up from this one.
"""

import asyncio
import contextlib
import shutil
import sqlite3
import sys
from pathlib import Path

from fool_tui.server.people.passphrases import hash_passphrase, is_passphrase
from fool_tui.server.store.database import DATABASE_NAME
from fool_tui.server.store.results import Part, PastGame
from fool_tui.server.store.store import Store

STORED = Path(__file__).with_name("database-1")


async def record(folder):
    folder.mkdir()
    with contextlib.closing(Store(folder)) as store:
        accounts = store.accounts
        ann = await accounts.create("Ann", "SHA256:desk", None)
        laptop = await accounts.create("Laptop", "SHA256:laptop", None)
        zoe = await accounts.create("Zoë", None, await hash_passphrase("correct horse"))
        parts = Part("Laptop", laptop.id, True), Part("Zoë", zoe.id, False, True)
        await store.results.record(
            PastGame("g1", 1, True, True, "resignation", "Laptop", parts), [0]
        )
        await accounts.merge(laptop, ann, ann.keys + laptop.keys)
        accounts.keep_settings(ann, {"theme": "light"})
        await accounts.set_code(zoe, b"code", 2**32)
        await store.sanctions.add("mute", "Eve", False, ["SHA256:eve"])
        await store.sanctions.add("ban", "203.0.113.0/24", True, [])
        store.waits.keep({"g2": (7, 60.0)})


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
        assert store.waits.get("g2", 7) == 60


def test_once_opened_it_has_the_schema_of_a_new_one(tmp_path):
    def schema(folder):
        Store(folder).close()
        with contextlib.closing(sqlite3.connect(folder / DATABASE_NAME)) as db:
            return set(db.execute("SELECT name, sql FROM sqlite_master"))

    assert schema(shutil.copytree(STORED, tmp_path / "copy")) == schema(tmp_path)


if __name__ == "__main__":
    asyncio.run(record(Path(sys.argv[1])))
