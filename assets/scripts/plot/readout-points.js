// The points of a plot that can be read at a moment, and the one that a pointer means.
import { short } from "#page/format";
import { fill } from "#page/slots";
import { piecesOf } from "#plot/csv";
import { fromPixel, toPixel } from "#plot/frame";

/** @import { Frame, Moment, Numbers, Plot, Point, Series } from "#plot/types" */
/**
 * `values` are x, y and the series' further columns. `joined` points have a line from the one before.
 * @typedef {object} Spot
 * @property {Series} series
 * @property {(number | string | undefined)[]} values
 * @property {Point} pixel
 * @property {boolean} inside the frame
 * @property {boolean} [joined]
 * @property {number} [step]
 * @property {[Point, Point]} [bar] two opposite corners
 */

const ALONG_A_LINE = 40; // points at which a line across the frame can be read
// Pixels within which a shape answers. Points come first, so that a line through one does not hide it.
const REACH = { points: 14, line: 8, bars: 5, area: 4, contours: 3, surface: 0 };

/** @type {(pixel: number[], frame: Frame, margin: number) => boolean} */
const within = ([x, y], { left, top, width, height }, margin) =>
  left - margin <= x && x <= left + width + margin && top - margin <= y && y <= top + height + margin;

/**
 * Rounding error around 0 reads as 0.
 * @type {(value: number, axis: number, ranges: Pick<Frame, "x" | "y"> & Partial<Frame>) => number}
 */
function cleaned(value, axis, { x, y, log }) {
  const [low, high] = axis ? y : x;
  return !log?.[axis] && Math.abs(value) < 1e-10 * (high - low) ? 0 : value;
}

/**
 * Points on the straight line through two, where it crosses the frame.
 * @type {(from: Spot, to: Spot, frame: Frame, endless: boolean) => Spot[]}
 */
function alongLine(from, to, frame, endless) {
  const edges = [
    [frame.left, frame.left + frame.width],
    [frame.top, frame.top + frame.height],
  ];
  let [first, last] = endless ? [-Infinity, Infinity] : [0, 1];
  for (const axis of [0, 1]) {
    const [a, b] = edges[axis].map((edge) => (edge - from.pixel[axis]) / (to.pixel[axis] - from.pixel[axis]));
    [first, last] = [Math.max(first, Math.min(a, b)), Math.min(last, Math.max(a, b))];
  }
  if (!(first < last && last < Infinity)) return [from, to];
  // An upright or level line marks one value, and the place along it means nothing.
  const isRule = !endless && [0, 1].some((axis) => from.values[axis] === to.values[axis]);
  return Array.from({ length: ALONG_A_LINE + 1 }, (_, i) => {
    const share = first + ((last - first) * i) / ALONG_A_LINE;
    const pixel = /** @type {Point} */ (from.pixel.map((start, axis) => start + share * (to.pixel[axis] - start)));
    const values = fromPixel(pixel, frame).map((value, axis) => {
      if (from.values[axis] === to.values[axis]) return from.values[axis];
      return isRule ? NaN : cleaned(value, axis, frame);
    });
    return { series: from.series, values, pixel, inside: true, joined: i > 0 };
  });
}

/**
 * For each series that shows, its points as far as the player has revealed them.
 * @param {Pick<Plot, "series" | "layers" | "solid" | "y">} plot
 * @param {Moment} moment
 * @param {Frame} frame
 * @param {(x: number, y: number, height: number) => Point} [project] for a plot in 3D
 * @returns {Spot[][]}
 */
