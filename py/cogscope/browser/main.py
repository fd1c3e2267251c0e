"""The bridge: each message from the page's script crosses once, as JSON, and so does its answer."""

import gc
import json
import traceback
from collections.abc import Iterator
from typing import Any

from pyscript import ffi, window

from cogscope.browser.host import BrowserHost
from cogscope.pages.kit.page import Page
from cogscope.pages.kit.rehearsal import rehearse
from cogscope.pages.kit.session import Session, page_class

_FAULT = "Something went wrong in Cogscope, and the last step was not finished ({})."


class Bridge:
    def __init__(self) -> None:
        self.session = Session(Page())
        self.rehearsal: Iterator[bool] = iter(())
        self._name = ""
        self._left: dict[str, Session] = {}  # pages that hold files, for when the user comes back

    def receive(self, text: str, files: Any = None) -> str:
        message = json.loads(text)
        if files is not None:
            message["files"] = [(file.name, file.bytes.to_bytes()) for file in files]
        reply: dict[str, Any] = {}
        try:
            if message["action"] == "open":
                self._open(message)
            elif message["action"] == "prepare":
                next(rehearse(message["page"]))
            elif message["action"] == "rehearse":
                reply = {"unfinished": next(self.rehearsal, False)}
            else:
                reply = self.session.receive(message)
        except Exception as fault:
            traceback.print_exc()
            self.session.page.animating = False
            self.session.page.notice = _FAULT.format(f"{type(fault).__name__}: {fault}")
            reply = self.session.show_notice()
        return json.dumps(reply, ensure_ascii=False, check_circular=False, default=float)

    def _open(self, message: dict[str, Any]) -> None:
        if self.session.page.holds_files:
            self._left[self._name] = self.session
        else:
            self.session.page.cancel()
        name, fragment = message["page"], message["fragment"]
        self._name, self.session = name, Session(Page())  # in case the new page fails to open
        if name in self._left and self._left[name].serves(fragment):
            self.session = self._left.pop(name)
            self.session.reopen()
        else:
            host = BrowserHost(message["address"], message["query"], message["reducedMotion"])
            host.reloaded, host.window_height = message["reloaded"], message["height"]
            self.session = Session(page_class(name)(host), fragment)
        self.rehearsal = rehearse(name, fragment)


BRIDGE = Bridge()


def start() -> None:
    # Modules live for good, so collections during a drag need not walk them.
    gc.freeze()
    gc.enable()
    # This is the only proxy there ever is, and it lives as long as the tab.
    window.cogscope.connect(ffi.create_proxy(BRIDGE.receive))
