// The transport of `mathviz serve`. app/server/websocket.py describes what travels.
/** @import { Transport, Trouble } from "#transport/connection" */

const PATIENCE = 8000; // ms of silence, before a line counts as lost
const FULL = 1013;

/** @type {Transport} */
export function connect(listener, root) {
  /** @type {WebSocket | undefined} */
  let socket;
  let timer = 0;
  let failures = 0;
  let reachable = false;

  /** @param {() => void} action @param {number} delay */
  function next(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function open() {
    hangUp();
    let line = "";
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${root}ws`);
    socket.onopen = () => listener.opened();
    socket.onclose = ({ code }) => lose(code === FULL ? "full" : "gone");
    socket.onmessage = ({ data }) => {
      next(lose, PATIENCE);
      [failures, reachable] = [0, false];
      line += data;
      if (!data.endsWith("\n")) return;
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
  });
  addEventListener("pageshow", ({ persisted }) => persisted && open());
  open();
  return { send: (text) => socket?.send(text) };
}
