"""The records of the data folder's games. The index keeps whatever was slow to work out."""

from collections.abc import Callable
from contextlib import suppress

from fool_tui.analysis.stats import Fortune, Stats, count, to_analyse
from fool_tui.analysis.wording import review_of
from fool_tui.library import OnProgress
from fool_tui.library.index import open_index
from fool_tui.library.summary import counting
from fool_tui.storage.errors import FileError
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.result import Result, holders


def saved_stats(
    progress: OnProgress | None = None, early: Callable[[Stats], object] | None = None
) -> tuple[Stats, list[str]]:
    """The records, and why any file was left out. Raises FileError if the folder is unreadable.

    If some games' luck has yet to be worked out, `early` is first given the records without it.
    """
    with open_index(progress) as index:
        fingerprint = index.fingerprint()
        match index.recall("stats"):
            case [kept, stats, problems] if kept == fingerprint:
                return stats, problems
        games = list(index.summaries())
        counted = reversed(counting(games))
        paths = {result: game.path for game in counted if (result := game.result_here)}
        wanted = to_analyse(paths)
        fortunes = {g.id: Fortune(*kept) for g in wanted if (kept := index.recall(_key(g)))}
        missing = [game for game in wanted if game.id not in fortunes]
        if missing and early:
            early(count(paths, fortunes))
        for done, game in enumerate(missing, 1):
            index.progress(f"Working out luck: game {done} of {len(missing)}")
            with suppress(FileError):  # it may have gone, or changed, since it was indexed
                if (recording := read_game(paths[game])).checksum == game.checksum:
                    fortunes[game.id] = fortune_of(recording)
                    index.remember(_key(game), fortunes[game.id])
        problems = [f"{game.title}: {game.problem}" for game in games if game.damaged]
        stats = count(paths, fortunes)
        index.remember("stats", [fingerprint, stats, problems])
        return stats, problems


def fortune_of(recording: Recording) -> Fortune:
    """Each seat's luck and mistakes, leaving out what a bot or the clock did in its place."""
    review, luck = review_of(recording), []
    for seat in range(len(review.luck)):
        steps = zip(review.verdicts, holders(recording, seat), strict=True)
        luck.append(sum(verdict.luck[seat] for verdict, holder in steps if holder != "stand_in"))
    return Fortune(luck, list(review.mistakes))


def _key(game: Result) -> str:
    return f"fortune {game.id} {game.checksum}"
