"""Whether a terminal can show more than ASCII."""

import locale
import os
import sys
from collections.abc import Mapping

_LOCALES = ("LC_ALL", "LC_CTYPE", "LANG")


def allows_unicode(environment: Mapping[str, str], without_locale: bool) -> bool:
    """By a terminal's locale and TERM. A locale that names no encoding counts as none."""
    if environment.get("TERM") == "linux":  # the console's fonts lack several of our glyphs
        return False
    name = next(filter(None, map(environment.get, _LOCALES)), "")
    if _is_utf8(name):
        return True
    return without_locale and "." not in name and name not in ("C", "POSIX")


def shows_unicode() -> bool:
    """Of this process's own terminal."""
    environment = dict(os.environ)
    # Python answers a C locale with UTF-8 mode and an LC_CTYPE of its own, which isn't the user's.
    if sys.flags.utf8_mode and environment.get("LC_CTYPE") in ("C.UTF-8", "C.utf8"):
        del environment["LC_CTYPE"]
    # The C library knows the encoding of a locale such as en_IN, whose name doesn't say.
    by_system = any(map(environment.get, _LOCALES)) and _is_utf8(locale.getencoding())
    return allows_unicode(environment, without_locale=by_system or sys.platform == "win32")


def _is_utf8(name: str) -> bool:
    return "utf8" in name.lower().replace("-", "")
