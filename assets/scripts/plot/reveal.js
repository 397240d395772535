// A layer's columns at a position in the run. Between two steps, Play glides from one to the next.
// The kinds are listed in app/plots/plot.py.

const NOTHING = { x: [], y: [] };
const FAR = 1000; // frames away; a canvas cannot draw to points much further out

/** A column's value at a position, which may lie between two rows or past the last. */
export function at(column, position) {
  const row = Math.min(Math.floor(position), column.length - 1);
  const part = position - row;
  const [from, to] = [column[row], column[row + 1]];
  if (part === 0 || to === undefined) return from;
  const blend = (a, b) => (Number.isNaN(b) ? a : a + part * (b - a));
  return typeof from === "number" ? blend(from, to) : from.map((value, i) => blend(value, to[i]));
}

const warps = (log) => (log ? [Math.log, Math.exp] : [Number, Number]);

/** A point in half-frames from the frame's middle, so that the edges are at ±1. */
function inFrame(point, frame) {
  return [frame.x, frame.y].map((span, axis) => {
    const [value, low, high] = [point[axis], ...span].map(warps(frame.log[axis])[0]);
    return (2 * value - low - high) / (high - low);
  });
}

function inData(point, frame) {
  return [frame.x, frame.y].map((span, axis) => {
    const [to, back] = warps(frame.log[axis]);
    const [low, high] = span.map(to);
    return back((low + high + point[axis] * (high - low)) / 2);
  });
}

/** Above 1, a point is outside the frame. */
export const reach = (x, y, frame) => Math.max(...inFrame([x, y], frame).map(Math.abs));

/** End a path where it gets too far away to draw, keeping the direction in which it left. */
function drawable(x, y, frame) {
  for (let i = 1; i < x.length; i++) {
    const distance = reach(x[i], y[i], frame);
    if (distance > FAR && !frame.log.includes(true)) {
      const share = FAR / distance;
      const cut = (column) => [...column.slice(0, i), column[i - 1] + share * (column[i] - column[i - 1])];
      return { x: cut(x), y: cut(y) };
    }
  }
  return { x, y };
}

const boundedLines = new WeakMap();

/** A curve whose far points are pulled in to where a canvas can draw them. */
function bounded(data, frame) {
  const known = boundedLines.get(data);
  if (known?.frame === frame) return known.line;
  let line = data;
  data.x.forEach((x, i) => {
    const point = inFrame([x, data.y[i]], frame);
    const distance = Math.max(...point.map(Math.abs));
    if (!(distance > FAR) || frame.log.includes(true)) return;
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

/** An arrowhead just inside the frame that points at an outside point: barb, tip, barb. */
export function arrowhead(x, y, frame) {
  const sizes = [frame.width / 2, frame.height / 2];
  const point = inFrame([x, y], frame);
  const distance = frame.equal ? reach(x, y, frame) : 1;
  const onEdge = point.map((value) => Math.max(-1, Math.min(1, value / distance)));
  const [u, v] = frame.equal ? onEdge.map((value, axis) => value * sizes[axis]) : onEdge.map(Math.trunc);
  const tip = onEdge.map((value, axis) => value * (sizes[axis] - 5));
  const barb = (turn) => [Math.cos, Math.sin].map((wave, axis) => tip[axis] - 13 * wave(Math.atan2(v, u) + turn));
  return [barb(0.5), tip, barb(-0.5)].map((pixels) =>
    inData(
      pixels.map((value, axis) => value / sizes[axis]),
      frame,
    ),
  );
}

export const reveal = {
  all: (data, position, frame, glyph) => (glyph === "Line" ? bounded(data, frame) : data),

  trail({ x, y }, position, frame, glyph) {
    const rows = Math.floor(position) + 1;
    const shown = (column) =>
      glyph === "Line" && rows < column.length && position % 1
        ? [...column.slice(0, rows), at(column, position)]
        : column.slice(0, rows);
    return drawable(shown(x), shown(y), frame);
  },

  current: ({ x, y }, position) => (x.length ? { x: [at(x, position)], y: [at(y, position)] } : NOTHING),

  row: (data, position) =>
    Object.fromEntries(
      Object.entries(data).map(([name, column]) => [
        name,
        typeof column[0] === "object" ? at(column, position) : column,
      ]),
    ),

  next({ x, y }, position, frame) {
    if (!x.length || reach(at(x, position), at(y, position), frame) > 3) return NOTHING;
    const ends = (column) => [at(column, position), at(column, position + 1)];
    return drawable(ends(x), ends(y), frame);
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
    const onFrame = (value) => Math.max(frame.y[0], Math.min(frame.y[1], value));
    return {
      x: [...x].flatMap((value) => [value, value, NaN]),
      y: [...x].flatMap((value, i) => [y[i], onFrame(intercept + slope * value), NaN]),
    };
  },
};
