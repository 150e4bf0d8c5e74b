"""Notices for players who are not logged in, through the Apprise URLs in the owner's file."""

import asyncio
import importlib.util
import logging
import re
from collections.abc import Callable

from engine import FoolError, Refusal
from engine.text import fold_name, look_alike
from fool_tui.server.store.accounts import Account
from fool_tui.server.store.store import Store
from fool_tui.storage.errors import FileError
from fool_tui.storage.toml_file import read_toml
from fool_tui.table.tasks import Chores, in_thread, wait_at_most

log = logging.getLogger(__name__)

NOTIFY_NAME, EVERYONE = "notify.toml", "*"
_PRIVATE_NEWS = "A turn, an invitation or a result waits for you."
_AT_ONCE = 4  # so that a service which hangs leaves threads for the games
_LAST_SECONDS = 3  # for those under way when the server stops
# What makes a mention, a link or a command in a chat service, and what only looks like it.
_ACTIVE = re.compile(r"[@<>\[\]&#/]|[.:](?=\S)")
_INERT = dict(zip("@<>[]&#/.:", "＠＜＞［］＆＃／․：", strict=True))


class Notifier:
    """Someone who has been told is not told again until they have been back."""

    def __init__(self, store: Store) -> None:
        self._path, self._store = store.folder / NOTIFY_NAME, store
        self._told = {id for (id,) in store.database.read("SELECT account FROM told")}
        self._turns, self._chores = asyncio.Semaphore(_AT_ONCE), Chores()

    def check(self) -> None:
        """Log whatever would keep notices from going out."""
        try:
            self._urls()
        except FoolError as error:
            log.warning("no notice is sent: %s", error)

    def tell(self, account: Account, text: str, is_due: Callable[[], bool], public: bool) -> None:
        """`is_due` is asked again at the last moment. Only `public` news is told to the group."""
        if account.id not in self._told and is_due() and self._path.exists():
            self._chores.start(self._deliver(account, text, is_due, public))

    def forget(self, account: Account) -> None:
        if account.id in self._told:
            self._told.remove(account.id)
            self._store.database.write_soon(("DELETE FROM told WHERE account = ?", account.id))

    async def trial(self, name: str) -> str:
        """Send a notice that counts for nothing, and say where it went. Raises FoolError."""
        key, url = self._url_of(name)
        if not url:
            raise Refusal(f"{self._path} has no URL for {name}")
        send = await in_thread(_sender, url)
        await in_thread(send, f"For {name}: This is a trial. Notices of your turn will come here.")
        return f'The service of "{key}" in {NOTIFY_NAME} has accepted a notice for {name}.'

    async def close(self) -> None:
        await wait_at_most(_LAST_SECONDS, self._chores.finish())

    async def _deliver(
        self, account: Account, text: str, is_due: Callable[[], bool], public: bool
    ) -> None:
        name = account.name
        try:
            key, url = self._url_of(name)
            if not url or self._store.sanctions.covers_name("ban", name):
                return
            text = text if public or key != EVERYONE else _PRIVATE_NEWS
            async with self._turns:
                send = await in_thread(_sender, url)
                if account.id in self._told or not is_due():
                    return
                self._told.add(account.id)
                try:
                    # On disk first, so that no crash can bring it twice.
                    await self._store.database.write(("REPLACE INTO told VALUES (?)", account.id))
                    await in_thread(send, f"For {name}: {text}")
                except FoolError:
                    self.forget(account)  # the next news may get through
                    raise
            log.info("%s was sent a notice", name)
        except FoolError as error:
            log.warning("%s was sent no notice: %s", name, error)

    def _url_of(self, name: str) -> tuple[str, str]:
        """The key that applies, and its URL. An exact name comes before a look-alike."""
        urls, accounts = self._urls(), self._store.accounts
        keys = [key for key in urls if fold_name(key) == fold_name(name)]
        keys += (k for k in urls if look_alike(k, name) and accounts.find(k) is accounts.find(name))
        key = next(iter(keys), EVERYONE)
        return key, urls.get(key, "")

    def _urls(self) -> dict[str, str]:
        if not self._path.exists():
            return {}
        if not importlib.util.find_spec("apprise"):
            raise Refusal(
                f"{NOTIFY_NAME} needs the extra fools-journey[notify]; install that, as with "
                "pip install '.[notify]', or run: pipx inject fools-journey apprise"
            )
        _, urls = read_toml(self._path)
        if not all(isinstance(url, str) for url in urls.values()):
            raise FileError(f'each line of {NOTIFY_NAME} must be like "ann" = "ntfy://topic"')
        return {name.strip(): url.strip() for name, url in urls.items()}


def _sender(url: str) -> Callable[[str], None]:
    """Both this and what it returns block, and raise Refusal. Neither repeats the secret URL."""
    import apprise

    for library in "apprise", "urllib3":  # their warnings quote it
        logging.getLogger(library).setLevel(logging.CRITICAL)
    services = apprise.Apprise()
    if not services.add(url):
        raise Refusal(f"Apprise can't read the URL in {NOTIFY_NAME}")

    def send(text: str) -> None:
        body = _ACTIVE.sub(lambda found: _INERT[found[0]], text)
        if not services.notify(body, "Fool's Journey", body_format=apprise.NotifyFormat.TEXT):
            raise Refusal("the service refused it, or didn't answer")

    return send
