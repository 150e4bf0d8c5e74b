"""A board and its rules, as a page to print."""

from pathlib import Path

from engine import Board, HouseRules
from fool_tui.export.formats import write_lines
from fool_tui.export.page.render import rendered
from fool_tui.storage.errors import FileError
from fool_tui.words.omens import OMEN_WORDS
from fool_tui.words.rules import rule_sections

PAPERS = ("a4", "letter")


def print_text(board: Board, rules: HouseRules, paper: str) -> str:
    sections = rule_sections(board, rules)
    values = {"board": board, "rules": rules, "sections": sections, "omen_words": OMEN_WORDS}
    return rendered("print.html", paper=paper, **values)


def write_print(path: Path, text: str, replace: bool = False) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise FileError("end the name in .html; a browser prints that page, or saves it as a PDF")
    write_lines(path, [text], replace)
