"""A server's second process gives the review that the game would get at home."""

import contextlib
import sys
from threading import Event

import psutil
import pytest

from engine.odds import review
from fool_tui.analysis import reviews
from tests.support.games import random_game, setup_of
from tests.support.waiting import PATIENCE

GAME = random_game(setup_of(Ann=70, Bob=70), 1)


@pytest.fixture
def reviewer():
    with contextlib.closing(reviews.ReviewProcess()) as reviewer:
        yield reviewer


def test_one_process_reviews_game_after_game_and_ends_with_its_input(reviewer):
    processes = set()
    for game in (GAME, random_game(setup_of(Ann=75, Bob=60), 2), GAME):
        assert reviewer.review(game, Event()) == review(game)
        processes.add(reviewer._process)
    (process,) = processes
    process.stdin.close()  # as when the server is killed
    assert process.wait(PATIENCE) == 0


def test_a_process_that_has_died_costs_no_review_and_is_replaced(reviewer):
    reviewer.review(GAME, Event())
    (first := reviewer._process).kill()
    for _ in range(2):
        assert reviewer.review(GAME, Event()) == review(GAME)
    assert not psutil.pid_exists(first.pid)
    assert reviewer._process.poll() is None


@pytest.mark.parametrize("fault", [(sys, "executable", "no-python"), (reviews, "LONGEST_SENT", 1)])
def test_with_no_process_or_a_long_game_the_thread_does_the_work(reviewer, monkeypatch, fault):
    monkeypatch.setattr(*fault)
    assert reviewer.review(GAME, Event()) == review(GAME)
    assert reviewer._process is None


def test_a_review_that_is_no_longer_wanted_is_not_made(reviewer):
    (cancelled := Event()).set()
    assert reviewer.review(GAME, cancelled) is None
    assert reviews.review_here(GAME, cancelled) is None
