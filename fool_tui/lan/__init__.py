"""Games between equal peers, with dice that nobody has to trust. See docs/reference/protocol.md."""