export function spotsOf({ series: all, layers, solid, y: axis }, { position, readings, asking }, frame, project) {
  if (asking) return [];
  const step = Math.floor(position);
  /** @param {Series} series */
  const spots = (series) => {
    const { reveal, glyph, data } = layers[series.layer] ?? {};
    const count = series.x.length;
    const follows = !series.by_step && (reveal === "trail" || reveal === "current") && count > 1;
    const height = 2 + Object.keys(series.more).indexOf("loss");
    const rows = Float64Array.from({ length: follows ? count : 1 }, (_, i) => i);
    const numbered = { ...series, more: { ...series.more, " row": rows } };
    return piecesOf(numbered, step).flatMap((piece) => {
      /** @type {Spot[]} */
      const found = [];
      for (const values of piece) {
        const row = Number(values.pop());
        if (follows && (reveal === "trail" ? row > step : row !== Math.min(step, count - 1))) continue;
        const [x, y] = [0, 1].map((i) => cleaned(Number(values[i]), i, solid ?? frame));
        values.splice(0, 2, x, y);
        const place = project?.(x, y, Number(values[height])) ?? [x, axis.symlog ? Math.asinh(y) : y];
        const pixel = toPixel(place, frame);
        const joined = found.length > 0 && series.shape !== "points" && series.shape !== "bars";
        /** @type {Spot} */
        const spot = { series, values, pixel, inside: within(pixel, frame, 1), joined };
        if (follows && readings.step === step) spot.step = row;
        if (series.shape === "bars" && glyph === "Quad" && data.left.length === piece.length) {
          const [left, right] = [data.left, data.right].map((side) => /** @type {Numbers} */ (side)[found.length]);
          spot.bar = [toPixel([left, frame.log[1] ? frame.y[0] : 0], frame), toPixel([right, place[1]], frame)];
          spot.pixel = [(spot.bar[0][0] + spot.bar[1][0]) / 2, Math.max(frame.top, pixel[1])];
          spot.inside = within(spot.pixel, frame, 1);
        }
        found.push(spot);
      }
      const straight = series.shape === "line" && found.length === 2 && !follows && !project && !axis.symlog;
      const crosses = reveal === "line" || !found.some(({ pixel }) => within(pixel, frame, -1));
      return straight && crosses ? alongLine(found[0], found[1], frame, reveal === "line") : found;
    });
  };
  return all
    .filter(({ shape }) => REACH[shape])
    .map(spots)
    .filter((found) => found.some(({ inside }) => inside));
}

/** @type {(a: number[], b: number[]) => number} */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(pixel: number[], from: Point, to: Point) => number} */
function fromSegment(pixel, [x, y], to) {
  const [u, v] = [to[0] - x, to[1] - y];
  const share = Math.max(0, Math.min(1, ((pixel[0] - x) * u + (pixel[1] - y) * v) / (u * u + v * v) || 0));
  return apart(pixel, [x + share * u, y + share * v]);
}

/** @type {(pixel: number[], corners: [Point, Point]) => number} */
const fromBar = (pixel, [a, b]) =>
  Math.hypot(...[0, 1].map((i) => Math.max(Math.min(a[i], b[i]) - pixel[i], pixel[i] - Math.max(a[i], b[i]), 0)));

/**
 * The point of the mark under a pixel. Of marks that are equally near, it is the one drawn last.
 * @param {Spot[][]} marks
 * @param {number[]} pixel
 * @param {number} slack pixels that a finger may miss by
 */
export function spotAt(marks, pixel, slack = 0) {
  /** @type {Spot | undefined} */
  let best;
  let least = 0;
  /** @type {(spot: Spot, distance: number, reach: number) => void} */
  const offer = (spot, distance, reach) => {
    if (spot.inside && distance - reach - slack <= least) [best, least] = [spot, distance - reach - slack];
  };
  for (const spots of marks) {
    spots.forEach((spot, i) => {
      const reach = spot.step === undefined ? REACH[spot.series.shape] : REACH.points;
      offer(spot, spot.bar ? fromBar(pixel, spot.bar) : apart(pixel, spot.pixel), reach);
      if (!spot.joined) return;
      const before = spots[i - 1];
      const nearer = !spot.inside || (before.inside && apart(pixel, before.pixel) < apart(pixel, spot.pixel));
      offer(nearer ? before : spot, fromSegment(pixel, before.pixel, spot.pixel), REACH[spot.series.shape]);
    });
  }
  return best;
}

/**
 * A point's name, and a line for each of its values.
 * @param {Spot} spot
 * @param {Pick<Plot, "x" | "y">} plot
 * @param {Moment["readings"]} readings
 */
export function wordsOf({ series, values, step }, { x, y }, readings) {
  const further = Object.keys(series.more);
  const lines = values.flatMap((value, i) => {
    const axis = [x, y][i];
    const title = axis ? axis.title || axis.label : further[i - 2];
    const category = axis?.categories[Number(value)];
    if (category) return [title ? `${title}: ${category}` : category];
    // An axis without a title only arranges the marks.
    if ((!title && (!axis.visible || axis.ticks)) || Number.isNaN(value)) return [];
    return [`${title || "xy"[i]}: ${Math.abs(Number(value)) === Infinity ? "infinite" : short(value)}`];
  });
  const counted = step !== undefined && ![x.title || x.label, ...further].includes("step");
  return [series.name + (counted ? ` · step ${step}` : ""), ...lines].map((line) => fill(line, readings));
}
