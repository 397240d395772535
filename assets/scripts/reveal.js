// A layer's columns at a position in the run. Between two steps, Play glides from one to the next.
// The kinds are listed in app/plots/plot.py.

const NOTHING = { x: [], y: [], angle: [] };
const FAR = 1000; // frames away; a canvas cannot draw to points much further out

/** A column's value at a position, which may lie between two rows or past the last. */
export function at(column, position) {
  const row = Math.min(Math.floor(position), column.length - 1);
  const part = position - row;
  return part === 0 || row === column.length - 1 ? column[row] : column[row] + part * (column[row + 1] - column[row]);
}

/** How many half-frames a point lies from the frame's middle. Above 1 it is outside. */
export function reach(x, y, { x: [left, right], y: [bottom, top], log }) {
  const [value, low, high] = log ? [y, bottom, top].map(Math.log) : [y, bottom, top];
  return Math.max(Math.abs((2 * x - left - right) / (right - left)), Math.abs((2 * value - low - high) / (high - low)));
}

/** End a path where it gets too far away to draw, keeping the direction in which it left. */
function drawable(x, y, frame) {
  for (let i = 1; i < x.length; i++) {
    const distance = reach(x[i], y[i], frame);
    if (distance > FAR && !frame.log) {
      const share = FAR / distance;
      const cut = (column) => [...column.slice(0, i), column[i - 1] + share * (column[i] - column[i - 1])];
      return { x: cut(x), y: cut(y) };
    }
  }
  return { x, y };
}

/** The point of the frame's edge on the way to an outside point, and the angle toward it. */
export function edgePoint(x, y, frame) {
  const [to, back] = frame.log ? [Math.log, Math.exp] : [Number, Number];
  const [low, high] = frame.y.map(to);
  const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));
  let u = (2 * x - frame.x[0] - frame.x[1]) / (frame.x[1] - frame.x[0]);
  let v = (2 * to(y) - low - high) / (high - low);
  const distance = frame.equal ? Math.max(Math.abs(u), Math.abs(v)) : 1;
  [u, v] = [u / distance, v / distance];
  const angle = frame.equal ? Math.atan2(v * frame.height, u * frame.width) : Math.atan2(Math.trunc(v), Math.trunc(u));
  [u, v] = [clamp(u, 1 - 22 / frame.width), clamp(v, 1 - 22 / frame.height)];
  return {
    x: (frame.x[0] + frame.x[1] + u * (frame.x[1] - frame.x[0])) / 2,
    y: back((low + high + v * (high - low)) / 2),
    angle: angle - Math.PI / 2,
  };
}

export const reveal = {
  all: (data, position, frame, glyph) => (glyph === "Line" && frame.equal ? drawable(data.x, data.y, frame) : data),

  trail({ x, y }, position, frame, glyph) {
    const rows = Math.floor(position) + 1;
    const shown = (column) => (glyph === "Line" && rows < column.length && position % 1
      ? [...column.slice(0, rows), at(column, position)]
      : column.slice(0, rows));
    return drawable(shown(x), shown(y), frame);
  },

  current: ({ x, y }, position) => (x.length ? { x: [at(x, position)], y: [at(y, position)] } : NOTHING),

  next({ x, y }, position, frame) {
    if (!x.length || reach(at(x, position), at(y, position), frame) > 3) return NOTHING;
    const ends = (column) => [at(column, position), at(column, position + 1)];
    return drawable(ends(x), ends(y), frame);
  },

  edge({ x, y }, position, frame) {
    if (!x.length || reach(at(x, position), at(y, position), frame) <= 1) return NOTHING;
    const point = edgePoint(at(x, position), at(y, position), frame);
    return { x: [point.x], y: [point.y], angle: [point.angle] };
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
