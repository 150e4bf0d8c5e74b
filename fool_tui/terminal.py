"""Whether a terminal can show more than ASCII."""

import os
import sys
from collections.abc import Mapping


def allows_unicode(environment: Mapping[str, str], without_locale: bool) -> bool:
    """By a terminal's locale and TERM."""
    if environment.get("TERM") == "linux":  # the console's fonts lack several of our glyphs
        return False
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), None)
    return "utf8" in locale.lower().replace("-", "") if locale else without_locale


def shows_unicode() -> bool:
    """Of this process's own terminal."""
    environment = dict(os.environ)
    # Python answers a C locale with UTF-8 mode and an LC_CTYPE of its own, which isn't the user's.
    if sys.flags.utf8_mode and environment.get("LC_CTYPE") in ("C.UTF-8", "C.utf8"):
        del environment["LC_CTYPE"]
    return allows_unicode(environment, without_locale=sys.platform == "win32")
