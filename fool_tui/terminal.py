"""What this process's terminal can show."""

import os
import sys


def shows_unicode() -> bool:
    """Whether the locale that the user set is UTF-8."""
    if sys.platform == "win32":
        return True
    environment = dict(os.environ)
    # Python answers a C locale with UTF-8 mode and an LC_CTYPE of its own, which isn't the user's.
    if sys.flags.utf8_mode and environment.get("LC_CTYPE") in ("C.UTF-8", "C.utf8"):
        del environment["LC_CTYPE"]
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "C")
    return "utf8" in locale.lower().replace("-", "")
