// Keeps the whole state in the address bar, without adding to the history.

/** The keys of the link that concern the page and not the lesson. */
export const pageKeys = new URLSearchParams(JSON.parse(document.getElementById("page-keys").textContent));

let lessonQuery = location.search
  .slice(1)
  .split("&")
  .filter((pair) => !pageKeys.has(pair.split("=")[0]))
  .join("&");
let timer;
let frame;

function write() {
  const query = [lessonQuery, String(pageKeys).replaceAll("%2C", ",")].filter(Boolean).join("&");
  if (location.protocol !== "file:" && `?${query}` !== location.search)
    history.replaceState(null, "", query ? `?${query}` : location.pathname);
}

/** A lone change is written once it is painted. Browsers refuse a stream of them, so that is written when it pauses. */
export function showAddress(query = lessonQuery, streaming = false) {
  lessonQuery = query;
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    timer = setTimeout(write, streaming ? 200 : 0);
  });
}

export function setPageKey(key, value, streaming) {
  if (value) pageKeys.set(key, value);
  else pageKeys.delete(key);
  showAddress(lessonQuery, streaming);
}
