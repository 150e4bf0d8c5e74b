"""`fool verify`: replay files against the rules, and a LAN game against its proofs."""

import argparse
import errno
import json
import sys
from typing import TYPE_CHECKING, NamedTuple, TextIO

from fool_tui.cli.streams import discard
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.titles import find_game
from fool_tui.words.phrases import counted

if TYPE_CHECKING:
    from fool_tui.lan.log.audit import Proof


class Checked(NamedTuple):
    file: str
    ok: bool = False
    events: int = 0
    winner: str | None = None
    problem: str | None = None
    hand_overs: tuple[tuple[str, int], ...] = ()  # who, and after which event
    id: str | None = None
    proof: "Proof | None" = None  # only a LAN game has one
    by: str | None = None  # how the game ended, unless that was by play
    ending: str = ""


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
            verdict, words = Checked(name, problem=str(error)), str(error)
        if args.json:
            _report(json.dumps(_as_json(verdict)), sys.stdout)
        elif verdict.ok:
            _report(words, sys.stdout)
        else:
            _report(f"fool: {words}", sys.stderr)
        status |= not verdict.ok
    return status


def judge(name: str, recording: Recording) -> Checked:
    header, proof = recording.header, None
    if header.over_lan:
        from fool_tui.lan.log.audit import proof_of

        proof = proof_of(recording)
        if proof.problem:
            return Checked(
                name, events=proof.events, problem=proof.problem, id=header.id, proof=proof
            )
    return Checked(
        name,
        ok=not recording.damaged,
        events=recording.history.count,
        winner=recording.winner,
        problem=recording.problem,
        hand_overs=tuple((header.setup.names[one.seat], one.after) for one in recording.hand_overs),
        id=header.id,
        proof=proof,
        by=None if recording.outcome == "play" else recording.outcome,
        ending=recording.result.ending,
    )


def _report(line: str, stream: TextIO) -> None:
    """If the reader has gone, as after `| head`, the exit status must still cover every file."""
    try:
        print(line, file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
            raise
        discard(stream.fileno())


def _as_json(verdict: Checked) -> dict[str, object]:
    proof = verdict.proof
    always = {
        "file": verdict.file,
        "ok": verdict.ok,
        "events": verdict.events,
        "winner": verdict.winner,
        "proven": bool(verdict.ok and proof and proof.proven),
        "proven_events": proof.proven_events if proof else 0,
    }
    if_any = {
        "by": verdict.by,
        "id": verdict.id,
        "last_hash": proof and proof.last_hash,
        "rests_on": proof and proof.alone,
        "problem": verdict.problem,
        "hand_overs": [{"player": name, "after": after} for name, after in verdict.hand_overs],
    }
    return always | {key: value for key, value in if_any.items() if value}


def _in_words(verdict: Checked) -> str:
    file, events = show_path(verdict.file), counted(verdict.events, "event")
    if not verdict.ok:
        return f"{file}: {verdict.problem} (the sound part has {events})"
    notes = [f"ok, {events}, {verdict.ending}"]
    notes += [verdict.proof.fingerprint, verdict.proof.claim] if verdict.proof else []
    notes += [f"a bot played for {name} after event {after}" for name, after in verdict.hand_overs]
    notes += [verdict.problem] if verdict.problem else []
    return f"{file}: {'; '.join(notes)}"
