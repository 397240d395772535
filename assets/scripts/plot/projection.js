// Projects a plot that is in 3D. Python has computed every point.

/** @import { Solid } from "#messages" */
/** @import { Column, Columns, Frame, Numbers, Plot, Point } from "#plot/types" */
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

/** The surface's lowest and highest point above the floor, where half the floor's diagonal is 1. */
const [LOW, HIGH] = [0.18, 1.05];
const MARGINS = { left: 34, right: 22, top: 14, bottom: 22 }; // pixels for ticks and titles

/**
 * How true values look from an angle. The scale depends on the tilt alone, so it holds still in a turn.
 * @param {Solid} solid
 * @param {Angle} angle
 * @param {Frame} frame
 * @param {number} zoom
 */
export function viewOf(solid, { turn, tilt }, frame, zoom) {
  const [a, b] = [turn, tilt].map((degrees) => (degrees * Math.PI) / 180);
  const [cosA, sinA, cosB, sinB] = [Math.cos(a), Math.sin(a), Math.cos(b), Math.sin(b)];
  const [midX, midY] = [solid.x, solid.y].map(([low, high]) => (low + high) / 2);
  const radius = Math.hypot(solid.x[1] - midX, (solid.y[1] - midY) * solid.stretch);
  const rise = (HIGH - LOW) / (solid.z[1] - solid.z[0]);

  const [left, right, top, bottom] = Object.values(MARGINS).map((pixels) => pixels * zoom);
  const highest = Math.max(sinB, solid.reach * sinB + HIGH * cosB);
  const fits = Math.min((frame.width - left - right) / 2, (frame.height - top - bottom) / (highest + sinB));
  const pixel = (frame.x[1] - frame.x[0]) / frame.width;
  const unit = Math.max(fits, 1) * pixel;
  const across = (frame.x[0] + frame.x[1] + (left - right) * pixel) / 2;
  const up = (frame.y[0] + frame.y[1] + (bottom - top) * pixel - (highest - sinB) * unit) / 2;

  /** @type {(x: number, y: number, z?: number) => number[]} To the right, up, and toward the eye. */
  const rotate = (x, y, z) => {
    const [u, v] = [(x - midX) / radius, ((y - midY) * solid.stretch) / radius];
    const away = u * sinA + v * cosA;
    const height = z === undefined ? 0 : LOW + Math.min((z - solid.z[0]) * rise, 1e100);
    return [u * cosA - v * sinA, away * sinB + height * cosB, height * sinB - away * cosB];
  };
  /** @type {(turned: number[]) => Point} */
  const place = (turned) => [across + unit * turned[0], up + unit * turned[1]];
  /** @type {(x: number, y: number, z?: number) => Point} In the frame. Without z, a point is on the floor. */
  const point = (x, y, z) => place(rotate(x, y, z));
  return { rotate, place, point };
}

/** @typedef {ReturnType<typeof viewOf>} View */

/**
 * A plot's layers and labels in 2D. A layer without z lies on the floor, and one with `plumb` drops to it.
 * @param {Pick<Plot, "layers" | "labels">} plot
 * @param {View} view
 */
export function project({ layers, labels }, { point }) {
  /** @type {(x: Numbers, y: Numbers, z?: Numbers | null) => {x: Float64Array, y: Float64Array}} */
  const points = (x, y, z) => {
    const seen = { x: new Float64Array(x.length), y: new Float64Array(x.length) };
    for (let i = 0; i < x.length; i++) [seen.x[i], seen.y[i]] = point(x[i], y[i], z?.[i]);
    return seen;
  };
  /** @type {(data: Columns) => Columns} */
  const flat = (data) => {
    const { x, y, z, plumb, ...styles } = /** @type {Record<string, Numbers>} */ (data);
    if (!plumb) return { ...points(x, y, z), ...styles };
    const [above, below] = [points(x, y, plumb), points(x, y)];
    /** @type {(axis: "x" | "y") => Column} */
    const ends = (axis) => Array.from(above[axis], (value, i) => [value, below[axis][i]]);
    return { x: ends("x"), y: ends("y") };
  };
  return {
    layers: layers.map((layer) => ({ ...layer, data: flat(layer.data) })),
    labels: labels.map((label) => ({ ...label, ...points(label.x, label.y, label.z) })),
  };
}
