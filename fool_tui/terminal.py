"""Whether a terminal can show more than ASCII."""

import os
import sys
from collections.abc import Mapping

# A locale that names no encoding, such as en_IN, is UTF-8 unless it is older than that custom.
# These are the languages that glibc has such old locales for, and their later locales.
_OLD_LANGUAGES = (
    "aa af an ar ast be bg br bs ca cs cy da de el en es et eu fi fo fr ga gd gl gv he hr hsb hu "
    "id is it ja ka kk kl ko ku kw lg lt lv mg mi mk ms mt nb nl nn oc om pl pt ro ru sk sl so sq "
    "st sv tg th tl tr uk uz wa xh yi zh zu"
)
_LATER_LOCALES = (
    "aa_ER aa_ER@saaho aa_ET ar_IN ar_SS be_BY@latin ca_ES@valencia en_AG en_IL en_IN en_NG en_ZM "
    "es_CU nl_AW om_ET so_ET sq_MK uz_UZ@cyrillic"
)


def allows_unicode(environment: Mapping[str, str], without_locale: bool) -> bool:
    """By a terminal's locale and TERM."""
    if environment.get("TERM") == "linux":  # the console's fonts lack several of our glyphs
        return False
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), None)
    return _is_utf8(locale) if locale else without_locale


def shows_unicode() -> bool:
    """Of this process's own terminal."""
    environment = dict(os.environ)
    # Python answers a C locale with UTF-8 mode and an LC_CTYPE of its own, which isn't the user's.
    if sys.flags.utf8_mode and environment.get("LC_CTYPE") in ("C.UTF-8", "C.utf8"):
        del environment["LC_CTYPE"]
    return allows_unicode(environment, without_locale=sys.platform == "win32")


def _is_utf8(locale: str) -> bool:
    if "utf8" in locale.lower().replace("-", ""):
        return True
    language, _, territory = locale.partition("_")
    if "." in locale or not territory:
        return False
    return language not in _OLD_LANGUAGES.split() or locale in _LATER_LOCALES.split()
