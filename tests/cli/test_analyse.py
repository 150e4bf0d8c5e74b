import json

import pytest
from rich.cells import cell_len

from engine import History, Player, Setup
from engine.odds import review
from fool_tui.analysis.wording import dice_and_choices
from fool_tui.cli import main, streams
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Header, pack_event
from fool_tui.words.phrases import percent, points
from tests.support.games import played, random_game, setup_of
from tests.support.piped import messages, run_fool

BLUNDER = played(setup_of(Ann=1, Bob=20, Cy=78), "3 4", "Bob", "1 2")


@pytest.fixture
def save(tmp_path):
    def write(history):
        records = map(pack_event, history.events)
        GameFile.create(Header(history.setup), tmp_path / "game.fool", records).close()
        return str(tmp_path / "game.fool")

    return write


def test_json_has_a_line_for_each_event(save):
    history = random_game(setup_of(Ann=1, Bob=1, Cy=1), 2)
    lines, reviewed = messages(run_fool("analyse", save(history), "--json").stdout), review(history)
    assert [line["event"] for line in lines] == list(range(1, history.count + 1))
    assert [tuple(line["chances"].values()) for line in lines] == list(reviewed.chances[1:])
    assert lines[-1]["chances"][history.setup.names[history.state.winner]] == 1
    assert sum(line["luck"]["Bob"] for line in lines) == pytest.approx(reviewed.luck[1])
    assert (
        tuple(line["event"] for line in lines if line["turning_point"]) == reviewed.turning_points
    )


def test_the_report_names_luck_mistakes_and_moments(save, capsys):
    assert main(["analyse", save(BLUNDER)]) == 0
    text, reviewed = capsys.readouterr().out, review(BLUNDER)
    cost = f"{100 * reviewed.mistakes[0]:.1f}"
    rows = [line.split() for line in text.splitlines()]
    assert ["2*", "Ann", "picks", "Bob,", "to", "20", *map(percent, reviewed.chances[2])] in rows
    assert ["Ann", points(reviewed.luck[0]), cost, "1"] in rows
    assert f"Turn 1: Ann chose Bob; Cy was {cost} points better." in text
    before, after = (percent(chances[0]) for chances in reviewed.chances[:2])
    assert f"Turn 1: Ann from {before} to {after}\n    Ann rolls 3+4 = 7." in text


def test_the_summary_leaves_out_the_events(save, capsys):
    assert main(["analyse", save(BLUNDER), "--summary"]) == 0
    text = capsys.readouterr().out
    assert "Luck and mistakes" in text
    assert "Event by event" not in text


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_awkward_names_stay_text_within_80_columns(save, locale):
    names = ["[/", "[red]x", ":smile:", "{0}", "W" * 40, "旅" * 40 if locale != "C" else "Di"]
    history = random_game(Setup([Player(name) for name in names]), 1)
    text = run_fool("analyse", save(history), env={"LANG": locale}).stdout
    assert all(f"\n  {name} " in text for name in names[:4])
    assert max(map(cell_len, text.splitlines())) < 80
    assert "\x1b" not in text
    assert text.isascii() == (locale == "C")


def test_a_game_with_no_events(save, capsys):
    assert main(["analyse", save(History(BLUNDER.setup))]) == 0
    assert "Unfinished in turn 1" in capsys.readouterr().out


def test_a_damaged_file_gives_its_sound_part(save, tmp_path):
    path = save(random_game(BLUNDER.setup, 1))
    data = bytearray((tmp_path / "game.fool").read_bytes())
    data[-200] ^= 0xFF
    (tmp_path / "game.fool").write_bytes(data)
    done = run_fool("analyse", path, "--json")
    assert done.returncode == 1
    assert f"damaged after event {len(messages(done.stdout))}" in done.stderr


def test_a_missing_file(tmp_path):
    done = run_fool("analyse", tmp_path / "none.fool")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_only_a_settled_game_shows_as_certain():
    assert list(map(percent, [0, 0.002, 0.5, 0.998, 1])) == ["0%", "<1%", "50%", ">99%", "100%"]
    assert points(-0.0001) == "+0.0"


def test_only_a_choice_has_options(save, capsys):
    assert main(["analyse", save(BLUNDER), "--json"]) == 0
    throw, choice, _ = map(json.loads, capsys.readouterr().out.splitlines())
    assert "options" not in throw
    assert choice["options"]["Bob"] == choice["chances"]["Ann"]
    assert choice["options"]["Cy"] - choice["options"]["Bob"] == choice["mistake"]


def test_a_slow_analysis_shows_progress_on_standard_error(save, capsys, monkeypatch):
    monkeypatch.setattr(streams, "_EVERY_IN_A_LOG", 0)
    assert main(["analyse", save(BLUNDER), "--json"]) == 0
    out, err = capsys.readouterr()
    assert err.startswith("1 of 3 events, ")
    assert len(out.splitlines()) == 3


def test_a_lead_that_the_dice_only_cut_is_not_put_down_to_them():
    history = played(setup_of(Ann=62, Bob=1), "1 1")  # onto the Tower
    reviewed = review(history)
    assert reviewed.luck[0] < -0.005
    assert reviewed.chances[-1][0] > 0.5
    verdict, _ = dice_and_choices(reviewed, history.setup.names)
    assert verdict == "Ann's lead came from the starting position."


def test_a_mistake_has_its_reason_in_every_report(save):
    path = save(played(setup_of(Ann=40, Bob=70, rules={"move": "either"}), "1 2", "low"))
    reason = "Moving 3 reaches Justice (swap with Bob on 70)."
    assert messages(run_fool("analyse", path, "--json").stdout)[1]["reason"] == reason
    assert reason in run_fool("analyse", path).stdout
    assert reason in run_fool("export", path, "--format", "html").stdout
