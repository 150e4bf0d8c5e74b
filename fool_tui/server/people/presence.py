"""Who is logged in, and how to reach the person who has a seat."""

from collections.abc import Callable, Iterable

from fool_tui.server.people.guest import Guest
from fool_tui.server.people.notifier import Notifier
from fool_tui.server.people.seats import BROWSER, Claim, ProofIndex
from fool_tui.server.store.accounts import Account, Accounts
from fool_tui.table.updates import Changed, Notice


class Presence:
    def __init__(self, accounts: Accounts, notifier: Notifier) -> None:
        self._accounts, self._notifier = accounts, notifier
        self.guests: list[Guest] = []
        # The addresses at which a link's token seats browsers, on a server that serves the page.
        self.links: Callable[[str], tuple[str, ...]] | None = None
        self._index: ProofIndex[Guest] = ProofIndex()

    def remove(self, guest: Guest) -> None:
        self.guests.remove(guest)
        self._index.remove(guest)

    def refresh(self, guest: Guest) -> None:
        """Call it when the guest has another code, name or account."""
        if guest.account and not guest.only_waits:
            self._notifier.forget(guest.account)
        self._index.put(guest, _proofs_of(guest))

    def proofs(self, guest: Guest) -> frozenset[str]:
        return self._index.proofs.get(guest) or _proofs_of(guest)

    def holders(self, claim: Claim) -> set[Guest]:
        """The connections that may sit in this seat."""
        return self._index.find(claim.proofs)

    def can_come(self, claim: Claim) -> bool:
        """Whether the seat's person is here, or will have it next time with nothing to type."""
        return bool(claim.account or claim.code.startswith(BROWSER) or self.holders(claim))

    def owner(self, claim: Claim) -> Account | None:
        """The account that the seat's result goes to."""
        return self._accounts.get(claim.account)

    def revoke(self, link: str, claims: Iterable[Claim]) -> None:
        """Send away the browsers that came by a link, but for those with these seats."""
        seated = {guest for claim in claims for guest in self.holders(claim)}
        for guest in self._index.find([link]) - seated:
            guest.disconnect("The link has been replaced.")

    def tell(self, claim: Claim, notice: Notice, but: Iterable[object] = ()) -> None:
        for guest in self.holders(claim).difference(but):
            guest.publish(notice)

    def touch(self, claims: Iterable[Claim]) -> None:
        """Tell the holders of these seats that their lists of games have changed."""
        for guest in [guest for claim in claims for guest in self.holders(claim)]:
            guest.publish(Changed())

    def tell_absent(self, claim: Claim, text: str, holds: Callable[[], bool], public: bool) -> None:
        """Send a notice to the seat's owner, unless they come or it stops being true first."""

        def is_due() -> bool:
            return holds() and all(guest.only_waits for guest in self.holders(claim))

        if account := self.owner(claim):
            self._notifier.tell(account, text, is_due, public)


def _proofs_of(guest: Guest) -> frozenset[str]:
    return frozenset(filter(None, (*guest.codes, *guest.identities, guest.link)))
