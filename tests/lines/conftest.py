import io
import sys
from typing import NamedTuple

import pytest

from fool_tui.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def fool(capsys, monkeypatch, tmp_path):
    """The whole command in this process, which is far quicker where no real pipe is at stake."""
    monkeypatch.chdir(tmp_path)

    def run(*args, typed=""):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            status = main([str(arg) for arg in args])
        except SystemExit as exit:
            status = exit.code
        return Run(status, *capsys.readouterr())

    return run
