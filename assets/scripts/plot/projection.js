// Projects a plot that is in 3D. Python has computed every point.

/** @import { Columns, Numbers, Plot } from "#plot/types" */
/** @typedef {{turn: number, tilt: number}} Angle in degrees; a tilt of 90 looks straight down */

/** @type {(angle: Angle) => Angle} */
const allowed = ({ turn, tilt }) => ({ turn: turn % 360, tilt: Math.max(0, Math.min(90, tilt)) });

/**
 * The angle that a link's `camera` key names. What it leaves out or gets wrong is the usual one.
 * @param {string} text
 * @returns {Angle}
 */
export function parseAngle(text) {
  const [turn, tilt] = text.split(",").map(parseFloat);
  return { turn: Number.isFinite(turn) ? turn : -25, tilt: tilt >= 0 && tilt <= 90 ? tilt : 28 };
}

/** @type {(angle: Angle, turn: number, tilt: number) => Angle} */
export const turned = (angle, turn, tilt) =>
  allowed({ turn: Math.round(angle.turn + turn), tilt: Math.round(angle.tilt + tilt) });

/**
 * A plot's layers and labels in 2D, as seen from an angle.
 * @param {Pick<Plot, "layers" | "labels">} plot
 * @param {Angle} angle
 */
export function project({ layers, labels }, { turn, tilt }) {
  const [a, b] = [turn, tilt].map((degrees) => (degrees * Math.PI) / 180);
  const [cosA, sinA, cosB, sinB] = [Math.cos(a), Math.sin(a), Math.cos(b), Math.sin(b)];
  /** @type {(x: Numbers, y: Numbers, z: Numbers) => {x: Float64Array, y: Float64Array}} */
  const points = (x, y, z) => ({
    x: new Float64Array(x).map((value, i) => value * cosA - y[i] * sinA),
    // About the middle of the surface's height, so that it stays in the frame at any tilt.
    y: new Float64Array(x).map((value, i) => (value * sinA + y[i] * cosA) * sinB + (z[i] - 0.5) * cosB + 0.42),
  });
  /** @type {(data: Columns) => Columns} */
  const flat = ({ x, y, z, xs, ys, zs, ...styles }) => {
    if (!xs) return { ...points(.../** @type {[Numbers, Numbers, Numbers]} */ ([x, y, z])), ...styles };
    const rows = /** @type {Numbers[][]} */ ([xs, ys, zs]);
    const facets = rows[0].map((row, k) => points(row, rows[1][k], rows[2][k]));
    return { xs: facets.map((facet) => facet.x), ys: facets.map((facet) => facet.y), ...styles };
  };
  return {
    layers: layers.map((layer) => ({ ...layer, data: flat(layer.data) })),
    labels: labels.map((label) => ({ ...label, ...points(label.x, label.y, label.z ?? []) })),
  };
}
