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

    def receive(self, text: str, core_only: bool, files: Any = None) -> str:
        message = json.loads(text)
        if files is not None:
            message["files"] = [(file.name, file.bytes.to_bytes()) for file in files]
        reply: dict[str, Any] = {}
        try:
            if message["action"] == "open":
                self.session.page.cancel()
                host = BrowserHost(message["address"], message["query"], message["reducedMotion"])
                host.reloaded, host.window_height = message["reloaded"], message["height"]
                self.session = Session(page_class(message["page"])(host), message["fragment"])
                self.rehearsal = rehearse(message["page"], message["fragment"])
            elif message["action"] == "prepare":
                next(rehearse(message["page"]))
            elif message["action"] == "rehearse":
                reply = {"unfinished": next(self.rehearsal, False)}
            else:
                reply = self.session.receive(message)
        except Exception as fault:
            if core_only:
                # Most likely a module is missing. The script fetches the rest and asks again.
                return json.dumps({"incomplete": repr(fault)})
            traceback.print_exc()
            self.session.page.animating = False
            self.session.page.notice = _FAULT.format(f"{type(fault).__name__}: {fault}")
            reply = self.session.show_notice()
        return json.dumps(reply, ensure_ascii=False, check_circular=False, default=float)


BRIDGE = Bridge()


def start() -> None:
    # Modules live for good, so collections during a drag need not walk them.
    gc.freeze()
    gc.enable()
    # This is the only proxy there ever is, and it lives as long as the tab.
    window.cogscope.connect(ffi.create_proxy(BRIDGE.receive))
