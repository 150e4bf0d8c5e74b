"""A board and its rules, as a page to print."""

from pathlib import Path

from engine import Board, HouseRules
from fool_tui.storage.errors import FileError
from fool_tui.words.omens import OMEN_WORDS
from fool_tui.words.rules import rule_sections

PAPERS = ("a4", "letter")


def printed_board(board: Board, rules: HouseRules, paper: str) -> str:
    from fool_tui.export.page.render import rendered  # Jinja is slow to load

    sections = rule_sections(board, rules)
    return rendered(
        "print.html", board=board, rules=rules, paper=paper, sections=sections, omens=OMEN_WORDS
    )


def print_target(path: Path) -> Path:
    if path.suffix.lower() not in ("", ".html", ".htm"):
        raise FileError("end the name in .html; a browser prints that page, or saves it as a PDF")
    return path
