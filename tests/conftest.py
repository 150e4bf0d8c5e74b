import gc
import os
import signal
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and would pass that on to the programs under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More workers than cores, since many tests wait for a program, a disk or a clock."""
    return os.cpu_count() + 1


def pytest_collection_finish():
    """Collect garbage as the program does, without scanning every imported module each time."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A data folder of the test's own, and an environment that doesn't vary."""
    folder = tmp_path / "home"
    monkeypatch.setenv("FOOL_HOME", str(folder))
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in ("NO_COLOR", "LC_ALL", "LC_CTYPE", "FOOL_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(autouse=True)
def dice(request, monkeypatch):
    """A game in this process throws the same in every run, though it has no seed of its own."""
    chance = Random(request.node.nodeid)
    monkeypatch.setattr("fool_tui.table.chance.SystemRandom", lambda: Random(chance.random()))
    # A LAN game's dice follow from its players' secrets.
    secrets = SimpleNamespace(token_bytes=Random(f"LAN {request.node.nodeid}").randbytes)
    monkeypatch.setattr("fool_tui.lan.log.keys.secrets", secrets)


@pytest.fixture
async def house():
    """A server's lobby in this process."""
    from tests.support.lobby import House

    yield (made := House())
    await made.close()


@pytest.fixture
def service():
    """A service on loopback that takes notices."""
    from tests.support.notices import running_service

    with running_service() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from tests.support.browser import chromium

    with chromium() as launched:
        yield launched
