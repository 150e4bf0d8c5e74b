"""Finished games on disk, for the records."""

from engine import HouseRules, Player, Setup
from fool_tui.storage.home import games_folder
from fool_tui.storage.records import Header, pack_event, pack_header
from tests.support.files import saved
from tests.support.games import random_game

FIRST_EVENING = 1_780_000_000


def finished_records(number, names=("Ann", "Bob"), move="total", winner=None, **header):
    """A whole game, begun `number` hours after the first. A name such as "Page=casual" is a bot."""
    parts = (name.partition("=") for name in names)
    players = [Player(name, bot=level or None) for name, _, level in parts]
    setup = Setup(players, rules=HouseRules(move=move))
    games = (random_game(setup, number * 1000 + attempt) for attempt in range(1000))
    history = next(game for game in games if winner in (None, setup.names[game.state.winner]))
    header = {"id": f"game{number}", "started": FIRST_EVENING + 3600 * number} | header
    return [pack_header(Header(setup, **header)), *map(pack_event, history.events)]


def save_finished(number, *args, **how):
    return saved(games_folder() / f"game{number}.fool", finished_records(number, *args, **how))
