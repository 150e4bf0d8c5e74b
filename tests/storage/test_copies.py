"""Several files of one game: which counts in the records, and which is offered to go on with."""

import os
import shutil
from pathlib import Path

import pytest

from fool_tui.analysis.saved_stats import saved_stats
from fool_tui.library.games import find_latest, glance
from fool_tui.library.summary import counting, summarise
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header, pack_change, pack_event, pack_header, pack_take_back
from tests.support.files import records_of, saved
from tests.support.games import random_game, setup_of
from tests.support.lan_network import Network

RELEASED = Path(__file__).parents[1] / "released" / "1.1" / "lan"
# Bob resigned, and Ann took the win.
PROVEN, BOBS = (
    next(game for game in map(read_game, RELEASED.glob(f"{name}/games/*")) if game.outcome)
    for name in ("ann", "bob")
)


@pytest.fixture
def put(home):
    """Store these files, the last one newest."""

    def put(**files):
        for date, (name, records) in enumerate(files.items(), 1):
            os.utime(saved(home / "games" / f"{name}.fool", records), (date, date))

    return put


def wins():
    return {name: player["wins"] for name, player in saved_stats()[0]["players"].items()}


def bob_wins():
    games = (random_game(PROVEN.header.setup, seed) for seed in range(99))
    history = next(game for game in games if game.state.winner == 1)
    assert history.count > PROVEN.history.count
    return list(map(pack_event, history.events))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("claims_proof", [True, False])
def test_a_proven_copy_counts_and_never_a_longer_rewritten_one(put, order, claims_proof):
    first = PROVEN.records[0] | ({} if claims_proof else {"lan": None, "dice": "computer"})
    put(**dict([("real", PROVEN.records), ("rewritten", [first, *bob_wins()])][::order]))
    assert wins() == {"Ann": 1, "Bob": 0}


def lan_game(seed, alone_from=None):
    """Played by real peers. From that event on, Ann has given Bob's seat to a bot."""
    network = Network(2, seed)
    ann, bob = network.nodes
    if alone_from:
        network.play(lambda: ann.history.count == alone_from)
        network.kill(bob)
        network.beat(10)
        ann.peer.agree_to_hand_over(1)
        network.settle()
    network.play()
    return ann.store.recording


def test_an_ending_signed_alone_gives_way_to_the_proven_one_but_not_to_an_old_copy(put):
    real, rewritten = next(
        (real, rewritten)
        for seed in range(60)
        if (real := lan_game(seed)).winner == "Bob"
        if (rewritten := lan_game(seed, alone_from=10)).winner == "Ann"
        if rewritten.history.count > real.history.count
    )
    put(rewritten=rewritten.records, old=real.records[:11])
    assert (wins(), find_latest().game) == ({"Ann": 1, "Bob": 0}, None)
    put(real=real.records, rewritten=rewritten.records)
    assert wins() == {"Ann": 0, "Bob": 1}


def test_a_game_replayed_under_other_keys_does_not_replace_the_one_that_we_signed(put, home):
    shutil.copytree(RELEASED / "ann" / "seats", home / "seats")
    forged = next(game for game in map(lan_game, range(60)) if game.winner == "Bob")
    assert forged.history.count > PROVEN.history.count
    put(real=PROVEN.records, forged=forged.records)
    real, other = (summarise(home / "games" / f"{name}.fool") for name in ("real", "forged"))
    assert other.proven
    assert counting([other._replace(id=real.id), real]) == [real]


@pytest.mark.parametrize(
    "records", [[PROVEN.records[0], *bob_wins()], [*PROVEN.records, b"junk"]], ids=["forged", "bad"]
)
def test_a_file_that_fails_verify_counts_in_no_records_and_is_named(put, records):
    put(bad=records)
    stats, (problem,) = saved_stats()
    assert (stats["games"], stats["players"]) == (0, {})
    assert problem.startswith("bad: ")


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_copies_alike_the_one_that_knows_of_a_take_back_counts(put, order):
    first, *events = records_of("short-and-sharp")
    del first["seed"]
    copies = [("a", [first, *events]), ("b", [first, events[0], pack_take_back(0), *events])]
    put(**dict(copies[::order]))
    assert [saved_stats()[0][key] for key in ("games", "practice")] == [0, 1]


@pytest.mark.parametrize(
    "game", [records_of("short-and-sharp"), PROVEN.records], ids=["home", "lan"]
)
def test_an_old_copy_of_a_finished_game_is_never_offered(put, game):
    other = records_of("full-table")[:3]
    put(other=other, finished=game, **{"finished.sync-conflict-1": game[:5]})
    assert find_latest().game.title == glance().game.title == "other"


def test_a_forged_ending_does_not_hide_the_real_game(put):
    put(real=PROVEN.records[:5], forged=[PROVEN.records[0], *bob_wins()])
    assert find_latest().game.title == "real"


def test_a_lan_game_is_offered_to_those_who_stay_but_not_to_whoever_resigned(put):
    put(bobs=BOBS.records[:-1])
    assert find_latest().game is None
    put(anns=PROVEN.records[:-1], bobs=BOBS.records[:-1])
    assert find_latest().game.title == "anns"


def test_a_resignation_that_still_waits_for_its_throw_ends_the_game_for_that_player(put):
    announced = next(n for n, record in enumerate(BOBS.records) if "resigns" in record)
    put(bobs=BOBS.records[: announced + 1])
    assert (find_latest().game, wins()) == (None, {"Bob": 0})


def test_a_copy_from_before_a_resignation_does_not_undo_it(put):
    history = random_game(setup_of(Ann=1, Bob=1, Cy=1), 1)
    records = [pack_header(Header(history.setup)), *map(pack_event, history.events[:9])]
    put(resigned=[*records, pack_change(0, "resigned")], before=records)
    assert find_latest().game.title == "resigned"
    assert wins() == {"Ann": 0}


@pytest.mark.parametrize("order", [1, -1], ids=["longer", "shorter"])
def test_a_copy_that_is_played_to_another_ending_does_not_replace_the_first(put, order):
    header = pack_header(Header(setup := setup_of(Ann=1, Bob=1)))
    games = sorted((random_game(setup, seed) for seed in range(9)), key=lambda game: game.count)
    first, *others = games[::order]
    again = next(game for game in others if game.state.winner != first.state.winner)
    put(**{n: [header, *map(pack_event, g.events)] for n, g in [("a", first), ("b", again)]})
    assert wins()[setup.names[first.state.winner]] == 1
