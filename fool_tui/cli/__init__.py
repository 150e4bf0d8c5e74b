"""The `fool` command. Each subcommand has `configure_NAME(parser)` and `run_NAME(args)`."""

from fool_tui.cli.entry import main

__all__ = ["main"]
