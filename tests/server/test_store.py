"""The server's database: results, ratings, and what becomes of a bad file or a full disk."""

import asyncio
import contextlib
import random
import shutil
import sqlite3
import subprocess
import sys
from functools import partial

import pytest
from openskill.models import PlackettLuce

from engine import HouseRules, Player, Setup
from fool_tui.server.owner.backup import back_up
from fool_tui.server.store.database import DATABASE_NAME, DatabaseError
from fool_tui.server.store.ratings import Skill, after_game, why_unrated
from fool_tui.server.store.results import Part, PastGame
from fool_tui.server.store.store import Store
from fool_tui.storage.errors import FileError


@pytest.fixture
def store(tmp_path):
    with contextlib.closing(Store(tmp_path)) as store:
        yield store


async def people(store, *names):
    return [await store.accounts.create(name, f"key of {name}", None) for name in names]


def result(id, winner, *losers, rated=True, stayed=()):
    players = [each for each in (winner, *losers) if each]
    parts = tuple(Part(p.name, p.id, p is winner, p not in (winner, *stayed)) for p in players)
    return PastGame(id, 1, rated, rated, "play", winner and winner.name, parts)


def totals(store):
    return [(row.name, row.games, row.wins) for row in store.results.ladder()]


async def test_a_result_counts_once_however_often_it_is_written(store, tmp_path):
    ann, bob = await people(store, "Ann", "Bob")
    endings = result("g", ann, bob), result("g", bob, ann)
    await asyncio.gather(*map(store.results.record, endings))
    store.close()
    with contextlib.closing(Store(tmp_path)) as again:
        await again.results.record(endings[0])
        assert totals(again) == [("Ann", 1, 1), ("Bob", 1, 0)]
        assert [part.change for part in again.results.find("g").players] == [53, -53]


async def test_two_losses_at_once_both_count(store):
    ann, bob, cy = await people(store, "Ann", "Bob", "Cy")
    await asyncio.gather(*map(store.results.record, [result("1", bob, ann), result("2", cy, ann)]))
    first, second = store.results.page(ann).ratings
    assert 1500 > first > second == store.results.standing(ann).rating


async def test_the_ladder_and_a_page(store):
    ann, bob, cy, di, new = await people(store, "Ann", "Bob", "Cy", "Di", "New")
    await store.results.record(result("1", ann, bob), seen=[0])
    await store.results.record(result("2", cy, ann, bob, di, rated=False))
    await store.results.record(result("3", ann, cy, rated=False), seen=[0, 1])
    ladder = [(row.rank, row.name, row.fair_share, row.rating) for row in store.results.ladder()]
    assert ladder == [
        (1, "Ann", 1.25, 1553),
        (2, "Bob", 0.75, 1447),
        (3, "Cy", 0.75, None),
        (4, "Di", 0.25, None),
    ]
    page = store.results.page(cy)
    assert page.standing == store.results.ladder()[2]
    assert page.player.last_games == [True, False]
    assert list(page.player.prose()) == [
        "Cy has won 1 of 2 (50%).",
        "Ladder: number 3.",
        "Rating: none yet.",
        "Fair share: 0.8 wins.",
        "Against Ann: 1 to 1 in 2 games.",
        "Against Bob: 1 to 0 in 1 game.",
        "Against Di: 1 to 0 in 1 game.",
    ]
    assert [game.id for game in page.recent] == ["3", "2"]
    assert store.results.standing(new).rank == 0
    assert [game.id for game in store.results.unseen(bob)] == ["2", "1"]
    await store.results.mark_seen(bob, ["2"])
    assert [game.id for game in store.results.unseen(bob)] == ["1"]


async def test_leaving_a_game_that_nobody_wins_is_still_a_loss(store):
    ann, bob = await people(store, "Ann", "Bob")
    await store.results.record(result("g", None, ann, bob, stayed=[ann]))
    assert [row[1:] for row in store.results.ladder()] == [("Bob", 1, 0, 0.5, 1447, 1)]


