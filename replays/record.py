"""Find and record the bundled games: python -m replays.record [FOLDER]

Each game is the first seed whose story fits its recipe, so a run always gives the same bytes.
A game or an outcome that exists is left alone: released ones are the fixtures of their format.
"""

import itertools
import json
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from engine import Board, Choice, History, HouseRules, Player, Setup, State, apply, make_bot
from engine.cards import ARCANA, CARD_AT, DEATH, JUSTICE
from engine.happenings import Chose, DuelBegan, Fizzled, Moved, ShieldSpent, Swapped, TileActed
from engine.outlook import option_tiles
from engine.standings import progress, standings
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header, pack_event
from fool_tui.table.chance import chance_for, throw

T = TypeVar("T")

LEVEL = "random"  # makes every seat's choices; unlike the cleverer bots, it is never retuned
STARTED = 1_798_113_600  # noon UTC on 24 December 2026


class Recipe(NamedTuple):
    setup: Setup
    most_events: int
    fits: Callable[[History], bool]
    choose: Callable[[State], Choice] | None = None  # in place of LEVEL


def every(history: History, kind: type[T]) -> Iterator[T]:
    return (one for step in history.steps for one in step.happenings if isinstance(one, kind))


def arcana_shown(history: History) -> list[str]:
    tiles = {acted.tile for acted in every(history, TileActed)}
    return [CARD_AT[tile].name for tile in sorted(tiles & CARD_AT.keys())]


def changes_of_lead(history: History) -> int:
    leaders = [standings(step.state)[0] for step in history.steps]
    return sum(before != after for before, after in itertools.pairwise(leaders))


def is_lively(history: History) -> bool:
    duelled = any(every(history, DuelBegan))
    return duelled and len(arcana_shown(history)) >= 6 and changes_of_lead(history) >= 4


def is_comeback(history: History) -> bool:
    """Death took the winner when a rival was near the end, and took nobody else."""
    deaths = [
        (move.seat, max(map(progress, step.state.pawns)))
        for step in history.steps
        for move in step.happenings
        if isinstance(move, Moved) and move.cause == DEATH
    ]
    return len(deaths) == 1 and deaths[0][0] == history.state.winner and deaths[0][1] >= 70


def shows_every_card(history: History) -> bool:
    return len(arcana_shown(history)) == len(ARCANA)


def is_won_in_anothers_turn(history: History) -> bool:
    return history.state.winner != history.state.turn and is_lively(history)


def shows_both_house_rules(history: History) -> bool:
    return any(spent.cause == DEATH for spent in every(history, ShieldSpent)) and any(
        fizzled.reason == "overshoot" for fizzled in every(history, Fizzled)
    )


def furthest(state: State) -> Choice:
    """How a newcomer plays: as far as the dice allow. Nothing here is ever retuned."""
    assert state.question
    choices = [Choice(state.question.seat, option) for option in state.question.options]
    return max(choices, key=lambda choice: progress(apply(state, choice)[0].pawns[choice.seat]))


def shows_free_will(history: History) -> bool:
    """Every option is taken, Death is stepped round, Justice is sought, and one die wins."""
    taken = [chose.option for chose in every(history, Chose)]
    offers = [tile for step in history.steps for tile in option_tiles(step.state).values()]
    return (
        {"low", "high", "both"} <= set(taken)
        and history.events[-1] in (Choice(0, "low"), Choice(0, "high"))
        and DEATH.tile in offers
        and any(swap.cause == JUSTICE for swap in every(history, Swapped))
        and is_lively(history)
    )


def seat(people: str, bots: str) -> list[Player]:
    return [*map(Player, people.split()), *(Player(name, bot=LEVEL) for name in bots.split())]


CROSSWINDS = Board(
    "Crosswinds",
    footsteps={3: 2, 15: 6, 27: 6, 38: 9, 53: 5, 66: 8},
    arrows={
        **dict.fromkeys([7, 21, 31, 44, 61, 77], "forward"),
        **dict.fromkeys([11, 35, 52, 68, 79], "backward"),
    },
)
RECIPES = {
    "short-and-sharp": Recipe(Setup(seat("Ann", "Page")), 26, is_lively),
    "back-from-death": Recipe(Setup(seat("Iris Theo", "Knight")), 110, is_comeback),
    "full-table": Recipe(Setup(seat("Ann Bob Cy", "Knight Queen Page")), 220, shows_every_card),
    "a-gift-of-a-win": Recipe(Setup(seat("Mira Otto", "Queen Page")), 100, is_won_in_anothers_turn),
    "house-rules": Recipe(
        Setup(seat("Noor Sam", "King"), CROSSWINDS, HouseRules(ending="exact", death="ordinary")),
        90,
        shows_both_house_rules,
    ),
    "free-will": Recipe(
        Setup(seat("Ada Leo", ""), rules=HouseRules(move="either", swap="any")),
        70,
        shows_free_will,
        furthest,
    ),
}


def play(recipe: Recipe, seed: int) -> History:
    history = History(recipe.setup)
    while (question := history.state.question) and history.count < recipe.most_events:
        rng = chance_for(seed, history.count + 1)
        if question.dice:
            history.append(throw(history.state, rng))
        elif recipe.choose:
            history.append(recipe.choose(history.state))
        else:
            history.append(Choice(question.seat, make_bot(LEVEL).decide(history.state, rng)))
    return history


def record(recipe: Recipe, path: Path) -> None:
    for seed in itertools.count(1):
        history = play(recipe, seed)
        if history.state.winner is not None and recipe.fits(history):
            break
    name = f"{zlib.crc32(path.stem.encode()):08x}{seed:08x}"
    header = Header(recipe.setup, seed=seed, id=name, started=STARTED)
    GameFile.create(header, path, map(pack_event, history.events)).close()


def outcome(path: Path) -> dict[str, Any]:
    recording = read_game(path)
    history = recording.history
    course = json.dumps([step.state.tiles for step in history.steps])
    return {
        "events": history.count,
        "turns": history.state.turn_number,
        "winner": recording.winner,
        "tiles": history.state.tiles,
        "arcana": arcana_shown(history),
        "course_crc32": zlib.crc32(course.encode()),
        "file_crc32": zlib.crc32(path.read_bytes()),
    }


def main(folder: Path) -> None:
    index = folder / "outcomes.json"
    outcomes = json.loads(index.read_text()) if index.exists() else {}
    for name, recipe in RECIPES.items():
        path = folder / f"{name}.fool"
        if path.exists():
            print(f"kept {path}")
        else:
            record(recipe, path)
            print(f"recorded {path}")
        outcomes.setdefault(name, outcome(path))
    index.write_text(json.dumps(outcomes, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
