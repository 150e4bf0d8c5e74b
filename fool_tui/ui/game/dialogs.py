"""The screens and dialogs that a game calls up. Each loads when it is first wanted."""

from fool_tui.storage.errors import show_path
from fool_tui.table.base import Table
from fool_tui.ui.theme.rows import Row
from fool_tui.ui.widgets.page import Page
from fool_tui.words.phrases import sentence


def celebrate(page: Page[None], table: Table) -> None:
    from fool_tui.ui.game.victory import VictoryScreen

    def go_on(wish: str | None) -> None:
        if wish == "rematch":
            _rematch(page, table)
        elif wish == "replay":
            look_back(page, table, 0)
        elif wish == "report":
            _report(page, table)
        elif wish == "leave":
            page.app.leave()

    page.app.push_screen(VictoryScreen(table.history, rematch=not table.networked), go_on)


def look_back(page: Page[None], table: Table, number: int | None) -> None:
    from fool_tui.ui.replay.screen import ReplayScreen

    if number is not None:
        recording = table.file.recording.snapshot()
        page.app.push_screen(ReplayScreen(recording, at=number, hints=table.hints))


def read_log(page: Page[None], table: Table, asides: dict[int, list[Row]]) -> None:
    from fool_tui.ui.replay.log import LogScreen

    history = table.history.snapshot()
    log = LogScreen(history, history.count, asides)
    page.app.push_screen(log, lambda number: look_back(page, table, number))


def save_copy(page: Page[None], table: Table) -> None:
    from fool_tui.storage.library import named_path
    from fool_tui.ui.widgets.dialogs import Ask

    def save(name: str) -> None:
        table.file.copy_to(path := named_path(name))
        page.notify(f"Copied to {show_path(path)}")

    page.app.push_screen(Ask("Save a copy", "A name for the library, or a path:", save))


def save_elsewhere(page: Page[None], table: Table, problem: str) -> None:
    from fool_tui.storage.library import named_path
    from fool_tui.ui.widgets.dialogs import Ask

    def save(name: str) -> None:
        if name.strip():
            table.move_to(named_path(name))

    if page.app.guest:
        page.notify("The server can't save the game just now.", severity="error")
    elif not isinstance(page.app.screen, Ask):
        question = (
            f"{sentence(problem)}.\n\nThe game is held, and nothing is lost. Type a path to go on "
            "in another file, or leave it empty to try this one again."
        )
        page.app.push_screen(Ask("Save elsewhere", question, save), lambda _: table.retry())


def hand_over(page: Page[None], table: Table) -> None:
    from fool_tui.ui.widgets.dialogs import Confirm

    seats = sorted(table.absent & table.awaited or table.absent)

    def agree(yes: bool | None) -> None:
        with page.app.reporting():
            for seat in seats if yes else ():
                table.hand_over(seat)

    names = ", ".join(table.history.setup.names[seat] for seat in seats)
    question = f"Let a bot finish the game for {names}? It happens once everyone here agrees."
    page.app.push_screen(Confirm("Hand over", question), agree)


def find_player(page: Page[None], table: Table) -> None:
    from fool_tui.ui.widgets.dialogs import Ask

    here = "\n".join(f"{what:<9}{value}" for what, value in table.invitation)
    question = (
        f"Players and spectators reach you here:\n\n{here}\n\n"
        "If a player who is away has a new address, type it:"
    )
    page.app.push_screen(Ask("Find", question, lambda text: table.find(text) if text else None))


def leave(page: Page[None], table: Table) -> None:
    from fool_tui.ui.widgets.dialogs import Confirm

    if table.networked and table.seats and table.history.state.question and not table.stopped:
        question = "The others will have to wait for you. Your seat is kept."
        page.app.push_screen(
            Confirm("Leave", question), lambda yes: page.app.leave() if yes else None
        )
    else:
        page.app.leave()


def _rematch(page: Page[None], table: Table) -> None:
    from fool_tui.table.local import LocalTable

    header = table.file.recording.header
    with page.app.reporting():
        page.app.enter(LocalTable.new(header.setup, dice=header.dice), replace=True)


def _report(page: Page[None], table: Table) -> None:
    from fool_tui.ui.replay.report import ReportScreen

    def go_on(number: int | None) -> None:
        if number is None:
            celebrate(page, table)
        else:
            look_back(page, table, number)

    page.app.push_screen(ReportScreen(table.history), go_on)
