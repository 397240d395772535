// Paints a surface in 3D over its contour map: shades Python's mesh, and puts ticks on the axes.
import { linearTicks, tickLabels } from "#page/format";
import { TICK_SIZE, TITLE_SIZE, toPixel } from "#plot/frame";
import { FONT } from "#plot/look";

/** @import { Solid } from "#messages" */
/** @import { Ground } from "#plot/bokeh" */
/** @import { View } from "#plot/projection" */
/** @import { Frame, Look, Numbers, Plot, Point } from "#plot/types" */
/** @typedef {(x: number, y: number, z?: number) => Point} ToPixel */
/** @typedef {CanvasRenderingContext2D} Context */

const LIGHT = [-0.58, 0.62, 0.53]; // right, up, toward the eye
const SHADES = 48;
// The side that is seen from below stands in front of the paths, so it lets more through.
const OPACITY = { upper: 0.74, under: 0.34 };

/** @param {unknown} column one that has rows */
const rowsOf = (column) => /** @type {Numbers[]} */ (column);

/**
 * Colors from shadow to full light.
 * @type {(colors: Look["colors"], alpha: number) => string[]}
 */
function shades({ shadow, highlight }, alpha) {
  const [from, to] = [shadow, highlight].map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
  return Array.from({ length: SHADES + 1 }, (_, k) => {
    const mixed = from.map((value, i) => Math.round(value + ((to[i] - value) * k) / SHADES));
    return `rgba(${mixed.join(",")},${alpha})`;
  });
}

/**
 * The mesh's cells from back to front, each with its corners and the light on it, from 0 to 1.
 * A cell needs three corners at which the height is defined.
 * @param {Solid} solid
 * @param {View} view
 */
export function facetsOf({ mesh, z: [low] }, { rotate }) {
  const [xs, ys, zs] = mesh.map(rowsOf);
  const grid = xs.map((row, i) => Array.from(row, (x, j) => rotate(x, ys[i][j], zs[i][j])));
  const sky = rotate(0, 0, low).map((v, i) => v - rotate(0, 0)[i]);
  const facets = [];
  for (let i = 1; i < grid.length; i++) {
    for (let j = 1; j < grid[i].length; j++) {
      const all = [grid[i - 1][j - 1], grid[i - 1][j], grid[i][j], grid[i][j - 1]];
      const corners = all.filter((corner) => Number.isFinite(corner[1]));
      if (corners.length < 3) continue;
      const [a, b, c, d = a] = corners;
      const [ux, uy, uz] = [c[0] - a[0], c[1] - a[1], c[2] - a[2]];
      const [vx, vy, vz] = [d[0] - b[0], d[1] - b[1], d[2] - b[2]];
      const [x, y, z] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
      if (!z) continue;
      const facing = (Math.sign(z) * (x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2])) / Math.hypot(x, y, z);
      const upper = z * (x * sky[0] + y * sky[1] + z * sky[2]) > 0;
      const light = Math.min(1, ((1 + facing) / 2) ** 1.6);
      facets.push({ corners, upper, light, depth: a[2] + b[2] + c[2] + d[2] });
    }
  }
  return facets.sort((a, b) => a.depth - b.depth);
}

/**
 * Begin a path through pixels. NaN lifts the pen.
 * @type {(context: Context, pixels: Point[]) => void}
 */
function trace(context, pixels) {
  context.beginPath();
  let drawing = false;
  for (const [x, y] of pixels) {
    const defined = Number.isFinite(x + y);
    if (defined && drawing) context.lineTo(x, y);
    else if (defined) context.moveTo(x, y);
    drawing = defined;
  }
}

/** @type {(context: Context, color: string, width: number, alpha: number) => void} */
function stroke(context, strokeStyle, lineWidth, globalAlpha) {
  Object.assign(context, { strokeStyle, lineWidth, globalAlpha }).stroke();
}

/** @type {(context: Context, color: string, alpha: number) => void} */
function fill(context, fillStyle, globalAlpha) {
  Object.assign(context, { fillStyle, globalAlpha }).fill();
}

/**
 * Ticks on the floor's two near edges, and on an upright at its leftmost corner.
 * @type {(context: Context, solid: Solid, titles: string[], pixel: ToPixel, frame: Frame, look: Look) => void}
 */
