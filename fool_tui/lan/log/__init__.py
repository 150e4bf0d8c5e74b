"""The signed log of a LAN game: its entries, dice and keys, and the audit of a file."""
