"""The screens and dialogs that a game calls up. Each loads when it is first wanted."""

from engine import Refusal
from fool_tui.storage.errors import show_path
from fool_tui.table.home import new_game
from fool_tui.table.place import Place
from fool_tui.ui.theme.rows import Row
from fool_tui.ui.widgets.dialogs import Ask, Confirm
from fool_tui.ui.widgets.page import Page
from fool_tui.words.phrases import sentence


def look_back(page: Page[None], place: Place, number: int | None) -> None:
    from fool_tui.ui.replay.screen import ReplayScreen

    if number is not None:
        recording = place.recording.snapshot()
        page.app.push_screen(ReplayScreen(recording, at=number, hints=place.hints))


def read_log(page: Page[None], place: Place, asides: dict[int, list[Row]]) -> None:
    from fool_tui.ui.replay.log import LogScreen

    history = place.history.snapshot()
    log = LogScreen(history, history.count, asides)
    page.app.push_screen(log, lambda number: look_back(page, place, number))


def save(page: Page[None], place: Place) -> None:
    """Ask where to copy the game or, if it is held by a failed save, where to go on with it."""

    def copy(name: str) -> None:
        page.notify(f"Copied to {show_path(place.save(name))}")

    def go_on(name: str) -> None:
        if name.strip():
            place.save(name)
        else:
            place.retry()
        if place.held:
            raise Refusal(place.held)

    if not place.held:
        page.app.push_screen(Ask("Save a copy", "A name for the library, or a path:", copy))
    elif not isinstance(page.app.screen, Ask):
        question = (
            f"{sentence(place.held)}.\n\nThe game is held, and nothing is lost. Type a path to go "
            "on in another file, or leave it empty to try this one again."
        )
        page.app.push_screen(Ask("Save elsewhere", question, go_on))


def hand_over(page: Page[None], place: Place) -> None:
    seats = sorted(place.absent & place.awaited or place.absent)

    def agree(yes: bool | None) -> None:
        with page.app.reporting():
            for seat in seats if yes else ():
                place.hand_over(seat)

    names = ", ".join(place.history.setup.names[seat] for seat in seats)
    question = f"Let a bot finish the game for {names}? It happens once everyone here agrees."
    page.app.push_screen(Confirm("Hand over", question), agree)


def find_player(page: Page[None], place: Place) -> None:
    here = "\n".join(f"{what:<9}{value}" for what, value in place.invitation)
    question = (
        f"Players and spectators reach you here:\n\n{here}\n\n"
        "If a player who is away has a new address, type it:"
    )
    page.app.push_screen(Ask("Find", question, lambda text: place.find(text) if text else None))


def leave(page: Page[None], place: Place) -> None:
    if place.shared and place.seats and place.history.state.question and not place.stopped:
        question = "The others will have to wait for you. Your seat is kept."
        page.app.push_screen(
            Confirm("Leave", question), lambda yes: page.app.leave() if yes else None
        )
    else:
        page.app.leave()


def rematch(page: Page[None], place: Place) -> None:
    header = place.recording.header
    with page.app.reporting():
        page.app.enter(new_game(header.setup, dice=header.dice), replace=True)


def report(page: Page[None], place: Place) -> None:
    from fool_tui.ui.replay.report import ReportScreen

    report = ReportScreen(place.history, place.seats)
    page.app.push_screen(report, lambda at: look_back(page, place, at))


def practise(page: Page[None], place: Place) -> None:
    from fool_tui.ui.replay.practice import PracticeScreen

    page.app.push_screen(PracticeScreen(place.history.snapshot(), seats=place.seats))
