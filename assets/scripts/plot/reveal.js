// A layer's columns at a position in the run. Between two steps, Play glides from one to the next.
// The kinds are listed in app/marks/plot.py.
import { inData, inFrame, reach } from "#plot/frame";

/** @import { Columns, Frame, Layer, Moment, Numbers } from "#plot/types" */
/** @typedef {Record<string, Numbers>} Flat columns that have no rows */

const NOTHING = { x: [], y: [] };
const FAR = 1000; // frames away; a canvas cannot draw to points much further out

/** @type {(from: number, to: number, part: number) => number} */
const blend = (from, to, part) => (Number.isNaN(to) ? from : from + part * (to - from));

/**
 * A column's value at a position, which may lie between two rows or past the last.
 * @param {ArrayLike<number>} column
 * @param {number} position
 */
export function at(column, position) {
  const row = Math.min(Math.floor(position), column.length - 1);
  return position === row || row + 1 >= column.length
    ? column[row]
    : blend(column[row], column[row + 1], position - row);
}

/**
 * The same for a column whose values are rows.
 * @param {Numbers[]} rows
 * @param {number} position
 */
function rowAt(rows, position) {
  const row = Math.min(Math.floor(position), rows.length - 1);
  if (position === row || row + 1 >= rows.length) return rows[row];
  return rows[row].map((value, i) => blend(value, rows[row + 1][i], position - row));
}

/**
 * End a path where it gets too far away to draw, keeping the direction in which it left.
 * @type {(x: Numbers, y: Numbers, frame: Frame) => Flat}
 */
function drawable(x, y, frame) {
  for (let i = 1; i < x.length && !frame.log.includes(true); i++) {
    const distance = reach(x[i], y[i], frame);
    if (distance > FAR) {
      /** @param {Numbers} column */
      const cut = (column) => [...column.slice(0, i), blend(column[i - 1], column[i], FAR / distance)];
      return { x: cut(x), y: cut(y) };
    }
  }
  return { x, y };
}

/** @type {WeakMap<Flat, {frame: Frame, line: Flat}>} */
const boundedLines = new WeakMap();

/**
 * A curve whose far points are pulled in to where a canvas can draw them.
 * @type {(data: Flat, frame: Frame) => Flat}
 */
function bounded(data, frame) {
  if (frame.log.includes(true)) return data;
  const known = boundedLines.get(data);
  if (known?.frame === frame) return known.line;
  let line = data;
  data.x.forEach((x, i) => {
    const point = inFrame([x, data.y[i]], frame);
    const distance = Math.max(...point.map(Math.abs));
    if (!(distance > FAR)) return;
    if (line === data) line = { x: data.x.slice(), y: data.y.slice() };
    // On a map the direction matters; on a graph, the x at which the curve leaves.
    const pulled = point.map((value) =>
      frame.equal ? (value * FAR) / distance : Math.max(-FAR, Math.min(FAR, value)),
    );
    [line.x[i], line.y[i]] = inData(pulled, frame);
  });
  boundedLines.set(data, { frame, line });
  return line;
}

/**
 * An arrowhead just inside the frame that points at an outside point: barb, tip, barb.
 * @type {(x: number, y: number, frame: Frame) => number[][]}
 */
export function arrowhead(x, y, frame) {
  const sizes = [frame.width / 2, frame.height / 2];
  const point = inFrame([x, y], frame);
  const distance = frame.equal ? reach(x, y, frame) : 1;
  const onEdge = point.map((value) => Math.max(-1, Math.min(1, value / distance)));
  const [u, v] = frame.equal ? onEdge.map((value, axis) => value * sizes[axis]) : onEdge.map(Math.trunc);
  const tip = onEdge.map((value, axis) => value * (sizes[axis] - 5));
  /** @param {number} turn */
  const barb = (turn) => [Math.cos, Math.sin].map((wave, axis) => tip[axis] - 13 * wave(Math.atan2(v, u) + turn));
  return [barb(0.5), tip, barb(-0.5)].map(([across, up]) => inData([across / sizes[0], up / sizes[1]], frame));
}

/** @type {Record<Exclude<Layer["reveal"], "row">, (data: Flat, position: number, frame: Frame, glyph: string) => Flat>} */
const REVEALS = {
  all: (data, _position, frame, glyph) => (glyph === "Line" ? bounded(data, frame) : data),

  trail({ x, y }, position, frame, glyph) {
    const rows = Math.floor(position) + 1;
    /** @param {Numbers} column */
    const shown = (column) =>
      glyph === "Line" && rows < column.length && position % 1
        ? [...column.slice(0, rows), at(column, position)]
        : column.slice(0, rows);
    return drawable(shown(x), shown(y), frame);
  },

  current: ({ x, y }, position) => (x.length ? { x: [at(x, position)], y: [at(y, position)] } : NOTHING),

  next({ x, y }, position, frame) {
    if (!x.length || reach(at(x, position), at(y, position), frame) > 3) return NOTHING;
    return drawable([at(x, position), at(x, position + 1)], [at(y, position), at(y, position + 1)], frame);
  },

  edge({ x, y }, position, frame) {
    if (!x.length || reach(at(x, position), at(y, position), frame) <= 1) return NOTHING;
    const points = arrowhead(at(x, position), at(y, position), frame);
    return { x: points.map(([u]) => u), y: points.map(([, v]) => v) };
  },

  line({ w0, w1 }, position, frame) {
    if (!w0.length) return NOTHING;
    const [intercept, slope] = [at(w0, position), at(w1, position)];
    const height = frame.y[1] - frame.y[0];
    const [low, high] = [frame.y[0] - height, frame.y[1] + height];
    // A steep line ends where it passes above or below the frame, not at the frame's sides.
    const y = frame.x.map((x) => Math.max(low, Math.min(high, intercept + slope * x)));
    return { x: frame.x.map((x, i) => (slope && (y[i] === low || y[i] === high) ? (y[i] - intercept) / slope : x)), y };
  },

  gaps({ w0, w1, x, y }, position, frame) {
    const [intercept, slope] = [at(w0, position), at(w1, position)];
    /** @param {number} value */
    const onFrame = (value) => Math.max(frame.y[0], Math.min(frame.y[1], value));
    return {
      x: [...x].flatMap((value) => [value, value, NaN]),
      y: [...x].flatMap((value, i) => [y[i], onFrame(intercept + slope * value), NaN]),
    };
  },
};

/** @param {Columns[string]} column @returns {column is Numbers[]} */
const hasRows = (column) => typeof column[0] === "object";

/**
 * @param {Layer} layer
 * @param {Pick<Moment, "position" | "asking">} moment
 * @param {Frame} frame
 * @returns {Columns}
 */
export function revealed({ data, glyph, reveal, spoiler }, { position, asking }, frame) {
  /** @type {(columns: Columns, change: (column: Columns[string]) => Numbers) => Flat} */
  const each = (columns, change) =>
    Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, change(column)]));
  const shown =
    reveal === "row"
      ? each(data, (column) => (hasRows(column) ? rowAt(column, position) : column))
      : REVEALS[reveal](/** @type {Flat} */ (data), position, frame, glyph);
  return spoiler && asking ? each(shown, () => []) : shown;
}
