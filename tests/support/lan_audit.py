"""The verdict on a LAN game's file, in a form that a test can compare."""

from fool_tui.lan.log.audit import proof_of


def audit(recording):
    """How many events have sound signatures and dice, and the problem, if there is one."""
    proof = proof_of(recording)
    return proof.events, proof.problem
