"""What the browser shows now, and the least that must be sent to bring it up to a new view."""

from typing import Any

from cogscope.figures import Figure
from cogscope.figures.drawing import encode
from cogscope.figures.html import join
from cogscope.figures.layout import Layout, lay_out
from cogscope.pages.kit.figure_frame import frame, handles, values_table
from cogscope.pages.kit.page import View


class Screen:
    def __init__(self, widths: dict[str, float]) -> None:
        self.view: View = {}
        self.widths = widths
        self.layouts: dict[str, Layout] = {}
        self.tabled: set[str] = set()
        self._sent: dict[str, dict[str, Any]] = {}

    def show(self, view: View, whole: bool) -> dict[str, Any]:
        """The changed parts of each slot. A whole view also empties the slots that it lacks."""
        gone = dict.fromkeys(self.view.keys() - view.keys() if whole else ())
        for name in gone:
            del self.view[name]
            self._sent.pop(name, None)
            self.layouts.pop(name, None)
        changed = {name: new for name, new in view.items() if new is not self.view.get(name)}
        return gone | self.redraw(changed)

    def redraw(self, view: View) -> dict[str, dict[str, Any]]:
        changes = {}
        for name, content in view.items():
            self.view[name] = content
            parts = self._parts(name, content)
            sent = self._sent.get(name, {})
            if changed := {key: part for key, part in parts.items() if part != sent.get(key)}:
                changes[name] = changed
            self._sent[name] = parts
        return changes

    def _parts(self, name: str, content: str | Figure) -> dict[str, Any]:
        if not isinstance(content, Figure):
            return {"html": join(content)}
        parts: dict[str, Any] = {"html": frame(name, content), "summary": content.summary}
        parts["table"] = values_table(content) if name in self.tabled else ""
        # The browser reports a figure's width once its frame is in place.
        if width := self.widths.get(name):
            layout = self.layouts[name] = lay_out(content, width)
            parts["box"] = (layout.width, layout.height, *layout.clip)
            parts["operations"] = layout.operations
            parts["points"] = encode(layout.points)
            parts["handles"] = handles(content, layout) if content.action else ""
        return parts
