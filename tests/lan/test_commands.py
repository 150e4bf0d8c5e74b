"""`fool host` and `fool join` as they are typed."""

import re
import shlex
import socket
from pathlib import Path

import pytest

from fool_tui.cli import main
from fool_tui.cli.entry import build_parser
from fool_tui.lan.addresses import parse_address
from tests.support.games import new_game, setup_of

GUIDE = (Path(__file__).parents[2] / "docs" / "lan.md").read_text("utf-8")


@pytest.mark.parametrize("command", re.findall(r"^fool .*", GUIDE, re.M))
def test_the_guides_commands_are_understood(command):
    args = vars(build_parser().parse_args(shlex.split(command)[1:]))
    assert args["command"] == command.split()[1]
    for address in filter(None, [args.get("address"), args.get("listen"), *args.get("peer", ())]):
        assert parse_address(address, listening=address == args.get("listen")).port


@pytest.mark.parametrize(
    ("command", "status", "told"),
    [
        ("host --listen 127.0.0.1:0 --seats 2 --bots 2", 2, "leaves you no seat"),
        ("host --listen 127.0.0.1:0 --name ' '", 2, "name can't be empty"),
        ("host --listen 127.0.0.1:0 --code=-", 2, "needs a letter or a digit"),
        ("host --listen 127.0.0.1:99999", 2, "a port is a number"),
        ("host --listen 127.0.0.1:{port}", 1, "is in use"),
        ("join 127.0.0.1:{port}", 2, "needs --code"),
        ("join http://attic --code x", 2, "is not an address"),
        ("join --code x --listen 127.0.0.1:0", 1, "discovery is off"),
        ("join 127.0.0.1:{port} --code x --listen 127.0.0.1:{port}", 1, "is in use"),
        ("resume --peer 127.0.0.1", 2, "are for LAN games"),
    ],
)
def test_an_error_is_one_line(capsys, command, status, told):
    new_game(setup_of(Ann=1, Bob=1)).table.log.file.close()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = shlex.split(command.format(port=taken.getsockname()[1]))
        assert main([*words, "--json"]) == status
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n"), told in printed.err) == ("", 1, True)
