"""Plays the Plinko page natively, on a clock of its own."""

from cogscope.pages.kit.host import Host
from tests.driver import Driver
from tests.outputs import rows_of


def tab_of(host, reloaded=False):
    """Another page load in the same browser: a new tab, or a reload of the same one."""
    other = Host()
    other.storage, other.reloaded = host.storage, reloaded
    if reloaded:
        other.tab_storage = host.tab_storage
    return other


class Player(Driver):
    def __init__(self, fragment="", host=None):
        self.now = 0
        super().__init__("plinko", fragment, host)
        self.host = self.page.host
        self.settle()

    def settle(self):
        while self.page.animating:
            self.frame(250)

    def frame(self, passed):
        self.now += passed
        return self.send("frame", time=self.now)

    def click(self, action, value=""):
        self.send(action, value=str(value), time=self.now)
        self.settle()
        return self

    def begin(self, code="p1"):
        self.type("participant", code)
        return self.click("begin")

    def resume(self, code):
        return self.begin(code).click("resume", self.page.own_runs[0].header.run_id)

    def proceed(self):
        return self.click("proceed", self.page.scene)

    def stroke(self, *points, slot="bars", device="mouse"):
        phases = ["down", *["move"] * (len(points) - 1), "up"]
        for phase, point in zip(phases, [*points, points[-1]], strict=True):
            self.point(slot, phase, *point, device=device)
        return self

    def play(self, trials=None):
        """Go on until so many trials are done, or to the end. Returns the scenes passed."""
        scenes = []
        while self.page.scene != "done" and len(self.page.session.trials) != trials:
            scenes.append(self.page.scene)
            if self.page.scene in ("trial", "first_prior", "real_board"):
                if not any(self.page.pad.sketch.bars):
                    self.stroke((1, 10), (self.page.protocol.slots, 60))
                self.click("drop")
            else:
                self.proceed()
        return scenes

    def file(self, run_id=""):
        self.click("download", run_id)
        return next(r[1:] for r in reversed(self.host.requests) if r[0] == "download")

    def rows(self, run_id=""):
        return rows_of(self.file(run_id)[1])