async def test_a_provisional_rating_ranks_below_a_settled_one(store):
    ann, bob, new, other = await people(store, "Ann", "Bob", "New", "Other")
    for number in range(10):
        await store.results.record(result(str(number), *((ann, bob) if number % 2 else (bob, ann))))
    await store.results.record(result("one", new, other))
    ladder = store.results.ladder()
    assert [row.name for row in ladder] == ["Ann", "Bob", "New", "Other"]
    assert ladder[2].rating > ladder[0].rating


def test_a_loss_never_raises_a_rating_and_a_win_never_lowers_one():
    chance = random.Random(1)
    for _ in range(2000):
        seats = chance.randint(2, 6)
        before = [Skill(chance.uniform(5, 45), chance.uniform(1, 8.4)) for _ in range(seats)]
        winner = chance.randrange(seats)
        for seat, (old, new) in enumerate(
            zip(before, after_game(before, winner, set()), strict=True)
        ):
            assert new.rating >= old.rating if seat == winner else new.rating <= old.rating


def test_mere_play_earns_nothing():
    chance, skills = random.Random(1), [Skill()] * 4
    for _ in range(400):
        skills = after_game(skills, chance.randrange(4), set())
    assert abs(sum(skill.rating for skill in skills) / 4 - 1500) < 25


def test_a_new_player_is_as_openskill_has_one():
    fresh = PlackettLuce().rating()
    assert Skill() == (fresh.mu, fresh.sigma)


async def test_only_an_even_free_will_game_between_named_people_is_rated(store):
    a, b = await people(store, "Ann", "Bob")
    twin = await store.accounts.create("Twin", "key of Ann", None)

    def why(*players, accounts=(a, b)):
        return why_unrated(Setup(players, rules=HouseRules(move="either")), list(accounts))

    ann, bob = Player("Ann"), Player("Bob")
    assert why(ann, bob) is None
    assert why_unrated(Setup([ann, bob]), [a, b]) == "Classic is luck"
    assert "bot" in why(ann, Player("Page", bot="random"))
    assert "no key" in why(ann, bob, accounts=[a, None])
    assert "two seats" in why(ann, bob, accounts=[a, a])
    assert "share a key" in why(ann, bob, accounts=[a, twin])
    assert "head start" in why(ann, Player("Bob", start=79))


async def test_names_stay_text(store, tmp_path):
    names = "'); DROP TABLE accounts; --", '" OR 1=1', "%", "?"
    first, *rest = await people(store, *names)
    await store.results.record(result("'; --", first, *rest))
    await store.sanctions.add("mute", names[0], False, [])
    store.close()
    with contextlib.closing(Store(tmp_path)) as again:
        assert {row.name for row in again.results.ladder()} == set(names)
        assert [again.sanctions.covers_name("mute", name) for name in names] == [1, 0, 0, 0]


async def test_a_wait_is_kept_only_for_the_same_question(store, tmp_path):
    store.keep_waits([("old", 1, 9.0)])
    store.keep_waits([("g", 7, 2.5)])
    store.close()
    with contextlib.closing(Store(tmp_path)) as again:
        assert [again.waited(*key) for key in [("g", 7), ("g", 8), ("old", 1)]] == [2.5, 0, 0]


async def test_a_full_disk_refuses_a_write_whole_and_the_next_one_works(store):
    ann, bob = await people(store, "Ann", "Bob")
    await store.database.transact(lambda db: db.execute("PRAGMA max_page_count = 1"))
    long = result("g" * 50_000, ann, bob)
    with pytest.raises(DatabaseError, match="disk is full"):
        await store.results.record(long)
    assert totals(store) == []
    await store.database.transact(lambda db: db.execute("PRAGMA max_page_count = 100000"))
    await store.results.record(long)
    assert totals(store) == [("Ann", 1, 1), ("Bob", 1, 0)]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: b"", "is damaged"),
        (lambda data: b"my notes\n" * 600, "is damaged"),
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data[:4096] + b"\xff" * 4096 + data[8192:], "is damaged"),
        (lambda data: data[:68] + b"ELSE" + data[72:], "not a Fool's Journey database"),
        (lambda data: data[:60] + (99).to_bytes(4) + data[64:], "upgrade"),
    ],
)
async def test_a_file_that_cant_be_used_is_named_and_left_alone(store, tmp_path, spoil, words):
    await people(store, "Ann")
    store.close()
    path = tmp_path / DATABASE_NAME
    path.write_bytes(spoilt := spoil(path.read_bytes()))
    with pytest.raises(FileError, match=f"{DATABASE_NAME} .*{words}"):
        Store(tmp_path)
    assert path.read_bytes() == spoilt


