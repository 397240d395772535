// Reads what Packer in app/shell/scene.py writes. An unchanged array stays the same object.
let known = new Map();
let latest;

export function unpack(text) {
  const { blobs, scene } = JSON.parse(text);
  latest = text;
  const used = new Map();
  const resolve = (value) => {
    if (value === null || typeof value !== "object") return value;
    if ("$" in value) {
      const name = value.$;
      if (!used.has(name)) used.set(name, known.get(name) ?? { blob: blobs[name], value: decode(blobs[name]) });
      return used.get(name).value;
    }
    for (const key in value) value[key] = resolve(value[key]);
    return value;
  };
  resolve(scene);
  known = used;
  return scene;
}

/** The names of the arrays and figures that are here. */
export const held = () => [...known.keys()];

/** The latest scene with some changes, as a text that needs no earlier one. */
export function repack(changes) {
  const blobs = Object.fromEntries([...known].map(([name, { blob }]) => [name, blob]));
  return JSON.stringify({ blobs, scene: { ...JSON.parse(latest).scene, ...changes } });
}

function decode({ value, float64, shape }) {
  if (float64 === undefined) return value;
  const text = atob(float64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new Float64Array(bytes.buffer);
  if (shape.length < 2) return flat;
  return Array.from({ length: shape[0] }, (_, row) => flat.slice(row * shape[1], (row + 1) * shape[1]));
}
