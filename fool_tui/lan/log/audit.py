"""Checking a LAN game's signatures and dice from its file alone."""

from engine import FoolError
from fool_tui.lan.log.trail import Trail
from fool_tui.storage.recording import Recording


def audit(recording: Recording) -> tuple[int, str | None]:
    """How many events are proven, and the problem, if there is one."""
    try:
        trail = Trail(recording)
    except FoolError as error:
        return 0, f"the set-up proves nothing: {error}"
    for record in recording.records[1:]:
        try:
            trail.read(record)
        except FoolError as error:
            proven = trail.point.events
            is_event = record["type"] in ("throw", "choice")
            what = f"event {proven + 1}" if is_event else f"the record after event {proven}"
            return proven, f"{what} is not proven: {error}"
    return trail.point.events, trail.evidence.accusation if trail.evidence else None
