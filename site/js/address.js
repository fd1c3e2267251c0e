// Keeps the page's state in the address.
const PAUSE = 350; // ms; Safari refuses more than 100 changes in 30 seconds

let wanted = null;
let timer = 0;
let newStep = false;
export let shown = location.href;

export function showFragment(fragment) {
  wanted = fragment;
  if (newStep || !timer) writeAddress();
}

export function addToHistory() {
  writeAddress();
  newStep = true;
}

export function writeAddress() {
  const address = location.href.split("#")[0] + (wanted ? `#${wanted}` : "");
  // If the address is no longer the one we wrote, the user has moved on.
  const due = wanted !== null && address !== location.href && shown === location.href;
  clearTimeout(timer);
  timer = due ? setTimeout(writeAddress, PAUSE) : 0;
  if (due) {
    history[newStep ? "pushState" : "replaceState"](null, "", address);
    shown = location.href;
  }
  wanted = null;
  newStep = false;
}

export function dropFromQuery(...names) {
  const address = new URL(location);
  for (const name of names) address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
  shown = location.href;
}

export function acceptAddress() {
  wanted = null;
  shown = location.href;
}

// The heading that the address points at, if it holds no state.
export function anchor() {
  return document.querySelector(`#page :is(h2, h3)[id="${CSS.escape(location.hash.slice(1))}"]`);
}

export function stateFragment() {
  return anchor() ? "" : location.hash;
}

export function ownTabAddress() {
  writeAddress();
  const address = new URL(location);
  address.searchParams.delete("embed");
  return address.href;
}
