"""At every table, a file that is taken away in mid-game is written out again."""

import shutil

import pytest

from fool_tui.table.updates import Appended
from tests.support.lan_tables import answer, notices
from tests.support.waiting import until
from tests.table.conftest import on_disk


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: shutil.rmtree(path.parent),
        lambda path: path.write_bytes(b"other"),
    ],
    ids=["deleted", "overwritten"],
)
async def test_the_next_event_is_in_a_file_when_it_is_shown(venue, spoil):
    ann, _ = await venue.open("Ann", "Bob")
    stored = []
    ann.subscribe(
        lambda update: isinstance(update, Appended) and stored.append(on_disk(ann).history.count)
    )
    spoil(ann.table.log.file.path)
    await until(lambda: ann.view().question)
    await answer(ann)
    await until(lambda: stored)
    assert stored == [1]
    assert "has been saved" in notices(ann)
