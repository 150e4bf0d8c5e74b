"""The `fool` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

from fool_tui.cli.entry import main

__all__ = ["main"]
