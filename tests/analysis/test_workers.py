"""The processes that work for the simulator."""

import subprocess
import sys
from multiprocessing import get_all_start_methods
from pathlib import Path

import pytest

from tests.support.waiting import PATIENCE

SCRIPT = """
import multiprocessing, os, sys
sys.path.append({root!r})
from fool_tui.cli import main

if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    here = os.getcwd()
    assert main(["simulate", "--games", "4", "--jobs", "2"]) == 0
    assert os.getcwd() == here
"""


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
