"""Every command with its standard streams closed, broken or as Windows has them."""

import errno
import io
import os
import subprocess
import sys

import pytest

from fool_tui.cli import main, streams
from fool_tui.storage.titles import find_game
from tests.support.terminal import FOOL
from tests.support.waiting import PATIENCE

GAME = "short-and-sharp"
PRINTING = [
    f"export {GAME}", f"analyse {GAME}", "simulate --games 2", "rules", "stats",
    "completion bash",
]  # fmt: skip
WORKING = ["", "play", f"replay {GAME}", f"verify {GAME}", f"export {GAME} -o story.txt"]


@pytest.mark.parametrize("command", PRINTING + WORKING)
def test_with_no_output_a_command_works_or_says_why_not(command, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", None)
    monkeypatch.setattr(sys, "stdout", None)
    outcome = main(command.split()), capsys.readouterr().err
    closed = "fool: can't write to standard output: it is closed\n"
    assert outcome == ((1, closed) if command in PRINTING else (0, ""))


@pytest.mark.parametrize(
    ("command", "broken", "status"),
    [("--help", "stdout", 0), (f"export {GAME}", "stdout", 0), ("export nothing", "stderr", 1)],
)
def test_a_reader_that_has_gone_is_no_error_and_hides_none(command, broken, status):
    reading, writing = os.pipe()
    os.close(reading)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, broken: writing}
    done = subprocess.run([*FOOL, *command.split()], timeout=PATIENCE, **pipes)
    os.close(writing)
    assert (done.returncode, done.stdout or b"", done.stderr or b"") == (status, b"", b"")


def test_with_no_standard_error_an_error_stays_out_of_the_output():
    command = ["sh", "-c", '"$@" 2>&-', "sh", *FOOL, "export", "nothing"]
    done = subprocess.run(command, capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (1, b"")


@pytest.fixture
def redirect_on_windows(monkeypatch):
    def run(file):
        monkeypatch.delenv("PYTHONIOENCODING", raising=False)
        for name in ("stdin", "stderr"):
            monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
        monkeypatch.setattr(sys, "stdout", file)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            streams.prepare_streams()

    return run


def test_on_windows_redirected_text_is_utf_8(redirect_on_windows, tmp_path):
    with open(tmp_path / "out", "w", encoding="cp1252") as file:
        redirect_on_windows(file)
        print("Аня ✦", flush=True)
    assert (tmp_path / "out").read_text("utf-8") == "Аня ✦\n"
    assert sys.stdin.encoding == "utf-8"


def test_on_windows_an_invalid_argument_from_the_output_is_a_broken_pipe(redirect_on_windows):
    with open(os.eventfd(0), "w") as file:  # it answers a short write with EINVAL
        redirect_on_windows(file)
        with pytest.raises(BrokenPipeError) as raised:
            sys.stdout.buffer.raw.write(b"x")
    assert raised.value.__cause__.errno == errno.EINVAL


@pytest.fixture
def break_standard_error(monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with io.TextIOWrapper(io.FileIO(writing, "w"), write_through=True) as stream:
        yield lambda: monkeypatch.setattr(sys, "stderr", stream)


def test_work_goes_on_when_nobody_reads_its_progress(break_standard_error, monkeypatch, tmp_path):
    monkeypatch.setattr(streams, "_EVERY_IN_A_LOG", 0)
    break_standard_error()
    assert main(["export", GAME, "-o", str(tmp_path / "game.html")]) == 0
    assert "Page wins in turn" in (tmp_path / "game.html").read_text(encoding="utf-8")


def test_damage_fails_an_analysis_when_nobody_reads_the_warning(break_standard_error, tmp_path):
    data = bytearray(find_game(GAME).read_bytes())
    data[-100] ^= 0xFF
    (tmp_path / "damaged.fool").write_bytes(data)
    break_standard_error()
    assert main(["analyse", str(tmp_path / "damaged.fool"), "--json"]) == 1
