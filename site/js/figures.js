// Pointer and keys on figures. Places go to Python in the figure's own pixels.
import { keyMessage, keyOf } from "./controls.js";
import { shield } from "./gestures.js";
import { send } from "./session.js";

let held = null; // the figure and grip under the one pointer that is down

export function listenToFigures() {
  document.addEventListener("pointerdown", (event) => {
    const plot = event.target.closest("[data-pointer=drag], [data-pointer=hover]");
    if (!plot || held) return;
    const handle = event.target.closest("[data-handle]")?.dataset.handle;
    held = { plot, handle, pointer: event.pointerId, answers: plot.dataset.pointer === "hover" };
    // Chromium takes a fast stroke for a fling, even where nothing scrolls, and then swallows the next tap.
    if (!plot.querySelector(".handle")) plot.ontouchmove = (move) => move.cancelable && move.preventDefault();
    // A tap may replace this figure, and its click must not land on what comes next.
    if (plot.dataset.pointer === "hover") plot.ontouchend = (end) => end.cancelable && end.preventDefault();
    if (event.isTrusted) plot.setPointerCapture(event.pointerId);
    report(plot, "down", event, handle);
  });
  document.addEventListener("pointermove", (event) => {
    const hovered = !held && event.target.closest?.("[data-pointer=hover]");
    if (hovered) report(hovered, "hover", event);
    else if (held?.pointer === event.pointerId) report(held.plot, "move", event, held.handle);
  });
  for (const phase of ["up", "cancel"]) {
    document.addEventListener(`pointer${phase}`, (event) => {
      if (held?.pointer !== event.pointerId) return;
      const { plot, handle, answers } = held;
      held = null;
      report(plot, phase, event, handle);
      // An answer given on a figure may have brought up the next screen.
      if (answers && !plot.matches("body [data-pointer=hover]")) shield(event);
    });
  }
  document.addEventListener("pointerout", (event) => {
    const plot = event.target.closest("[data-pointer=hover]");
    if (plot && !held && !plot.contains(event.relatedTarget)) report(plot, "leave", event);
  });
  document.addEventListener("click", (event) => {
    const plot = event.target.closest("[data-pointer=click]");
    if (plot) report(plot, "up", event, event.target.dataset.handle);
  });
  document.addEventListener("contextmenu", (event) => {
    if (event.target.closest("[data-pointer=drag], [data-pointer=hover]")) event.preventDefault();
  });
  document.addEventListener("keydown", pressed, true);
}

function report(plot, phase, event, value) {
  if (!plot.isConnected) return;
  const { left, top } = plot.getBoundingClientRect();
  // A fast stroke passes through more places than there are frames.
  const between = phase === "move" ? (event.getCoalescedEvents?.() ?? []) : [];
  const path = (between.length ? between : [event]).map((at) => [at.clientX - left, at.clientY - top]);
  const { pointerType: device, button, shiftKey: shift, timeStamp: time } = event;
  send({ ...about(plot), phase, value, path, device, button: Math.max(button, 0), shift, time });
}

function pressed(event) {
  const owner = event.key && event.target.closest("[data-keys]");
  if (!owner || !owner.dataset.keys.split(" ").includes(keyOf(event))) return;
  event.preventDefault();
  send({ ...about(owner.closest(".plot")), value: owner.dataset.handle, ...keyMessage(event) });
}

function about(plot) {
  return { action: plot.dataset.plot, name: plot.closest("[data-slot]").dataset.slot };
}
