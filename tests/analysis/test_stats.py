import json
import shutil

import pytest

from engine.cards import WORLD
from engine.odds import review
from fool_tui.analysis import saved_stats as saved_stats_module
from fool_tui.analysis import stats
from fool_tui.analysis.saved_stats import fortune_of, saved_stats
from fool_tui.analysis.stats import Fortune, count, to_analyse
from fool_tui.cli import main
from fool_tui.library import summary
from fool_tui.storage.recording import parse_game, read_game
from fool_tui.storage.records import (
    Header,
    pack_change,
    pack_event,
    pack_header,
    pack_take_back,
)
from fool_tui.storage.result import Result, SeatResult, result_of
from tests.support.files import BUNDLED, framed, saved
from tests.support.games import played, setup_of
from tests.support.results import finished_records, save_finished


def game(number, *seats, **more):
    """A seat such as "Ann*" won, and one such as "Page=casual" is a bot's."""
    parts = [(seat.rstrip("*").partition("="), seat.endswith("*")) for seat in seats]
    seated = tuple(
        SeatResult(name, level or None, "win" if won else "loss") for (name, _, level), won in parts
    )
    return Result(f"g{number}", number, False, False, 30, 50, 0, "play", 0, seated)._replace(**more)


def result(records):
    return result_of(parse_game(framed(records)))


def test_wins_streaks_and_the_quickest_win_follow_the_order_of_play():
    games = [
        game(5, "Bob", "ANN*", turns=2, outcome="resignation"),
        game(1, "Ann*", "Bob", turns=40),
        game(4, "Ann", "Bob*", turns=9),
        game(2, "ann*", "Bob", turns=21),
        game(3, "Ann*", "Bob"),
    ]
    players = count(games)["players"]
    ann, bob = players["ANN"], players["Bob"]
    assert (list(players), ann["games"], ann["wins"]) == (["ANN", "Bob"], 5, 4)
    assert (ann["streak"], ann["best_streak"], bob["streak"], bob["best_streak"]) == (1, 3, 0, 1)
    assert ann["last_games"] == [True, True, True, False, True]
    assert ann["quickest_win"] == {"turns": 21, "id": "g2", "started": 2}
    assert bob["against"] == {"ANN": {"games": 5, "wins": 1, "losses": 4}}


def test_rivals_are_people_by_name_and_bots_by_level():
    games = [
        game(1, "Ann", "Page", "Cy*"),
        game(2, "Ann", "Page=casual", "Knight=casual*"),
        game(3, "Page=casual*", "Knight=expert"),
    ]
    counted = count(games)
    assert (counted["games"], counted["players"]["Page"]["games"]) == (2, 1)
    assert counted["players"]["Ann"]["against"] == {
        "Cy": {"games": 1, "wins": 0, "losses": 1},
        "Page": {"games": 1, "wins": 0, "losses": 0},
    }
    assert counted["players"]["Ann"]["against_bots"] == {
        "casual": {"games": 1, "wins": 0, "losses": 1}
    }


def test_classic_and_free_will_are_counted_apart_as_well_as_together():
    games = [game(1, "Ann*", "Bob"), game(2, "Ann", "Bob*", free_will=True), game(3, "Ann*", "Bob")]
    ann = count(games)["players"]["Ann"]
    tallies = ann, ann["classic"], ann["free_will"]
    figures = [(each["games"], each["wins"], each["best_streak"]) for each in tallies]
    assert figures == [(3, 2, 1), (2, 2, 2), (1, 0, 0)]
    assert result(finished_records(1, move="either")).free_will


def test_luck_is_the_mean_of_each_persons_last_games(monkeypatch):
    monkeypatch.setattr(stats, "ANALYSED_EACH", 2)
    games = [game(0, "Cy*", "Di"), *(game(number, "Bob", "Ann*") for number in (1, 2, 3))]
    games += [game(4, "Bob", "Ann*", events=stats.LONGEST_ANALYSED + 1)]
    assert [each.id for each in to_analyse(games)] == ["g3", "g2", "g0"]
    fortunes = {f"g{n}": Fortune([-n / 10, n / 10], [0, n / 100]) for n in (1, 2, 3)}
    players = count(games, fortunes)["players"]
    assert [players["Ann"][key] for key in ("luck", "mistakes", "analysed")] == [0.25, 0.025, 2]
    assert players["Cy"]["luck"] is None


def test_what_is_practice():
    first, *events = finished_records(1, move="either")
    choice = next(number for number, event in enumerate(events) if event["type"] == "choice")
    again = [events[0], pack_take_back(0), *events]
    rethought = [*events[: choice + 1], pack_take_back(choice), *events[choice:]]
    assert not result([first, *events]).practice
    assert result([first | {"seed": 0}, *events]).practice
    assert result([first, *again]).practice
    assert not result([first | {"dice": "manual"}, *again]).practice
    assert not result([first, *rethought]).practice
    assert result([first | {"origin": {"id": "game0", "event": 3}}, *events]).practice
    placed = played(setup_of(Ann=86, Bob=1), "2 2")
    assert result([pack_header(Header(placed.setup)), *map(pack_event, placed.events)]).practice
    assert result([first, *events[:-1]]).outcome is None


