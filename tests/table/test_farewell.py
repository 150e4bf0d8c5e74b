import shutil

from fool_tui.storage.recording import read_game
from fool_tui.table.commands import Quit
from tests.support.games import new_game, setup_of
from tests.support.platforms import needs_posix


async def test_it_names_the_file_that_really_holds_the_game(tmp_path):
    place = new_game(setup_of(Ann=1, Bob=1), path=tmp_path / "x.fool")
    place.view().path.write_bytes(b"junk")
    news, command = (await place.do(Quit())).prose()[0].split("To go on")
    assert "x.fool was changed by another program" in news
    assert str(tmp_path / "x-recovered.fool") in command
    assert read_game(tmp_path / "x-recovered.fool").records == place.view().recording.records
    await place.close()


@needs_posix("deleting of open files")
async def test_it_never_calls_a_lost_game_saved(home):
    place = new_game(setup_of(Ann=1, Bob=1))
    shutil.rmtree(home)
    home.write_text("in the way")
    assert (
        (await place.do(Quit()))
        .prose()[0]
        .startswith("The game is not saved: the game's file was deleted")
    )
    await place.close()
