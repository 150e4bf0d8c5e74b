"""mDNS on one adapter. This is loaded only when it is used, since zeroconf is slow to import."""

import contextlib
import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from zeroconf import DNSQuestionType, Error, ServiceInfo, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from fool_tui.lan.net.interfaces import OwnAddress

SERVICE = "_fools-journey._tcp.local."
_ASK_MILLISECONDS = 3000
_MULTICAST = DNSQuestionType.QM  # for the answers too, since programs on one machine share the port

# It warns of every adapter that is down, and with no handler that would land on our screen.
logging.getLogger("zeroconf").addHandler(logging.NullHandler())


class _OnOneAdapter(Zeroconf):
    """Linux passes it the questions from every adapter, and it would answer those directly."""

    def __init__(self, addresses: Sequence[OwnAddress]) -> None:
        self._addresses = addresses
        super().__init__([addresses[0].host])

    def async_send(self, out: Any, addr: str | None = None, *more: Any, **how: Any) -> None:
        if addr is None or any(own.is_near(addr) for own in self._addresses):
            super().async_send(out, addr, *more, **how)


class Responder:
    def __init__(
        self,
        name: str,
        addresses: Sequence[OwnAddress],
        on_service: Callable[["Responder", str, bool], None],
    ) -> None:
        """`on_service` is told a service's name, and whether it is still there."""
        self._name, self.addresses, self._on_service = name, addresses, on_service
        self._zeroconf: AsyncZeroconf | None = None
        self._browser: AsyncServiceBrowser | None = None
        self._announced: tuple[int, Mapping[str, str]] | None = None

    async def update(self, announced: tuple[int, Mapping[str, str]] | None, browse: bool) -> bool:
        """Announce a port and what it offers, and browse or stop. Returns whether that worked."""
        try:
            self._zeroconf = self._zeroconf or AsyncZeroconf(zc=_OnOneAdapter(self.addresses))
            if not browse:
                await self._stop_browsing()
            elif not self._browser:
                self._browser = AsyncServiceBrowser(
                    self._zeroconf.zeroconf, SERVICE, [self._hear], question_type=_MULTICAST
                )
            if announced and announced != self._announced:
                self._announced = announced
                await self._zeroconf.async_update_service(self._service(*announced))
        except Exception:  # with an adapter down, it is OSError, RuntimeError or zeroconf's own
            return False
        return True

    async def ask_about(self, name: str) -> ServiceInfo | None:
        with contextlib.suppress(Error, OSError):
            if self._zeroconf:
                ask = self._zeroconf.async_get_service_info
                return await ask(SERVICE, name, _ASK_MILLISECONDS, _MULTICAST)
        return None

    async def close(self) -> None:
        with contextlib.suppress(Exception):  # as in `update`
            await self._stop_browsing()
            if self._zeroconf:
                await self._zeroconf.async_close()

    def _hear(self, name: str, state_change: ServiceStateChange, **_: object) -> None:
        self._on_service(self, name, state_change is not ServiceStateChange.Removed)

    async def _stop_browsing(self) -> None:
        if browser := self._browser:
            self._browser = None
            await browser.async_cancel()

    def _service(self, port: int, about: Mapping[str, str]) -> ServiceInfo:
        return ServiceInfo(
            SERVICE,
            f"{self._name}.{SERVICE}",
            port=port,
            properties=dict(about),
            server=f"fool-{self._name}.local.",
            parsed_addresses=[each.host for each in self.addresses],
        )
