"""A player's page as rows, for the records at home and for a server's ladder."""

from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.words.player_page import PlayerPage, Score

_LABEL = 14


def fact_row(look: Look, label: str, words: Row) -> Row:
    return [look.span(f"{label:<{_LABEL}}", "mystic"), *words]


def fact_rows(look: Look, page: PlayerPage) -> list[Row]:
    last = [look.span("W ", "good") if won else look.span("L ", "dim") for won in page.last_games]
    rows = [fact_row(look, "Won", [look.span(page.won)]), fact_row(look, "Last games", last)]
    return rows + [fact_row(look, label, [look.span(words)]) for label, words in page.facts]


def rival_rows(look: Look, page: PlayerPage, width: int) -> list[Row]:
    rows = (_score_row(look, rival, score, width) for rival, score in page.rivals)
    return [[look.span("Head to head", "mystic")], *rows]


def _score_row(look: Look, rival: str, score: Score, width: int) -> Row:
    """The bar shows the games that each won, and between them those that neither did."""
    span, length = look.span, min(width - _LABEL - 11, 30)
    won, lost = (length * score[side] // score["games"] for side in ("wins", "losses"))
    if score["wins"] + score["losses"] == score["games"]:
        lost = length - won
    return [
        *fit([span(f" {rival}")], _LABEL - 1),
        span(f"{score['wins']:>4} ", "good"),
        span("━" * won, "good"),
        span("·" * (length - won - lost), "road"),
        span("─" * lost, "bad"),
        span(f" {score['losses']}", "bad"),
    ]
