"""The web page's size, and the time to export it against that of `fool analyse`.

Sizes are of 10 seeded four-player games of casual bots under each way of moving. Times are the CPU
seconds of the whole command on the game of median length, the best of 3 runs.
"""

import resource
import statistics

from engine import History
from fool_tui.export.page.replay import page_text
from fool_tui.storage.game_file import write_game
from fool_tui.storage.home import games_folder
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header, pack_event, pack_header
from fool_tui.table.chance import chance_for
from fool_tui.words.rules import MOVE_NAMES
from tests.benchmarks.figure import Figure
from tests.support.games import bot_event, setup_of
from tests.support.piped import run_fool

GAMES = 10
RUNS = 3


def recorded(move, seed):
    history = History(setup_of(rules={"move": move}, Iris=1, Theo=1, Knight=1, Queen=1))
    while history.state.question:
        history.append(bot_event(history.state, "casual", chance_for(seed, history.count + 1)))
    path = games_folder() / f"{move}-{seed}.fool"
    write_game(path, [pack_header(Header(history.setup)), *map(pack_event, history.events)])
    return history.count, path


def cpu_seconds(*arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    assert run_fool(*arguments).returncode == 0
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure():
    for move, name in MOVE_NAMES.items():
        games = sorted(recorded(move, seed) for seed in range(GAMES))
        sizes = [len(page_text(read_game(path), {}).encode()) / 1000 for _, path in games]
        usual = statistics.median(sizes)
        figure = f"median {usual:.0f} KB, largest {max(sizes):.0f} KB"
        yield Figure(f"{name}: the page", figure, "a usual game under 150 KB", usual < 150)
        events, path = games[GAMES // 2]
        export, analyse = (
            min(cpu_seconds(*command, path) for _ in range(RUNS))
            for command in (["export", "--format", "html"], ["analyse"])
        )
        figure = f"{export:.2f} s, {export / analyse:.2f} times `analyse`"
        yield Figure(f"{name}: exporting {events} events", figure, "under 2", export < 2 * analyse)
