"""LAN games that end early."""

from tests.support.lan_network import Network

ENDINGS = ("resignation", "abandoned")


def resigned(ending, **terms):
    """Bob and Cy resign at once, and Ann's clock runs out. Then she takes the win, or resigns."""
    network = Network(3, **terms)
    ann, bob, cy = network
    bob.peer.resign()
    cy.peer.resign()
    network.settle()
    ann.play(timed_out=True)
    network.settle()
    network.play(lambda: ann.store.recording.resigned)
    (ann.peer.take_win if ending == "resignation" else ann.peer.resign)()
    network.beat()
    return network
