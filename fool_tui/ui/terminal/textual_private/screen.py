"""A screen that is quick to open and to lay out again, and widgets to match."""

from typing import Any, TypeVar

from textual import events, messages
from textual.app import App
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from fool_tui.ui.terminal.textual_private.painted_app import PaintedApp

T = TypeVar("T")


class ThriftyWidget(Widget):
    """For a widget that Textual never scrolls, whose new size calls for no second layout."""

    def _size_updated(
        self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True
    ) -> bool:
        return super()._size_updated(size, virtual_size, container_size, layout=False)


class ThriftyScreen(Screen[T]):
    """Opens with one styling and one frame, where Textual's own screens take three of each."""

    app: PaintedApp
    _is_new, _frame_due = True, False
    # How many are yet to be drawn. Widgets ask for a second layout once they know their size.
    _first_frames = 2

    def lay_out_now(self, parent: Widget) -> None:
        """Place its children anew and draw them, in the frame that is being made."""
        is_settled = self._size and not (self._frame_due or self.app._batch_count)
        if not is_settled or self is not self.app.screen:
            parent.refresh(layout=True)
            return
        parent._clear_arrangement_cache()
        self._frame_due = True
        self._refresh_layout()
        self._draw_frame()

    def update_pointer_shape(self) -> None:
        """Textual also asks after every key."""
        if self.app.mouse_over or self._pointer_shape != "default":
            super().update_pointer_shape()

    def _post_register(self, app: App[Any]) -> None:
        """The classes for the terminal's size come before the children, whose styles need them."""
        super()._post_register(app)
        for points, size in zip(
            (app.HORIZONTAL_BREAKPOINTS, app.VERTICAL_BREAKPOINTS), app.size, strict=True
        ):
            self.add_class(*self._get_breakpoint_classes(size, points or []), update=False)

    def _on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles &= not self._is_new
        self._is_new = False

    def _compositor_refresh(self) -> None:
        """A layout is drawn after the messages that are waiting, as they may ask for another."""
        if self is not self.app.screen:
            super()._compositor_refresh()
        elif not self._frame_due:
            self._frame_due = self.call_later(self._draw_frame)

    def _on_layout(self, message: messages.Layout) -> None:  # type: ignore[override]
        if self._first_frames and self is self.app.screen:
            self._compositor_refresh()  # without waiting for Textual's next tick

    async def _invoke_and_clear_callbacks(self) -> None:
        if not (self._frame_due or (self.app._batch_count and self._first_frames)):
            await super()._invoke_and_clear_callbacks()

    def _draw_frame(self) -> None:
        self._frame_due = False
        if not self.is_attached or self is not self.app.screen or self.app._batch_count:
            return
        if self._first_frames and self._layout_required:
            self._layout_required = False
            self._refresh_layout()
            return
        self._first_frames = max(self._first_frames - 1, 0)
        # One that awaits its layout would be mapped early, and so never count as newly shown.
        laid_out = self._compositor.visible_widgets.keys()
        self._compositor.update_widgets(self._dirty_widgets & laid_out)
        if self.size.region in self._compositor._dirty_regions:
            self._repaint_required = False
        if self.app.draw_unaided(self):
            self._dirty_widgets.clear()
        else:
            super()._compositor_refresh()
