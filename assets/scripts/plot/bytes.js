// The pieces of a binary file.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {string} text */
export const ascii = (text) => new TextEncoder().encode(text);

/** @type {(value: number, length: number) => Bytes} The highest byte comes first. */
export const uint = (value, length) => Uint8Array.from({ length }, (_, i) => value / 256 ** (length - 1 - i));

/** @param {Bytes[]} parts */
export function joined(parts) {
  const all = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    all.set(part, offset);
    offset += part.length;
  }
  return all;
}
