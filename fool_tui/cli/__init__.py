"""The `fool` command. `configure_NAME` adds a subcommand's options, and `run_NAME` runs it."""

from fool_tui.cli.entry import main

__all__ = ["main"]
