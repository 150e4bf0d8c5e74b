"""Filling in the templates. Jinja escapes every name and note."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from engine.board import HOME_TILE, LAST_TILE
from engine.cards import ARCANA, DEATH
from engine.house_rules import HOUSE_RULES
from fool_tui.export.page import drawing
from fool_tui.words import tiles
from fool_tui.words.phrases import luck_in_words, percent
from fool_tui.words.rules import rule_sections
from fool_tui.words.tiles import OMEN_MARKS, OMEN_WORDS, omen_of

_IMPORT = re.compile(r'^import .* from "\./(.*)";\n', re.MULTILINE)
_COMMENT = re.compile(r"/\*.*?\*/|^ *//[^\n]*", re.MULTILINE | re.DOTALL)


def rendered(template: str, **values: Any) -> str:
    return _JINJA.get_template(template).render(values)


def _source(name: str) -> str:
    """A source file without its comments and indentation, which would be a tenth of the page."""
    text = _COMMENT.sub("", Path(__file__).with_name(name).read_text(encoding="utf-8"))
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


def _modules(name: str) -> list[str]:
    """A module after those that it imports, for a page that is one file. They share one scope."""
    text = _source(name)
    imported = [module for other in _IMPORT.findall(text) for module in _modules(other)]
    return [*dict.fromkeys(imported), _IMPORT.sub("", text)]


@pass_context
def _isolate(context: Context, text: str) -> str:
    """Keep a name that reads from right to left from reordering the words round it."""
    names = sorted((name for name in context["names"] if not name.isascii()), key=len, reverse=True)
    return re.sub("|".join(map(re.escape, names)), "\u2068\\g<0>\u2069", text) if names else text


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


_JINJA = Environment(
    loader=FunctionLoader(_source), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_JINJA.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
_JINJA.filters.update(percent=percent, luck=luck_in_words, isolate=_isolate, digest=_digest)
_JINJA.globals.update(source=_source, modules=_modules, drawing=drawing, words=tiles)
_JINJA.globals.update(ARCANA=ARCANA, DEATH=DEATH, OMEN_MARKS=OMEN_MARKS, omen_of=omen_of)
_JINJA.globals.update(HOME_TILE=HOME_TILE, LAST_TILE=LAST_TILE, HOUSE_RULES=HOUSE_RULES)
_JINJA.globals.update(OMEN_WORDS=OMEN_WORDS, rule_sections=rule_sections)
