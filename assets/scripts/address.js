// Keeps the whole state in the address bar, without adding to the history.
let pending;
let written = 0;
let timer;

function write() {
  clearTimeout(timer);
  timer = null;
  written = performance.now();
  history.replaceState(null, "", `?${pending}`);
}

/** A lone change is written at once. Browsers refuse a stream of them, so those are spaced out. */
export function showAddress(query, streaming) {
  if (query === pending && !timer) return;
  pending = query;
  const wait = written + (streaming ? 400 : 30) - performance.now();
  clearTimeout(timer);
  timer = setTimeout(write, Math.max(wait, 0));
}
