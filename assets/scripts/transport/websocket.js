// The transport of `mathviz serve`. app/server/websocket.py describes what travels.
/** @import { Listener, Trouble } from "#transport/connection" */

const PATIENCE = 8000; // ms of silence, before a line counts as lost
const HEARTBEAT = 3000; // ms
const RETURNING = 60000; // ms for which a visitor who had a place gets one even in a full room
const FULL = 1013;

/** @param {Listener} listener @param {string} root */
export function connect(listener, root, path = "ws") {
  /** @type {WebSocket | undefined} */
  let socket;
  let timer = 0;
  let failures = 0;
  let reachable = false;
  let closed = false;
  let heardAt = 0;
  let spokeAt = 0;
  try {
    heardAt = Number(sessionStorage.heardAt); // by the page before this one; full.html reads it too
  } catch {}

  /** @param {string} text */
  function send(text) {
    spokeAt = Date.now();
    socket?.send(text);
  }

  /** @param {() => void} action @param {number} delay */
  function next(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function open() {
    if (closed) return;
    hangUp();
    let line = "";
    const query = Date.now() - heardAt < RETURNING ? "?returning" : "";
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${root}${path}${query}`);
    socket.onopen = () => {
      next(lose, PATIENCE);
      listener.opened();
    };
    socket.onclose = ({ code }) => lose(code === FULL ? "full" : "gone");
    socket.onmessage = ({ data }) => {
      next(lose, PATIENCE);
      [failures, reachable, heardAt] = [0, false, Date.now()];
      line += data;
      if (!data && heardAt - spokeAt > HEARTBEAT / 2) listener.waits?.();
      if (!data.endsWith("\n")) {
        if (data && heardAt - spokeAt > HEARTBEAT) send(""); // The server's ping may be stuck behind a long reply.
        return;
      }
      const reply = line;
      line = "";
      listener.received(reply);
    };
    next(lose, PATIENCE);
  }

  /** A dead line never finishes closing, so nothing waits for that. */
  function hangUp() {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close(1000);
    socket = undefined;
  }

  /** @param {Trouble} cause */
  async function lose(cause = "gone") {
    hangUp();
    next(open, Math.min(400 * 2 ** failures++, 3000) * (0.5 + Math.random()));
    listener.lost(failures === 1 || cause === "full" ? cause : undefined);
    if (cause === "full") return;
    // Plain requests got through before this try and after it. Once could be a server coming back.
    const before = reachable;
    reachable = await fetch(`${root}healthz`, { signal: AbortSignal.timeout(PATIENCE) }).then(
      (reply) => reply.ok,
      () => false,
    );
    if (!socket) listener.lost(before && reachable ? "blocked" : "gone");
  }

  addEventListener("offline", () => socket && lose());
  addEventListener("online", () => socket || open());
  // A page that the browser keeps for its Back button has not lost anything.
  addEventListener("pagehide", () => {
    hangUp();
    listener.lost();
    try {
      if (path === "ws") sessionStorage.heardAt = heardAt;
    } catch {}
  });
  addEventListener("pageshow", ({ persisted }) => persisted && open());
  open();
  function close() {
    hangUp();
    closed = true;
  }
  return { send, close };
}
