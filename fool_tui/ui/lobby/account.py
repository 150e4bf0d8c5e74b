"""Your name, and what keeps it. A guest whose name belongs to someone else starts here."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from engine import Refusal
from fool_tui.server import commands as c
from fool_tui.server.limits import CODE_SECONDS, show_day
from fool_tui.server.people.passphrases import check_length
from fool_tui.server.replies import AccountReply, CodeReply
from fool_tui.server.views import LobbyView
from fool_tui.table.clock import in_words
from fool_tui.table.commands import Command, Rename
from fool_tui.table.place import Place
from fool_tui.ui.menu.offers import Offer, Offers
from fool_tui.ui.widgets.dialogs import Ask, confirm
from fool_tui.ui.widgets.page import PAGE_KEYS, Page, centred, sheet

_USE_CODE = Offer("", "Use a one-time code", "that your other computer was given", "link")


class AccountScreen(Page[None]):
    DEFAULT_CSS = "AccountScreen Offers { max-height: 9; margin-top: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [*PAGE_KEYS]

    def __init__(self, place: Place[LobbyView], account: AccountReply) -> None:
        super().__init__()
        self._place, self._account = place, account
        self._about, self._offers = Static(markup=False), Offers()
        self._was_taken = account.taken is not None

    def compose(self) -> ComposeResult:
        title = "That name is taken" if self._was_taken else "Your account"
        return centred(sheet(title, self._about, self._offers))

    def on_screen_resume(self) -> None:
        if self._was_taken and not self._account.taken:
            self.notify(f"You are {self._account.name}.")
            self.action_back()
        else:
            self._show()

    def action_name(self) -> None:
        self._ask("Rename", "What name will you go by?", Rename)

    def action_link(self) -> None:
        question = "On the computer that has your name, press a in the lobby to get a code."
        self._ask("Use code", question, c.UseCode)

    def action_give_passphrase(self) -> None:
        question = f"The passphrase of {self._account.taken}:"
        self._ask("Log in", question, c.GivePassphrase, secret=True)

    def action_passphrase(self) -> None:
        question = "With a passphrase, your name is yours from any computer. Type one:"

        def repeat(first: str | None) -> None:
            async def check(again: str) -> None:
                if again != first:
                    raise Refusal("the two differ; type it again, or press Esc")
                await self._do(c.SetPassphrase(again))
                self.notify("The passphrase is set.")

            if first is not None:
                self.app.push_screen(Ask("Set", "Type it once more:", check, secret=True))

        self.app.push_screen(Ask("Go on", question, check_length, secret=True), repeat)

    def action_no_passphrase(self) -> None:
        question = "Remove the passphrase? Then only your keys keep your name."
        confirm(self.app, "Remove", question, lambda: self._remove(c.SetPassphrase("off")))

    def action_remove(self, fingerprint: str) -> None:
        question = f"Remove the key {fingerprint}? It will no longer give your name or seats."
        confirm(self.app, "Remove", question, lambda: self._remove(c.RemoveKey(fingerprint)))

    async def action_code(self) -> None:
        with self.app.reporting():
            if isinstance(reply := await self._place.do(c.NewCode()), CodeReply):
                self._about.update(
                    f"Your code is {reply.code}. It works once, within {in_words(CODE_SECONDS)}. "
                    f"On the other computer, run:\n\n{reply.command}"
                )

    async def _do(self, command: Command) -> None:
        if isinstance(reply := await self._place.do(command), AccountReply):
            self._account = reply

    def _ask(
        self, verb: str, question: str, kind: Callable[[str], Command], secret: bool = False
    ) -> None:
        self.app.push_screen(Ask(verb, question, lambda text: self._do(kind(text)), secret=secret))

    async def _remove(self, command: Command) -> None:
        with self.app.reporting():
            await self._do(command)
        self._show()

    def _show(self) -> None:
        self._about.update(self._account.description[0])
        self._offers.show(self._for_an_owner() if self._account.kept else self._for_a_visitor(), 26)

    def _for_a_visitor(self) -> list[Offer | str]:
        note = "your key will keep it" if self._account.keys_in_use else "for this visit"
        items: list[Offer | str] = [Offer("", "Pick another name", note, "name")]
        if self._account.taken_has_passphrase:
            items += [Offer("", "Give its passphrase", "if the name is yours", "give_passphrase")]
        items.append(_USE_CODE)
        if self._was_taken:
            return [*items, Offer("", "Go on as you are", "unrated, and with no record", "back")]
        return [Offer("", "Set a passphrase", "to keep this name", "passphrase"), *items]

    def _for_an_owner(self) -> list[Offer | str]:
        account = self._account
        verb = "Change the" if account.passphrase else "Set a"
        items: list[Offer | str] = [
            Offer("", "Add another computer", "get a one-time code for it", "code"),
            _USE_CODE,
            Offer("", f"{verb} passphrase", "to log in with no key", "passphrase"),
        ]
        if account.passphrase:
            items.append(Offer("", "Remove the passphrase", "", "no_passphrase"))
        items += ["", "Keys"] if account.keys else []
        for key in account.keys:
            is_in_use = key.fingerprint in account.keys_in_use
            used = "in use now" if is_in_use else f"used {show_day(key.last_used)}"
            action = f"remove({key.fingerprint!r})"
            items.append(Offer("", f"{key.fingerprint[:22]}…", f"{used}; Enter removes it", action))
        return items
