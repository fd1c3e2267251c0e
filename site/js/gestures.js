// A double click or a held key acts once: its tail must not reach the screen that it opened.
const DOUBLE_CLICK = 500; // ms, the usual setting of desktop systems
const ACTS_ONCE = ":is(button, a[href]):not([data-repeats])";

let pressedOn = null; // where Enter or Space went down

export function listenToGestures() {
  // On the window, this runs after the page has answered, however long that took.
  addEventListener("click", (event) => {
    const acted = event.composedPath().some((element) => element.matches?.(`${ACTS_ONCE}, [data-pointer=click]`));
    // A timed button that is still there is the page's to judge, and a cover could cost a quick answer.
    const judged = event.target.closest?.("[data-timed]")?.isConnected;
    if (acted && !judged && event.isTrusted && event.detail) shield(event);
  });
  addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(event.key)) return;
    if (!event.repeat) pressedOn = event.target;
    else if (event.target !== pressedOn || event.target.matches(`${ACTS_ONCE}, [data-enter] input`)) swallow(event);
  }, true);
}

// Covers the place of a click for a moment. Whatever appears there, now or after a job, is safe.
export function shield({ clientX, clientY, pointerType }) {
  const cover = Object.assign(document.createElement("div"), { className: "click-shield" });
  const size = pointerType === "touch" ? 56 : 14;
  cover.style.cssText = `left:${clientX}px;top:${clientY}px;width:${size}px;height:${size}px`;
  // Left to the browser, a press on the cover would take the focus away.
  for (const type of ["mousedown", "click"]) cover.addEventListener(type, swallow);
  (document.querySelector("dialog[open]") ?? document.body).append(cover);
  setTimeout(() => cover.remove(), DOUBLE_CLICK);
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