def test_what_a_bot_does_in_a_persons_seat_is_not_theirs():
    first, *events = finished_records(1, winner="Ann")
    ann, bob = result([first, pack_change(0, "hand_over", "casual"), *events]).seats
    assert (ann.mark, bob.mark, ann.cards, ann.bot) == ("loss", None, b"", None)
    handed = parse_game(framed([first, pack_change(0, "hand_over", "casual"), *events]))
    assert fortune_of(handed).luck[0] == 0


def test_a_stand_in_is_left_out_until_the_person_returns():
    first, *events = finished_records(1, move="either", winner="Ann")
    away, back = pack_change(0, "stand_in"), pack_change(0, "returned")
    assert not result([first, *events[:-1], away, events[-1]]).credited
    records = [first, away, *events[:-1], back, events[-1]]
    assert result(records).seats[0].cards == bytes([WORLD.number])
    recording = parse_game(framed(records))
    assert fortune_of(recording).luck[0] == review(recording.history).verdicts[-1].luck[0]


def test_the_clocks_answers_are_nobodys_mistakes():
    first, *events = finished_records(1, move="either")
    timed_out = [event | {"timed_out": True} for event in events]
    assert min(fortune_of(parse_game(framed([first, *events]))).mistakes) > 0
    assert fortune_of(parse_game(framed([first, *timed_out]))).mistakes == [0, 0]


def test_resigning_is_a_loss_to_whoever_stays():
    duel = finished_records(1)[:3]
    alone = finished_records(2, ("Ann", "Page=casual"))[:3]
    resigned = pack_change(0, "resigned")
    assert count([result([*duel, resigned])])["players"]["Ann"]["last_games"] == [False]
    ended = [*duel, resigned, pack_change(1, "took_win")], [*alone, resigned]
    players = count(map(result, ended))["players"]
    ann, bob = players["Ann"], players["Bob"]
    assert (ann["last_games"], bob["last_games"], bob["quickest_win"]) == ([0, 0], [1], None)
    lost = {"games": 1, "wins": 0, "losses": 1}
    assert (ann["against"], ann["against_bots"]) == ({"Bob": lost}, {"casual": lost})


def test_the_cards_that_acted_for_a_player_are_theirs():
    history = played(setup_of(Ann=76, Bob=16), "3 3", "3 4", "2 2")
    records = [pack_header(Header(history.setup)), *map(pack_event, history.events)]
    players = count([result(records)._replace(practice=False)])["players"]
    # Bob's Hierophant copies the World, which takes him to 86 without his having met it.
    assert players["Ann"]["cards"] == {"The World": 2}
    assert players["Bob"]["cards"] == {"The Hierophant": 1}


@pytest.fixture
def fool(capsys):
    def run(*args):
        return main(["stats", *args]), *capsys.readouterr()

    return run


def test_the_command_counts_the_data_folder(fool, home):
    paths = [save_finished(n, winner=name) for n, name in enumerate(["Ann", "Bob", "Ann"])]
    shutil.copy(paths[0], home / "games" / "copy.fool")
    shutil.copy(BUNDLED["short-and-sharp"], home / "games")
    saved(home / "games" / "open.fool", finished_records(9)[:5])
    saved(home / "games" / "junk.fool", [b"junk"])
    status, out, err = fool("--json")
    ann = json.loads(out)["players"]["Ann"]
    assert (status, ann["games"], ann["wins"]) == (0, 3, 2)
    assert ann["against"] == {"Bob": {"games": 3, "wins": 2, "losses": 1}}
    reviews = [review(read_game(path).history) for path in paths]
    assert ann["luck"] == pytest.approx(sum(each.luck[0] for each in reviews) / 3, abs=1e-4)
    assert ann["mistakes"] == pytest.approx(sum(each.mistakes[0] for each in reviews) / 3, abs=1e-4)
    assert err.startswith("fool: left out junk: the set-up is damaged")
    assert list(json.loads(fool(" bOB", "--json")[1])["players"]) == ["Bob"]
    assert "Ann              v Bob                 2 - 1" in fool()[1]
    assert "Last games: won, lost, won." in fool("ann")[1]
    assert "Dice: lucky.\n" in fool("ann")[1]
    status, _, err = fool("Zed")
    assert (status, "there are records for Ann, Bob" in err) == (1, True)


def test_with_no_games_there_are_no_records_and_no_folder_is_made(fool, home):
    assert fool() == (0, "No records yet. Finish a game, and they begin.\n", "")
    assert json.loads(fool("--json")[1])["players"] == {}
    assert not home.exists()


def test_only_a_new_game_is_read_and_analysed(monkeypatch):
    save_finished(1)
    early, lines, read = [], [], []
    before = saved_stats(lines.append, early.append)
    assert early[0]["players"]["Ann"]["luck"] is None
    assert lines == ["Reading saved games: 1 of 1", "Working out luck: game 1 of 1"]
    for module in (summary, saved_stats_module):
        monkeypatch.setattr(module, "read_game", lambda path: read.append(path) or read_game(path))
    assert (saved_stats(), read) == (before, [])
    new = save_finished(2)
    assert (saved_stats()[0]["games"], read) == (2, [new, new])
    new.write_bytes(new.read_bytes()[:-9])
    assert saved_stats() == before