@pytest.mark.parametrize("stored", [b"SHA256:the-key", b"Annabel", b"scrypt$the-hash"])
async def test_a_changed_bit_in_what_opens_a_name_is_found_and_not_backed_up(tmp_path, stored):
    with contextlib.closing(Store(folder := tmp_path / "server")) as store:
        await store.accounts.create("Annabel", "SHA256:the-key", "scrypt$the-hash")
    back_up(folder, zipped := tmp_path / "good.zip")
    good, sound = zipped.read_bytes(), (folder / DATABASE_NAME).read_bytes()
    for at in sound.index(stored), sound.rindex(stored):
        (folder / DATABASE_NAME).write_bytes(sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :])
        for use in Store, lambda folder: back_up(folder, zipped):
            with pytest.raises(FileError, match=f"server.{DATABASE_NAME} is damaged"):
                use(folder)
    assert zipped.read_bytes() == good


async def test_what_is_committed_is_in_the_file_itself(store, tmp_path):
    await people(store, "Ann")
    (alone := tmp_path / "alone").mkdir()
    shutil.copy(tmp_path / DATABASE_NAME, alone)
    with contextlib.closing(Store(alone)) as again:
        assert again.accounts.find("Ann").fingerprints == {"key of Ann"}


@pytest.mark.parametrize("backed_up_first", [False, True])
async def test_a_write_that_a_crash_cut_short_is_rolled_back(store, tmp_path, backed_up_first):
    await people(store, "Ann")
    store.close()
    crash = (
        "import os, sqlite3; db = sqlite3.connect('server.db'); db.execute('PRAGMA cache_size=1');"
        "db.execute('UPDATE accounts SET name = hex(randomblob(99999))'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash], cwd=tmp_path, check=True, timeout=30)
    assert (tmp_path / f"{DATABASE_NAME}-journal").exists()
    if backed_up_first:
        back_up(tmp_path, tmp_path / "fool.zip")
    with contextlib.closing(Store(tmp_path)) as again:
        assert again.accounts.find("Ann").name == "Ann"


def test_the_first_start_needs_no_serialize(tmp_path, monkeypatch):
    class Lacking(sqlite3.Connection):
        serialize = None

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Lacking))
    Store(tmp_path).close()
    assert [path.name for path in tmp_path.iterdir()] == [DATABASE_NAME]


@pytest.mark.parametrize("journal", ["-wal", "-journal"])
def test_a_missing_file_is_not_made_again_over_its_journal(tmp_path, journal):
    (tmp_path / f"{DATABASE_NAME}{journal}").write_text("pages")
    with pytest.raises(FileError, match="is missing"):
        Store(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["pages"]


async def test_what_a_login_and_the_ladder_read_comes_from_indexes(store, tmp_path, monkeypatch):
    ann, bob = await people(store, "Ann", "Bob")
    await store.results.record(result("g", ann, bob))
    read, plans = store.database.read, []

    def explained(sql, *values):
        plans.extend(row[-1] for row in read(f"EXPLAIN QUERY PLAN {sql}", *values))
        return read(sql, *values)

    monkeypatch.setattr(store.database, "read", explained)
    store.results.ladder(), store.results.unseen(bob), store.results.page(ann)
    assert plans
    assert [plan for plan in plans if plan.startswith("SCAN") and "ladder" not in plan] == []


def test_every_commit_is_synced(store, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    assert store.database._writer.execute("PRAGMA synchronous").fetchone() == (3,)
