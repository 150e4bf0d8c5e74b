"""What Textual needs to run many apps in one process."""

import sys
from typing import Any, ClassVar
from weakref import WeakSet

from rich.console import RenderableType
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet
from textual.screen import Screen
from textual.widget import Widget

from fool_tui.ui.terminal.flow_control import FlowControl
from fool_tui.ui.terminal.textual_private.painted_app import PaintedApp


class SharedProcessApp(PaintedApp):
    """One app of many in a process, whose terminal is not the process's own."""

    USES_PAINTER = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.line = FlowControl()
        self.no_color = False  # this process's NO_COLOR says nothing of that terminal
        # Apps that overlap would leave these swapped for good, and each other alive.
        self._capture_stdout, self._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]
        self._all_widgets: WeakSet[Widget] = WeakSet()
        self.stylesheet = _SharedStylesheet()
        self.stylesheet.set_variables(self.get_css_variables())

    def screen_closed(self) -> None:
        """Called once a screen has been taken down."""

    def closed_widgets(self) -> list[Widget]:
        """Those that have yet to be freed. Their parents no longer lead to them."""
        return [widget for widget in self._all_widgets if not widget.is_running]

    def _register_child(self, parent: Any, child: Widget, *args: Any) -> None:
        self._all_widgets.add(child)
        super()._register_child(parent, child, *args)

    def _start_widget(self, parent: Widget, widget: Widget) -> None:
        self._all_widgets.add(widget)
        super()._start_widget(parent, widget)

    async def _replace_screen(self, screen: Screen[Any]) -> Screen[Any]:
        await super()._replace_screen(screen)
        self.screen_closed()
        return screen

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        super()._display(screen, renderable)
        # The painter has the frame. Textual's copy of it would be a quarter of a guest's memory.
        for widget in self._drawn_layout if renderable else ():
            for strip in widget._styles_cache._cache.values():
                strip._divide_cache.clear()  # which holds the strip itself
            widget._styles_cache.clear()


class _SharedStylesheet(Stylesheet):
    """Parses each piece of CSS once for each theme, however many apps use it."""

    _parsed: ClassVar[dict[object, list[RuleSet]]] = {}

    def set_variables(self, variables: dict[str, str]) -> None:
        super().set_variables(variables)
        self._theme_key = hash(frozenset(variables.items()))

    def _parse_rules(self, css: str, *args: Any, **options: Any) -> list[RuleSet]:
        key = self._theme_key, css, *args, *options.values()
        if key not in self._parsed:
            self._parsed[key] = super()._parse_rules(css, *args, **options)
        return self._parsed[key]


def forget_closed_apps() -> None:
    """These caches are on methods, so they keep the objects that they were called on."""
    StylesCache.get_inner_outer.cache_clear()
    XTermParser._parse_extended_key.cache_clear()
