"""A server's second process gives the review that the game would get at home."""

import contextlib
import subprocess
import sys
from multiprocessing import active_children, get_all_start_methods
from multiprocessing.context import SpawnProcess
from pathlib import Path
from threading import Event

import psutil
import pytest

from engine.odds import review
from fool_tui.analysis import reviews
from tests.support.games import random_game, setup_of
from tests.support.waiting import PATIENCE

GAME = random_game(setup_of(Ann=70, Bob=70), 1)
SCRIPT = """
import multiprocessing, os, sys, threading
sys.path.append({root!r})
from engine import History, Player, Setup
from fool_tui.analysis.reviews import ReviewProcess
from fool_tui.cli import main

if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    here, server = os.getcwd(), ReviewProcess()
    assert main(["simulate", "--games", "4", "--jobs", "2"]) == 0
    server.review(History(Setup([Player("Ann"), Player("Bob")])), threading.Event())
    assert multiprocessing.active_children() and os.getcwd() == here
"""


@pytest.fixture
def reviewer():
    with contextlib.closing(reviews.ReviewProcess()) as reviewer:
        yield reviewer


def test_one_process_reviews_game_after_game_and_ends_with_the_server(reviewer):
    processes = set()
    for game in (GAME, random_game(setup_of(Ann=75, Bob=60), 2), GAME):
        assert reviewer.review(game, Event()) == review(game)
        processes.update(active_children())
    (process,) = processes
    reviewer.close()
    assert not psutil.pid_exists(process.pid)


def test_a_process_that_has_died_costs_no_review_and_is_replaced(reviewer):
    reviewer.review(GAME, Event())
    (first,) = active_children()
    first.kill()
    for _ in range(2):
        assert reviewer.review(GAME, Event()) == review(GAME)
    (second,) = active_children()
    assert second.pid != first.pid


def no_more_processes(*_):
    raise BlockingIOError


@pytest.mark.parametrize(
    "fault", [(SpawnProcess, "start", no_more_processes), (reviews, "LONGEST_SENT", 1)]
)
def test_with_no_process_or_a_long_game_the_thread_does_the_work(reviewer, monkeypatch, fault):
    monkeypatch.setattr(*fault)
    assert reviewer.review(GAME, Event()) == review(GAME)
    assert not active_children()


@pytest.mark.parametrize("flags", [[], ["-E"]], ids=["pip", "pipx"])
@pytest.mark.parametrize("method", get_all_start_methods())
def test_no_worker_runs_a_file_of_the_current_folder(tmp_path, flags, method):
    (here := tmp_path / "downloads").mkdir()
    for name in "selectors", "multiprocessing", "signal":
        (here / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    (script := tmp_path / "fool.py").write_text(
        SCRIPT.format(root=str(Path(__file__).parents[2]), method=method)
    )
    done = subprocess.run(
        [sys.executable, *flags, script], cwd=here, capture_output=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert not (tmp_path / "ran").exists()


def test_a_review_that_is_no_longer_wanted_is_not_made(reviewer):
    (cancelled := Event()).set()
    assert reviewer.review(GAME, cancelled) is None
    assert reviews.review_here(GAME, cancelled) is None
