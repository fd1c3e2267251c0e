"""A participant in the colour task who knows only what is painted on the screen."""

import math

import numpy as np

from cogscope.memory.colours import wheel_rgb
from cogscope.pages.memory.colour_task.stage import ITEMS, WHEEL
from tests.browser.tab import press, until

MIDDLE = sum(WHEEL) / 2
_HUES = 255 * wheel_rgb(np.radians(np.arange(360)))
# Each painting of the stage is looked at once it is finished, and noted with its frame's time.
_EYES = """([items, middle]) => {
    window.seen = { paintings: [] };
    seen.look = (points) => {
        const canvas = document.querySelector("#slot-stage canvas");
        const { width, height } = canvas;
        const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
        return points.map(([radius, degrees]) => {
            const angle = degrees * Math.PI / 180;
            const pixel = (share) => Math.floor(width / 2 * (1 + radius * share));
            const [x, y] = [Math.sin(angle), -Math.cos(angle)].map(pixel);
            return [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
        });
    };
    const hours = (radius) => Array.from({ length: 12 }, (_, n) => [radius, 30 * (n + 1)]);
    const lit = (rgb) => rgb.some((level) => Math.abs(level - 0x33) > 12);
    const clear = CanvasRenderingContext2D.prototype.clearRect;
    CanvasRenderingContext2D.prototype.clearRect = function (...box) {
        clear.apply(this, box);
        if (!this.canvas.closest("#slot-stage")) return;
        queueMicrotask(() => {
            const [rim, ...places] = seen.look([[middle, 0], ...hours(items)]);
            const kind = lit(rim) ? "cue" : places.some(lit) ? "items" : "blank";
            if (kind === seen.paintings.at(-1)?.kind) return;
            const colours = places.map((rgb) => lit(rgb) ? rgb : null);
            seen.paintings.push({ kind, time: document.timeline.currentTime, colours });
        });
    };
    seen.cue = () => seen.look(hours(items - 0.127)).findIndex((rgb) => Math.min(...rgb) > 200) + 1;
    seen.wheel = () => seen.look(Array.from({ length: 360 }, (_, degrees) => [middle, degrees]));
}"""


def open_eyes(tab):
    tab.evaluate(_EYES, [ITEMS, MIDDLE])


def await_cue(tab):
    """Go on from a rest if there is one, and wait for the wheel."""
    if tab.locator("#go-on").count():
        press(tab, "Continue")
    until(tab, "!cogscope.page.animating && document.querySelector('#slot-stage canvas')")


def recall(tab):
    """The hue that was in the cued place, the other hues, and the wheel's colour at each degree."""
    colours, cue, wheel = tab.evaluate(
        "[seen.paintings.findLast((p) => p.kind === 'items').colours, seen.cue(), seen.wheel()]"
    )
    hues = {hour: _hue(rgb) for hour, rgb in enumerate(colours, 1) if rgb}
    return hues.pop(cue), list(hues.values()), np.array(wheel)


def angle_of(hue, wheel):
    return int(((wheel - _HUES[hue % 360]) ** 2).sum(axis=1).argmin())


def spot(tab, degrees, radius=MIDDLE):
    box, angle = tab.locator("#slot-stage .plot").bounding_box(), math.radians(degrees)
    half = box["width"] / 2
    return (
        box["x"] + half * (1 + radius * math.sin(angle)),
        box["y"] + half * (1 - radius * math.cos(angle)),
    )


def click_at(tab, degrees):
    tab.mouse.click(*spot(tab, degrees))


def durations(tab):
    """For each trial, how long the items and then the blank were on the canvas."""
    paintings = tab.evaluate("seen.paintings.map((p) => [p.kind, p.time])")
    times = np.array([time for _, time in paintings])
    starts = [n for n, (kind, _) in enumerate(paintings[:-2]) if kind == "items"]
    return np.array([np.diff(times[n : n + 3]) for n in starts])


def _hue(rgb):
    return int(((_HUES - rgb) ** 2).sum(axis=1).argmin())
