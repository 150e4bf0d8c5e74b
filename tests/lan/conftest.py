import pytest

from tests.support.lan_programs import Programs
from tests.support.lan_tables import Lan, quicken


@pytest.fixture
async def lan(monkeypatch, caplog):
    """Rooms and tables on loopback. An error that only asyncio saw fails the test."""
    quicken(monkeypatch)
    async with Lan() as lan:
        yield lan
    assert [record.getMessage() for record in caplog.get_records("call")] == []


@pytest.fixture
async def programs(tmp_path):
    async with Programs(tmp_path) as programs:
        yield programs
