// Reads what app/engine/wire.py writes. An unchanged array stays the same object.
/** @import { Reply, Scene } from "#messages" */
/** @typedef {{ value?: unknown, float64?: string, shape: number[] }} Blob */

/** @type {Map<string, { blob: Blob, value: unknown }>} */
let known = new Map();
let latest = "";

/** @param {string} text @returns {Reply} */
export function unpack(text) {
  const { blobs, reply } = JSON.parse(text);
  if (reply.type !== "Scene") return reply;
  latest = text;
  const before = known;
  known = new Map();
  /** @param {any} value */
  const resolve = (value) => {
    if (value === null || typeof value !== "object") return value;
    if ("$" in value) {
      const name = value.$;
      const entry = known.get(name) ?? before.get(name) ?? { blob: blobs[name], value: decode(blobs[name]) };
      known.set(name, entry);
      return entry.value;
    }
    for (const key in value) value[key] = resolve(value[key]);
    return value;
  };
  return resolve(reply);
}

/** The names of the blobs that are here. */
export const held = () => [...known.keys()];

/** The latest scene with some changes, as a text that needs no earlier one. @param {Partial<Scene>} changes */
export function repack(changes) {
  const blobs = Object.fromEntries([...known].map(([name, { blob }]) => [name, blob]));
  return JSON.stringify({ blobs, reply: { ...JSON.parse(latest).reply, ...changes } });
}

/** @param {Blob} blob */
function decode({ value, float64, shape }) {
  if (float64 === undefined) return value;
  const text = atob(float64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new Float64Array(bytes.buffer);
  if (shape.length < 2) return flat;
  return Array.from({ length: shape[0] }, (_, row) => flat.slice(row * shape[1], (row + 1) * shape[1]));
}
