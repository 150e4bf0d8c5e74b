"""`fool admin`: the owner's controls for the SSH server that uses the same data folder."""

import argparse
import asyncio
import contextlib
import json
from typing import Any, NamedTuple

from engine import Refusal
from fool_tui.server.folder import FolderInUse, ServerFolder, server_path
from fool_tui.server.owner.backup import back_up, restore
from fool_tui.server.owner.control import Order, OrderReply, send_order
from fool_tui.storage.errors import show_path
from fool_tui.storage.paths import typed_path


class _Word(NamedTuple):
    job: str
    takes: str = ""  # a word that takes nothing lists something, and has --json
    example: str = "--json"
    needs_server: bool = False


WORDS = {
    "who": _Word("list who is connected, from where and at which table", needs_server=True),
    "tables": _Word("list the games in play", needs_server=True),
    "say": _Word("show a notice to everyone", "TEXT", "'Back in five minutes'", True),
    "kick": _Word("disconnect someone, who may come back", "NAME", "eve", True),
    "mute": _Word("stop someone from chatting", "NAME", "eve"),
    "unmute": _Word("let someone chat again", "NAME", "eve"),
    "ban": _Word("keep out a name and its keys, or an address", "NAME|ADDRESS", "203.0.113.0/24"),
    "unban": _Word("lift a ban", "NAME|ADDRESS", "eve"),
    "bans": _Word("list the bans and mutes"),
    "close": _Word("end a table, and keep its file", "TABLE", "3f9a61c2", True),
    "reset": _Word("replace a name's keys and passphrase by a one-time code", "NAME", "ann"),
    "notify": _Word("send a trial notice, by the URL in notify.toml", "NAME", "ann"),
    "backup": _Word("write a consistent copy of all that the server keeps", "FILE", "fool.zip"),
    "restore": _Word("bring back a backup, while the server is stopped", "FILE", "fool.zip"),
}


def configure_admin(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool admin who"
    words = parser.add_subparsers(dest="word", metavar="WORD", required=True)
    for name, (job, takes, example, _) in WORDS.items():
        word = words.add_parser(
            name,
            help=job,
            description=f"{job[0].upper()}{job[1:]}.",
            epilog=f"example: fool admin {name} {example}",
        )
        word.set_defaults(json=False, text=[], kind=None)
        if takes == "FILE":
            word.add_argument("file", type=typed_path, metavar=takes, help="a zip file")
        elif takes:
            word.add_argument("text", nargs="+", metavar=takes, help="quotes are optional")
        else:
            word.add_argument("--json", action="store_true", help="one JSON object a line")
        if "|" in takes:
            kinds = word.add_mutually_exclusive_group()
            for kind, meaning in ("name", "a name"), ("address", "an address"):
                settings: Any = {"action": "store_const", "const": kind, "dest": "kind"}
                kinds.add_argument(f"--{kind}", **settings, help=f"it is {meaning}")


def run_admin(args: argparse.Namespace) -> None:
    folder = server_path()
    if args.word == "restore":
        aside = restore(args.file)
        print(f"Restored {show_path(folder)}.")
        if aside:
            print(f"What it held before is in {show_path(aside)}.")
        return
    try:
        (folder / "host_key").stat()  # `exists` would hide that the folder is another user's
    except FileNotFoundError:
        raise Refusal(
            f"no server has run in {show_path(folder)}; set FOOL_HOME as the server does"
        ) from None
    if args.word == "backup":
        games = back_up(folder, args.file)
        print(f"Wrote {show_path(args.file)}; games in it: {games:,}. Keep it private.")
        return
    text = " ".join(args.text).encode(errors="replace").decode()  # JSON has no lone surrogates
    reply = _give(Order(args.word, text, args.kind))
    for line in map(json.dumps, reply.rows) if args.json else map(show_path, reply.lines):
        print(line)


def _give(order: Order) -> OrderReply:
    """Send it to the running server, or else carry it out on what the server keeps."""
    try:
        folder = ServerFolder()
    except FolderInUse:
        return send_order(server_path(), order)
    with contextlib.closing(folder):
        if WORDS[order.word].needs_server:
            raise Refusal(f"no server is running in {show_path(folder.path)}")
        from fool_tui.server.owner.orders import obey_while_stopped  # slow to import

        return asyncio.run(obey_while_stopped(folder, order))
