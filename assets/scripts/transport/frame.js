// The transport of a page inside a Panel component. assets/panel/view.js passes its messages on to Python.
/** @import { Transport } from "#transport/connection" */

const PAUSE = 100; // ms between two reports of the player's place

/** @type {Transport} */
export function connect(listener) {
  const { port1: port, port2 } = new MessageChannel();
  let timer = 0;
  let moves = 0; // How often Python has moved the player. It ignores a report that one of those overtook.

  port.onmessage = ({ data }) => {
    if (data.type === "reply") return listener.received(data.text);
    const moved = data.moves !== moves;
    moves = data.moves;
    listener.changed(data.text, moved);
  };
  frameElement?.dispatchEvent(new CustomEvent("connect", { detail: port2 }));
  queueMicrotask(() => listener.opened());

  return {
    send: (text) => port.postMessage({ type: "request", text }),
    // Nothing waits for this report, and it waits until the step is painted.
    moved(cursor) {
      if (timer) return;
      timer = setTimeout(() => {
        timer = 0;
        port.postMessage({ type: "cursor", value: cursor(), moves });
      }, PAUSE);
    },
  };
}
