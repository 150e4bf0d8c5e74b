"""The screens and dialogs that a game calls up. Each loads when it is first wanted."""

from collections.abc import Callable, Collection

from engine import Refusal
from fool_tui.storage.errors import show_path
from fool_tui.table.place import Place
from fool_tui.ui.theme.rows import Row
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
    from fool_tui.ui.widgets.dialogs import Ask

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
    agreed = " It happens once everyone here agrees." * place.shared
    seats = place.absent & place.awaited or place.replaceable
    question = "Let a bot play for {}?" + agreed
    _about_a_seat(
        page, place, "Hand over", "Whose seat goes to a bot?", question, seats, place.hand_over
    )


def resign(page: Page[None], place: Place) -> None:
    seats = place.seats | place.claimed & place.recording.standing_in
    question = "A bot takes {}'s seat for good, and the game counts as a loss."
    _about_a_seat(page, place, "Resign", "Who resigns?", question, seats, place.resign)


def _about_a_seat(
    page: Page[None],
    place: Place,
    verb: str,
    whose: str,
    question: str,
    seats: Collection[int],
    act: Callable[[int], None],
) -> None:
    """Ask whose seat, unless there is only one, and then ask to confirm."""
    from fool_tui.ui.widgets.dialogs import Choose, Confirm

    names = {seat: place.history.setup.names[seat] for seat in sorted(seats)}

    def confirm(seat: int | None) -> None:
        def agree(yes: bool | None) -> None:
            if yes and seat is not None:
                with page.app.reporting():
                    act(seat)

        if seat is not None:
            page.app.push_screen(Confirm(verb, question.format(names[seat])), agree)

    if len(names) > 1:
        page.app.push_screen(Choose(verb, whose, names), confirm)
    else:
        confirm(min(names, default=None))


def find_player(page: Page[None], place: Place) -> None:
    from fool_tui.ui.widgets.dialogs import Ask

    here = "\n".join(f"{what:<9}{value}" for what, value in place.invitation)
    question = (
        f"Players and spectators reach you here:\n\n{here}\n\n"
        "If a player who is away has a new address, type it:"
    )
    page.app.push_screen(Ask("Find", question, lambda text: place.find(text) if text else None))


def leave(page: Page[None], place: Place) -> None:
    from fool_tui.ui.widgets.dialogs import Confirm

    if place.shared and place.seats and not place.over and not place.stopped:
        question = "The others will have to wait for you. Your seat is kept."
        question += "\n\nTo give it up for good instead, cancel and press x." * place.can("resign")
        page.app.push_screen(
            Confirm("Leave", question), lambda yes: page.app.leave() if yes else None
        )
    else:
        page.app.leave()


def report(page: Page[None], place: Place) -> None:
    from fool_tui.ui.replay.report import ReportScreen

    report = ReportScreen(place.recording, place.claimed)
    page.app.push_screen(report, lambda at: look_back(page, place, at))


def practise(page: Page[None], place: Place) -> None:
    from fool_tui.ui.replay.practice import PracticeScreen

    page.app.push_screen(PracticeScreen(place.recording, seats=place.claimed))
