"""A simulation's results, to read or as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil

from rich.text import Text

from engine import Board
from engine.board import FIRST_TILE, LAST_TILE
from engine.cards import CARD_AT
from fool_tui.analysis.batch import Plan
from fool_tui.analysis.printing import Ink, bar, column, heading, paragraph, step_of
from fool_tui.analysis.tally import EARLY, Interval, Tally
from fool_tui.words.path import COLUMNS, ROWS, TILE_AT
from fool_tui.words.phrases import points
from fool_tui.words.tiles import short_name, tile_title

_BANDS = 14
_BAND_WIDTHS = [width * 10**power for power in range(6) for width in (1, 2, 5)]
_FACE = 6
_HEATS = ("blue", "cyan", "green", "yellow", "red")


def simulation_json(plan: Plan, tally: Tally, wanted: int) -> dict[str, object]:
    seats = range(len(plan.strategies))
    return {
        "games": tally.games,
        "interrupted": tally.games < wanted,
        "players": len(seats),
        "seed": plan.seed,
        "board": plan.board.name,
        "rules": plan.rules.as_mapping(),
        "strategies": plan.strategies,
        "rotate": plan.rotate,
        "max_turns": plan.max_turns,
        "stopped": tally.stopped,
        "mean_turns": tally.mean_turns,
        "median_turns": tally.turns_within(0.5),
        "lengths": dict(sorted(tally.lengths.items())),
        "seat_wins": [tally.seat_share(seat).value for seat in seats],
        "seat_intervals": [tally.seat_share(seat)[1:] for seat in seats],
        "strategy_wins": [tally.strategy_share(place).value for place in seats],
        "strategy_intervals": [tally.strategy_share(place)[1:] for place in seats],
        "changes_of_lead": tally.changes_of_lead,
        "early_choices_that_count": early.value if (early := tally.early_choices) else None,
        "landings": {tile: tally.landings[tile] for tile in range(FIRST_TILE, LAST_TILE + 1)},
        "tiles": [_tile_json(plan, tally, tile) for tile in sorted(plan.board.special)],
    }


def _tile_json(plan: Plan, tally: Tally, tile: int) -> dict[str, object]:
    worth = tally.worth(tile)
    return {
        "tile": tile,
        "name": tile_title(plan.board, tile),
        "acts": tally.acts[tile],
        "worth": worth and worth.value,
        "worth_interval": worth and worth[1:],
    }


def simulation_text(plan: Plan, tally: Tally, wanted: int, ink: Ink) -> Iterator[Text]:
    yield from _introduction(plan, tally, wanted)
    if not tally.games:
        return
    yield from _lengths(plan, tally, ink)
    yield from _wins(plan, tally, ink)
    yield from _drama(tally)
    yield from heading("Landings", "on each tile, in an average game")
    yield from heat_map(plan.board, tally, ink)
    yield from _tiles("Cards", sorted(CARD_AT), plan, tally, ink)
    if others := sorted(plan.board.special.difference(CARD_AT)):
        yield from _tiles("Footsteps and arrows", others, plan, tally, ink)
    yield Text()
    yield from paragraph(
        "Worth is what landing there adds to a player's chance of winning, in estimated points, "
        "beyond a plain tile in the same place. Ranges are 95% intervals.",
        style="dim",
    )


def _introduction(plan: Plan, tally: Tally, wanted: int) -> Iterator[Text]:
    games = "1 game" if tally.games == 1 else f"{tally.games:,} games"
    title = f"{games} of {len(plan.strategies)} players on {plan.board.name}"
    yield from paragraph(title, style="bold")
    rules = ", ".join(f"{name}={value}" for name, value in plan.rules.as_mapping().items())
    bots = ", ".join(plan.strategies) if _mixed(plan) else plan.strategies[0]
    yield from paragraph(f"House rules: {rules}. Bots: {bots}. Seed: {plan.seed}.")
    if tally.games < wanted:
        yield Text(f"Interrupted: {wanted:,} were asked for.", "yellow")
    if tally.stopped:
        stopped = f"{tally.stopped:,} ({tally.stopped / tally.games:.1%})"
        yield Text(f"Stopped with no winner after turn {plan.max_turns:,}: {stopped}.", "yellow")


def _lengths(plan: Plan, tally: Tally, ink: Ink) -> Iterator[Text]:
    yield from heading("Length", "in turns; every player's counts, a skipped one too")
    shortest, longest, usual = min(tally.lengths), max(tally.lengths), tally.turns_within(0.99)
    half, most = tally.turns_within(0.5), tally.turns_within(0.9)
    spread = f"Half end within {half:,}, nine in ten within {most:,}."
    if tally.stopped:
        spread = f"Stopped games count as {plan.max_turns:,}."
    yield from paragraph(
        f"Mean {tally.mean_turns:,.1f}, from {shortest:,} to {longest:,}. {spread}", 2
    )
    width = next(width for width in _BAND_WIDTHS if width >= ceil((usual - shortest) / _BANDS))
    first, last = shortest // width, usual // width
    bands: Counter[int] = Counter()
    for turns, games in tally.lengths.items():
        bands[min(turns // width, last + 1)] += games
    for band in range(first, max(bands) + 1):
        low, high = band * width, (band + 1) * width - 1
        label = f"{low}+" if band > last else f"{low}-{high}" if width > 1 else str(low)
        drawn = bar(ink, bands[band] / max(bands.values()), 54)
        yield Text.assemble(f"{label:>13} {bands[band] / tally.games:>6.1%} ", (drawn, "cyan"))


def _wins(plan: Plan, tally: Tally, ink: Ink) -> Iterator[Text]:
    seats = range(len(plan.strategies))
    if not tally.finished:
        return
    yield from heading("Wins by seat", f"a fair share is {1 / len(seats):.1%}")
    named = _mixed(plan) and not plan.rotate
    labels = [f"Seat {seat + 1} {plan.strategies[seat] if named else ''}" for seat in seats]
    yield from _shares(labels, [tally.seat_share(seat) for seat in seats], ink)
    if _mixed(plan) and plan.rotate:
        yield from heading("Wins by bot", "each took every seat in turn")
        yield from _shares(plan.strategies, [tally.strategy_share(place) for place in seats], ink)


def _drama(tally: Tally) -> Iterator[Text]:
    if tally.changes_of_lead is None:
        return
    yield from heading("Leads and choices", f"in {tally.drama['games']:,} of the games")
    yield from paragraph(f"The lead changes {tally.changes_of_lead:.1f} times a game.", 2)
    if early := tally.early_choices:
        share = f"{early.value:.1%} ({early.low:.1%} to {early.high:.1%})"
        yield from paragraph(f"{share} of the choices before tile {EARLY} are worth a point.", 2)


def _shares(labels: Sequence[str], shares: list[Interval], ink: Ink) -> Iterator[Text]:
    most, width = max(share.value for share in shares), max(map(len, labels))
    for label, (value, low, high) in zip(labels, shares, strict=True):
        interval = f"({low:.1%} to {high:.1%})".ljust(19), "dim"
        drawn = bar(ink, value / most, 36), "cyan"
        yield Text.assemble(f"  {label:<{width}} {value:>6.1%} ", interval, drawn)


def _tiles(title: str, tiles: list[int], plan: Plan, tally: Tally, ink: Ink) -> Iterator[Text]:
    yield Text()
    yield Text.assemble((f"{title:<24}", "bold"), (f"{'acts a game':<28}{'worth':>6}", "dim"))
    most = max(tally.acts[tile] for tile in plan.board.special) or 1
    for tile in tiles:
        acts = tally.acts[tile]
        line = Text(f"  {tile:>2} {tile_title(plan.board, tile):<18}{tally.per_game(acts):>6.2f} ")
        line.append(bar(ink, acts / most, 22), "cyan")
        if worth := tally.worth(tile):
            colour = "green" if worth.low > 0 else "red" if worth.high < 0 else ""
            line.append(f"{points(worth.value):>6}", colour)
            line.append(f" ({points(worth.low)} to {points(worth.high)})", "dim")
        yield line


def _mixed(plan: Plan) -> bool:
    return len(set(plan.strategies)) > 1


def heat_map(board: Board, tally: Tally, ink: Ink) -> Iterator[Text]:
    """Three lines for each stretch of the path: what is on a tile, its shade, and its figure."""
    most = max(tally.landings.values(), default=1)
    along, up, top_left, top_right, bottom_right, bottom_left = list(ink.road)
    for row in range(ROWS):
        labels, faces, figures = [], [], []
        for tile in (TILE_AT.get((x, row)) for x in range(COLUMNS)):
            if tile is None:
                continue
            heat = step_of(tally.landings[tile] / most, len(_HEATS))
            labels.append(Text(column(_label(board, tile), _FACE)))
            faces.append(Text.assemble(f"{tile:>2}", (ink.shades[heat] * 4, _HEATS[heat])))
            figures.append(Text(_figure(tally.per_game(tally.landings[tile])).rjust(_FACE), "dim"))
        # The path climbs at the right of the bottom row, and then at each side in turn.
        climbs_right = (ROWS - row) % 2 == 1
        climb = (up, bottom_right if climbs_right else bottom_left, " ") if row else "   "
        arrival = (" ", top_left if climbs_right else top_right, up) if row < ROWS - 1 else "   "
        lefts, rights = (arrival, climb) if climbs_right else (climb, arrival)
        indent = "" if climbs_right else " " * (_FACE + 1) * (COLUMNS - len(faces))
        lines = Text(" ").join(labels), Text(along).join(faces), Text(" ").join(figures)
        for left, line, right in zip(lefts, lines, rights, strict=True):
            yield Text.assemble(indent, left, line, right)
    key = Text(" ")
    for heat, (shade, colour) in enumerate(zip(ink.shades, _HEATS, strict=True), 1):
        key.append(shade * 2, colour)
        key.append(f" to {_figure(tally.per_game(most) * heat / len(_HEATS))}   ", "dim")
    yield key


def _figure(landings: float) -> str:
    return f"{landings:.2f}" if landings < 100 else f"{landings:.0f}"


def _label(board: Board, tile: int) -> str:
    if tile in CARD_AT:
        return short_name(CARD_AT[tile]).split()[0]
    if tile in board.footsteps:
        return f"+{board.footsteps[tile]}"
    if tile in board.arrows:
        return "ahead" if board.arrows[tile] == "forward" else "back"
    return {FIRST_TILE: "Start", LAST_TILE: "Turn"}.get(tile, "")
