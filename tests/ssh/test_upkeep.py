"""The manual's backup, restore and upgrading, and a real server on a full disk or a bad file."""

import re
import shlex
import shutil
import stat
import zipfile
from pathlib import Path

import psutil
import pytest

from engine import Player, Setup
from fool_tui.server.owner import backup
from fool_tui.storage.errors import FileError
from tests.support.piped import messages, run_fool
from tests.support.ssh import Served, lay_table, needs
from tests.support.waiting import PATIENCE

pytestmark = needs("ssh")

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/reference/server.md").read_text(encoding="utf-8")


def as_the_manual_says(heading, folder):
    """Run the `fool admin` command of that section, for the server in this folder."""
    command = re.search(r"fool (admin [^`\n]+)", PAGE.split(f"\n## {heading}\n")[1])[1]
    return run_fool(*shlex.split(command), env={"FOOL_HOME": str(folder / "home")}, cwd=folder)


def test_a_running_server_is_backed_up_and_restored_on_another_machine(tmp_path):
    (old := tmp_path / "old").mkdir()
    path = lay_table(old, Setup([Player("Ann"), Player("Bob")]))
    (path.parents[1] / "motd.txt").write_text("Hello")
    (path.parents[1] / "boards").mkdir()
    (path.parents[1] / "boards" / "zoë's.toml").write_text("[footsteps]\n5 = 9")
    with Served(old, "--open") as served:
        said = [served.word("Ann", word, key="key").stdout for word in ("whoami", "games")]
        served.admin("ban", "eve")
        for _ in range(2):
            assert "games in it: 1" in as_the_manual_says("Backup", old).stdout
        assert "stop it first" in as_the_manual_says("Restore", old).stderr
        served.word("Later", "whoami", key="key")
    assert stat.S_IMODE((old / "fool.zip").stat().st_mode) == 0o600

    new = shutil.copytree(old, tmp_path / "new", ignore=shutil.ignore_patterns("home"))
    assert as_the_manual_says("Restore", new).returncode == 0
    with Served(new, "--open") as served:
        known = "-oStrictHostKeyChecking=yes"
        assert [served.word("Ann", w, known, key="key").stdout for w in ("whoami", "games")] == said
        assert "banned" in served.word("Eve", "whoami").stderr
        assert "unrated" in served.word("Later", "whoami").stdout
    for name in "motd.txt", "boards/zoë's.toml", f"games/{path.name}":
        assert (new / "home/server" / name).read_bytes() == (
            old / "home/server" / name
        ).read_bytes()
    assert stat.S_IMODE((new / "home/server").stat().st_mode) == 0o700


def test_a_damaged_database_stops_the_server_until_a_backup_is_restored(tmp_path):
    with Served(tmp_path, "--open") as served:
        said = served.word("Ann", "whoami", key="ann").stdout
        served.process.terminate()
        served.process.wait(PATIENCE)
        as_the_manual_says("Backup", tmp_path)
        good, database = (tmp_path / "fool.zip").read_bytes(), tmp_path / "home/server/server.db"
        database.write_bytes(spoilt := database.read_bytes()[:9000])
        serving = run_fool("serve", "--listen", "127.0.0.1:0")
        for refused in serving, as_the_manual_says("Backup", tmp_path):
            assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
            assert re.search("server.db is damaged .* 'fool admin restore FILE'", refused.stderr)
        assert (tmp_path / "fool.zip").read_bytes() == good
        aside = re.search(r"before is in (.*)\.", as_the_manual_says("Restore", tmp_path).stdout)[1]
        assert Path(aside, "server.db").read_bytes() == spoilt
        served.kill()
        served.start()
        assert served.word("Ann", "whoami", key="ann").stdout == said


def test_a_1_0_folder_is_backed_up_and_then_upgraded(tmp_path):
    folder = shutil.copytree(ROOT / "tests/released/1.0/served", tmp_path / "served")
    (folder / "ann").chmod(0o600)
    server = folder / "home" / "server"
    password = (server / "password").read_text().strip()
    stored = {path: path.read_bytes() for path in server.rglob("*") if path.is_file()}
    assert "games in it: 2" in as_the_manual_says("Backup", folder).stdout
    with Served(folder) as served:

        def word(name, word, key):
            known = "-oStrictHostKeyChecking=yes"
            return served.word(name, word, known, key=key, password=password)

        assert "has been yours" in word("ann", "whoami", "stranger").stdout
        assert word("ann", "games --json", "stranger").stdout == ""
        (game,) = messages(word("Ann", "games --json", "ann").stdout)
        assert game["players"] == ["Ann", "Bob"]
    assert run_fool("admin", "restore", folder / "fool.zip", env=served.env).returncode == 0
    shutil.rmtree(*server.glob("before-*"))
    assert {path: path.read_bytes() for path in server.rglob("*") if path.is_file()} == stored


@pytest.mark.skipif(not psutil.LINUX, reason="sets the limits of another process")
def test_on_a_full_disk_a_guest_is_told_and_nothing_is_lost(tmp_path):
    with Served(tmp_path, "--open") as served:
        said = served.word("Ann", "whoami", key="ann").stdout
        server, no_limit = psutil.Process(served.process.pid), psutil.RLIM_INFINITY
        server.rlimit(psutil.RLIMIT_FSIZE, (4096, no_limit))
        late = served.word("Bob", "whoami", key="bob")
        assert "Your name is not kept" in late.stderr
        assert "can't write its records" in served.admin("ban", "eve").stderr
        assert served.word("Ann", "whoami", key="ann").stdout == said
        assert str(tmp_path) not in late.stdout + late.stderr
        server.rlimit(psutil.RLIMIT_FSIZE, (no_limit, no_limit))
        assert "has been yours" in served.word("Bob", "whoami", key="bob").stdout
        served.kill()
        served.start()
        assert [served.word(name, "whoami").returncode for name in ("Ann", "Bob")] == [1, 1]


def test_a_backup_replaces_no_other_file(tmp_path):
    (notes := tmp_path / "notes.zip").write_text("mine")
    for target, words in (notes, "is not a backup"), (tmp_path / "no" / "x.zip", "can't write"):
        with pytest.raises(FileError, match=words):
            backup.back_up(tmp_path / "server", target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    "fault", ["cut", "flipped", "foreign", "../outside", "games/../../outside"]
)
def test_a_bad_backup_restores_nothing(tmp_path, home, fault):
    with zipfile.ZipFile(path := tmp_path / "bad.zip", "w") as archive:
        archive.comment = b"" if fault == "foreign" else backup.MARK
        archive.writestr(fault if "/" in fault else "password", "secret")
    data = path.read_bytes()
    path.write_bytes(
        data[:50] if fault == "cut" else data.replace(b"secret", b"sacret", fault == "flipped")
    )
    (home / "server").mkdir(parents=True)
    (home / "server" / "password").write_text("kept")
    done = run_fool("admin", "restore", path)
    assert (done.returncode, "is not a whole backup" in done.stderr) == (1, True)
    left = (path for path in home.rglob("*") if path.is_file() and path.name != "lock")
    assert [path.read_text() for path in left] == ["kept"]
