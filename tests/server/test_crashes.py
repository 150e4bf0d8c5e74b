"""`kill -9` at any moment loses no account, event or result, and counts none twice."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from fool_tui.server.store.store import Store
from fool_tui.storage.recording import read_game


def shown(path, kind):
    return [line.split()[1:] for line in path.read_text().splitlines() if line.startswith(kind)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks a server for each step")
def test_a_kill_at_each_step_of_an_evening_changes_nothing(tmp_path):
    (runs := tmp_path / "runs").mkdir()
    command = [sys.executable, "-m", "tests.support.crashing", runs]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2], timeout=280)
    endings, won_unrecorded = set(), 0
    for home in runs.iterdir():
        before, after = home / "before", home / "after"
        accounts = shown(before, "account")
        assert shown(after, "account")[: len(accounts)] == accounts
        (path,) = (home / "server").glob("games/*.fool")
        game = read_game(path)
        seen, found = shown(before, "events") or [[0]], shown(after, "events")
        assert int(seen[-1][0]) <= (int(found[0][0]) if found else game.history.count)
        won_unrecorded += not found and int(seen[-1][0]) < game.history.count
        with contextlib.closing(Store(home / "server")) as store:
            assert len(store.accounts) == 2
            assert store.results.find(game.header.id).winner == game.winner
            ladder = tuple((row.games, row.wins, row.rating) for row in store.results.ladder())
        endings.add((ladder, tuple(game.history.events)))
    assert [ladder for ladder, _ in endings] == [((1, 1, 1553), (1, 0, 1447))]
    assert won_unrecorded, "no kill fell between the winning throw and its result"
