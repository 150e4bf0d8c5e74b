from tests.support.files import BUNDLED


def test_release_1_0_calls_a_free_will_game_newer_and_not_damaged(release):
    done = release.run("replay", BUNDLED["free-will"], "--plain")
    assert done.returncode != 0
    assert "rules version 2, newer" in done.stderr
    assert "damaged" not in done.stderr
