"""The daily journey at home, where the first try counts."""

from fool_tui.library import OnProgress
from fool_tui.library.games import library
from fool_tui.library.summary import Summary, counting
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.home import SUFFIX, games_folder
from fool_tui.storage.settings import Settings
from fool_tui.table.daily import daily_header
from fool_tui.table.roster import usual_name


def open_daily(number: int, progress: OnProgress | None = None) -> GameFile:
    """That day's game, which is begun if it hasn't been. Raises FoolError."""
    games = library(progress)
    if game := _first_try(games, number):
        return GameFile.read_only(game.path) if game.over else GameFile.open(game.path)
    before = _first_try(games, number - 1)
    is_played_out = before and before.result and before.result.outcome == "play"
    day_before = before.daily if before and is_played_out else None
    header = daily_header(usual_name(Settings.load()), number, day_before)
    # With one name for each day, two programs can't both begin it.
    return GameFile.create(header, games_folder() / f"daily-{number}{SUFFIX}")


def _first_try(games: list[Summary], number: int) -> Summary | None:
    tries = [game for game in games if game.daily and game.daily.number == number]
    return min(counting(tries) or tries, key=lambda game: game.started, default=None)
