"""The shapes that releases 1.0 and 1.1 stored, turned into today's as they are read.

A file is never rewritten for this, since a LAN game's signatures cover its records as they came.
"""

from fool_tui.storage.frames import Record

# How a game is played whose set-up doesn't name a rule, whatever a new game's default may be.
UNSTATED_RULES = {"ending": "bounce", "death": "override", "move": "total"}
_CHANGES_IN_PROOFS = ("resigned", "stand_in", "returned", "took_win")


def stated_in_full(rules: dict[str, str]) -> dict[str, str]:
    """Before there was a rule `swap`, one die was enough. In Classic it never mattered."""
    swap = "any" if rules.get("move") == "either" else "both"
    return UNSTATED_RULES | {"swap": swap} | rules


def upgrade(record: Record) -> Record:
    """A game file's record as it would be written today."""
    match record.get("type"):
        case "setup" if record.get("take_backs") is None:
            return record | {"take_backs": True}
        case "hand_over" if record.get("resigned"):
            return record | {"type": "resigned"}
        case "proof":
            for kind in _CHANGES_IN_PROOFS:
                if kind in record:
                    return {"type": kind, "seat": record[kind], "level": "casual"}
            if isinstance(record.get("resigns"), dict):
                return {**record["resigns"], "type": "resigning"}
    return record