function paintAxes(context, { x, y, z }, titles, pixel, frame, { colors, zoom }) {
  const corners = x.flatMap((u) => y.map((v) => ({ u, v, at: pixel(u, v), top: pixel(u, v, z[1]) })));
  const middle = pixel((x[0] + x[1]) / 2, (y[0] + y[1]) / 2);
  const near = corners.reduce((a, b) => (b.at[1] > a.at[1] + 1e-6 ? b : a));
  const side = corners.reduce((a, b) => (b.at[0] < a.at[0] - 1e-6 ? b : a));
  /** @type {[Point, (value: number) => Point][]} */
  const axes = [
    [x, (value) => pixel(value, near.v)],
    [y, (value) => pixel(near.u, value)],
    [z, (value) => pixel(side.u, side.v, value)],
  ];
  /** @type {number[][]} */
  const written = [];
  /** @type {(text: string, at: Point, outward: number[], gap: number, size: number, role: string) => number} */
  const write = (text, at, [u, v], gap, size, role) => {
    context.font = `${size * zoom}px ${FONT}`;
    const [half, high] = [context.measureText(text).width / 2 + 2, 0.55 * size * zoom];
    const depth = Math.abs(u) * half + Math.abs(v) * high;
    const left = Math.max(frame.left + half, Math.min(frame.left + frame.width - half, at[0] + u * (gap + depth)));
    const top = Math.max(frame.top + high, Math.min(frame.top + frame.height - high - 2, at[1] + v * (gap + depth)));
    if (written.some(([a, b, c, d]) => Math.abs(a - left) < c + half && Math.abs(b - top) < d + high)) return 0;
    written.push([left, top, half, high]);
    Object.assign(context, { fillStyle: colors[role], globalAlpha: 1, textAlign: "center" });
    context.fillText(text, left, top + 0.36 * size * zoom);
    return 2 * depth;
  };
  context.textBaseline = "alphabetic";
  axes.forEach(([span, at], axis) => {
    const [from, to] = [axis === 2 ? side.at : at(span[0]), at(span[1])];
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (length < 30 * zoom) return; // It points at the eye.
    const normal = [(to[1] - from[1]) / length, (from[0] - to[0]) / length];
    const beyond = normal[0] * (from[0] - middle[0]) + normal[1] * (from[1] - middle[1] + 1e-3);
    const outward = normal.map((value) => (beyond < 0 ? -value : value));
    const count = Math.max(3, Math.min(5, Math.floor(length / (50 * zoom))));
    const places = linearTicks(axis === 2 && span[0] > 0 && span[0] < 0.03 * span[1] ? 0 : span[0], span[1], count);
    /** @type {(start: Point) => Point[]} */
    const tick = ([u, v]) => [
      [u, v],
      [u + 4 * zoom * outward[0], v + 4 * zoom * outward[1]],
      [NaN, NaN],
    ];
    trace(context, [...places.map(at).flatMap(tick), from, to]);
    stroke(context, colors.muted, zoom, 0.8);
    if (axis === 2) write(titles[2], to, [0, -1], 9 * zoom, TITLE_SIZE, "ink");
    const depths = tickLabels(places).map((text, i) =>
      write(text, at(places[i]), outward, 5 * zoom, TICK_SIZE, "muted"),
    );
    if (axis === 2) return;
    // A title that the frame's edge pushes onto a tick tries other places along its axis.
    [0.5, 0.35, 0.65, 0.2, 0.8, 0, 1].some((share) => {
      const place = at(span[0] + share * (span[1] - span[0]));
      return write(titles[axis], place, outward, 8 * zoom + Math.max(0, ...depths), TITLE_SIZE, "ink");
    });
  });
}

/** @type {(plot: Plot, solid: Solid, view: View, look: Look) => Ground} */
export function surfacePainter(plot, solid, view, look) {
  const { colors, zoom } = look;
  const titles = [plot.x.title.split(",")[0], plot.y.title.split(",")[0], "loss"];
  return (context, frame) => {
    const [left, bottom] = toPixel([0, 0], frame);
    const scale = frame.width / (frame.x[1] - frame.x[0]);
    /** @type {(place: Point) => Point} */
    const onCanvas = (place) => [left + scale * place[0], bottom - scale * place[1]];
    /** @type {ToPixel} */
    const pixel = (x, y, z) => onCanvas(view.point(x, y, z));
    /** @type {(lines: {x: Numbers, y: Numbers}, z?: number) => Point[]} */
    const pixels = ({ x, y }, z) => Array.from(x, (value, i) => pixel(value, y[i], z));
    context.save();
    context.lineJoin = "round";

    const { x, y } = solid;
    trace(context, pixels({ x: [x[0], x[1], x[1], x[0], x[0]], y: [y[0], y[0], y[1], y[1], y[0]] }));
    fill(context, colors.card, 1);
    stroke(context, colors.rule, zoom, 1);
    for (const level of solid.levels) {
      trace(context, pixels({ x: level.outline[0], y: level.outline[1] }));
      fill(context, colors.bowl, 0.07);
      stroke(context, colors.bowl, 0.8 * zoom, 0.55);
    }

    const [upper, under] = [shades(colors, OPACITY.upper), shades(colors, OPACITY.under)];
    context.globalAlpha = 1;
    for (const facet of facetsOf(solid, view)) {
      context.beginPath();
      facet.corners.forEach((corner, i) => {
        const [u, v] = onCanvas(view.place(corner));
        if (i) context.lineTo(u, v);
        else context.moveTo(u, v);
      });
      context.fillStyle = (facet.upper ? upper : under)[Math.round(facet.light * SHADES)];
      context.fill();
    }
    for (const { height, contour } of solid.levels) {
      const rim = height === solid.z[1];
      trace(context, pixels({ x: contour[0], y: contour[1] }, height));
      stroke(context, colors.contour, (rim ? 1.6 : 0.8) * zoom, rim ? 1 : 0.55);
    }
    paintAxes(context, solid, titles, pixel, frame, look);
    context.restore();
  };
}
