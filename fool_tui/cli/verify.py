"""`fool verify`: replay files against the rules, and a LAN game against its proofs."""

import argparse
import json
import sys
from typing import NamedTuple

from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.library import find_game
from fool_tui.storage.recording import Recording, read_game
from fool_tui.words.phrases import counted

_ONLY_IF_ANY = ("problem", "hand_overs")


class Verdict(NamedTuple):
    file: str
    ok: bool = False
    events: int = 0
    winner: str | None = None
    proven: bool = False  # whether dice and signatures were checked, and hold
    problem: str | None = None
    hand_overs: tuple[tuple[str, int], ...] = ()  # who, and after which event


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool verify short-and-sharp full-table --json"
    parser.add_argument("files", nargs="+", metavar="FILE", help="a game file, or a game's title")
    parser.add_argument("--json", action="store_true", help="one JSON object a file")


def run(args: argparse.Namespace) -> int:
    status = 0
    for name in args.files:
        try:
            verdict = judge(name, read_game(find_game(name)))
            words = _in_words(verdict)
        except FileError as error:
            verdict, words = Verdict(name, problem=str(error)), str(error)
        if args.json:
            print(json.dumps(_as_json(verdict)), flush=True)
        elif verdict.ok:
            print(words, flush=True)
        else:
            print(f"fool: {words}", file=sys.stderr)
        status |= not verdict.ok
    return status


def judge(name: str, recording: Recording) -> Verdict:
    if recording.header.over_lan:
        from fool_tui.lan.log.audit import audit

        events, problem = audit(recording)
        if problem:
            return Verdict(name, events=events, problem=problem)
    ok = not recording.damaged
    proven = ok and recording.header.over_lan
    names, events = recording.header.setup.names, recording.history.count
    handed = tuple((names[each.seat], each.after) for each in recording.hand_overs)
    return Verdict(name, ok, events, recording.winner, proven, recording.problem, handed)


def _as_json(verdict: Verdict) -> dict[str, object]:
    report = verdict._asdict()
    report["hand_overs"] = [{"player": name, "after": after} for name, after in verdict.hand_overs]
    return {key: value for key, value in report.items() if value or key not in _ONLY_IF_ANY}


def _in_words(verdict: Verdict) -> str:
    file, events = show_path(verdict.file), counted(verdict.events, "event")
    if not verdict.ok:
        return f"{file}: {verdict.problem} (the sound part has {events})"
    notes = [f"ok, {events}, {f'{verdict.winner} wins' if verdict.winner else 'unfinished'}"]
    notes += ["dice and signatures verified"] if verdict.proven else []
    # From there on the dice are only as fair as those who stayed.
    notes += [f"a bot played for {name} after event {after}" for name, after in verdict.hand_overs]
    notes += [verdict.problem] if verdict.problem else []
    return f"{file}: {'; '.join(notes)}"
