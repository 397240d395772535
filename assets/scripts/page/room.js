// What a projector and a phone in a live room share.
/** @import { RoomReply, RoomRequest } from "#messages" */
import { connect } from "#transport/websocket";

/**
 * A tab's part in a room outlasts a reload.
 * @template T
 * @param {string} key
 * @returns {{ load(): T | undefined, save(value?: T): void }}
 */
export const kept = (key) => ({
  load() {
    try {
      const { version, value } = JSON.parse(sessionStorage[key]);
      return version === 1 ? value : undefined;
    } catch {}
  },
  save(value) {
    try {
      if (value) sessionStorage[key] = JSON.stringify({ version: 1, value });
      else sessionStorage.removeItem(key);
    } catch {}
  },
});

/**
 * A line to a room that comes back by itself, and then starts with the `first` message again.
 * @param {string} root
 * @param {string} code
 * @param {{ first(): RoomRequest, receive(reply: RoomReply): void, lost(): void }} client
 */
export function roomLine(root, code, client) {
  let isOpen = false;
  const listener = {
    opened() {
      isOpen = true;
      socket.send(JSON.stringify(client.first()));
    },
    /** @param {string} text */
    received: (text) => client.receive(JSON.parse(text)),
    changed() {},
    lost() {
      isOpen = false;
      client.lost();
    },
  };
  const socket = connect(listener, root, `room/${code}/ws`);
  return {
    /** @param {RoomRequest} request */
    send: (request) => isOpen && socket.send(JSON.stringify(request)),
    close: socket.close,
  };
}
