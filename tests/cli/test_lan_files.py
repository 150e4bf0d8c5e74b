"""The file tools on what two real peers recorded."""

from concurrent.futures import ThreadPoolExecutor

from fool_tui.storage.recording import read_game
from tests.support.files import saved
from tests.support.piped import Piped, messages, run_fool


def test_peers_files_are_proven_and_export_alike_but_an_import_or_a_forgery_is_not(tmp_path):
    ann, bob, copy, forged = (tmp_path / f"{name}.fool" for name in ("a", "b", "copy", "forged"))
    here = ["--listen", "127.0.0.1:0"]
    with Piped("host", "--name", "Ann", "--no-announce", "--save", ann, *here) as host:
        room = host.until("listening")
        joining = [room["listening"], "--code", room["code"], "--name", "Bob", "--save", bob]
        with Piped("join", *joining, *here) as guest, ThreadPoolExecutor() as pool:
            (winner,) = set(pool.map(Piped.play_to_the_end, [host, guest]))

    lines = run_fool("export", ann, "--format", "json").stdout
    assert run_fool("export", bob, "--format", "json").stdout == lines
    run_fool("import", "-", "-o", copy, typed=lines)
    assert run_fool("export", copy, "--format", "json").stdout == lines

    records = read_game(ann).records
    throw = next(record for record in records if record["type"] == "throw")
    other_faces = [face % 6 + 1 for face in throw["faces"]]
    saved(forged, [*records[: records.index(throw)], throw | {"faces": other_faces}])
    verdicts = messages(run_fool("verify", "--json", ann, bob, copy, forged).stdout)
    count = sum(record["type"] in ("throw", "choice") for record in records)
    assert [(one["ok"], one["events"], one["winner"], one["proven"]) for one in verdicts] == [
        (True, count, winner, True),
        (True, count, winner, True),
        (True, count, winner, False),
        (False, 0, None, False),
    ]
    proven, unproven = run_fool("verify", ann, copy).stdout.splitlines()
    assert proven.endswith("dice and signatures verified")
    assert unproven.endswith(f"{winner} wins")
