"""Dropbear's and PuTTY's real clients log in and reach the lobby."""

import re
import subprocess

import pytest

from tests.support.ssh import PASSWORD, Client, Served, make_key, needs
from tests.support.waiting import PATIENCE

LOBBY = "Open a new table"


def dbclient(served, key):
    command = ["dbclient", "-y", "-p", str(served.port)]
    if key:
        subprocess.run(
            ["dropbearconvert", "openssh", "dropbear", key, f"{key}.db"],
            check=True,
            timeout=PATIENCE,
        )
        command += ["-i", f"{key}.db"]
    return [*command, "Ann@127.0.0.1"]


def plink(served, key):
    fingerprint = re.search(r"SHA256:\S+", served.greeting)[0]
    command = ["plink", "-ssh", "-noagent", "-no-antispoof", "-hostkey", fingerprint]
    if key:
        subprocess.run(["puttygen", key, "-o", f"{key}.ppk"], check=True, timeout=PATIENCE)
        command += ["-i", f"{key}.ppk"]
    return [*command, "-P", str(served.port), "Ann@127.0.0.1"]


@pytest.mark.parametrize(
    "client",
    [
        pytest.param(dbclient, marks=needs("ssh-keygen", "dbclient", "dropbearconvert")),
        pytest.param(plink, marks=needs("ssh-keygen", "plink", "puttygen")),
    ],
)
@pytest.mark.parametrize("way", ["open", "password", "key"])
def test_a_guest_comes_in_presses_a_key_and_leaves(tmp_path, client, way):
    key = make_key(tmp_path / "key") if way == "key" else None
    options = {"open": ["--open"], "password": [], "key": ["--authorized-keys", f"{key}.pub"]}[way]
    with (
        Served(tmp_path, *options, env={"FOOL_PASSWORD": PASSWORD}) as served,
        Client(client(served, key), env={"HOME": str(tmp_path)}) as ann,
    ):
        if way == "password":
            ann.wait_for("password:")
            ann.send(f"{PASSWORD}\r")
        ann.wait_for(LOBBY)
        ann.send("q")
        assert ann.wait_exit() == 0
        assert ("Ann came in (key" in served.log) == bool(key)
