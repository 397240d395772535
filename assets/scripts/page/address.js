// Keeps the whole state in the address bar, without adding to the history.

// A view in the Panel app keeps the address of the page around it.
const { history, location } = frameElement?.hasAttribute("data-keeps-address") ? parent : window;

/** The keys of the link that concern the page and not the lesson. */
export let pageKeys = new URLSearchParams();

let lessonQuery = "";
let timer = 0;
let frame = 0;
/** @type {number[]} Safari throws at more than 100 writes in 30 s. */
let writes = [];

/** Start from the address of a new page. @param {Record<string, string>} keys */
export function readAddress(keys) {
  pageKeys = new URLSearchParams(keys);
  const pairs = location.search.slice(1).split("&");
  lessonQuery = pairs.filter((pair) => !pageKeys.has(pair.split("=")[0])).join("&");
}

/** Write what is pending, now. */
export function settleAddress() {
  cancelAddress();
  const query = [lessonQuery, String(pageKeys).replaceAll("%2C", ",")].filter(Boolean).join("&");
  if (!location.protocol.startsWith("http") || query === location.search.slice(1)) return;
  writes = [...writes.filter((time) => time > performance.now() - 30000), performance.now()];
  history.replaceState(history.state, "", query ? `?${query}` : location.pathname);
}

export function cancelAddress() {
  clearTimeout(timer);
  cancelAnimationFrame(frame);
}

/** A lone change is written once it is painted, and a stream of them when it pauses. */
export function showAddress(query = lessonQuery, streaming = false) {
  lessonQuery = query;
  cancelAddress();
  frame = requestAnimationFrame(() => {
    const crowded = writes.filter((time) => time > performance.now() - 30000).length > 45;
    timer = setTimeout(settleAddress, crowded ? 700 : streaming ? 200 : 0);
  });
}

/** @param {string} key @param {string} value @param {boolean} [streaming] */
export function setPageKey(key, value, streaming) {
  if (value) pageKeys.set(key, value);
  else pageKeys.delete(key);
  showAddress(lessonQuery, streaming);
}

/** A query with other values for some of its keys. @param {string} query @param {Record<string, unknown>} values */
export const withValues = (query, values) =>
  query.replace(/(^|&)(\w+)=[^&]*/g, (pair, start, key) =>
    key in values ? `${start}${key}=${encodeURIComponent(String(values[key]).replace("e+", "e"))}` : pair,
  );
