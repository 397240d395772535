// Where a plot's frame lies on its canvas, the ranges that it shows, and its ticks.
import { linearTicks, logTicks, tickLabels } from "#page/format";
import { FONT } from "#plot/look";

/** @import { Axis } from "#messages" */
/** @import { Frame, Layout, Measure, Plot, Point } from "#plot/types" */

export const TICK_SIZE = 12;
export const TITLE_SIZE = 13.2;

/** @param {boolean} log */
const warps = (log) => (log ? [Math.log, Math.exp] : [Number, Number]);

/**
 * A point in half-frames from the frame's middle, so that the edges are at ±1.
 * @param {number[]} point
 * @param {Frame} frame
 */
export function inFrame(point, frame) {
  return [frame.x, frame.y].map((span, axis) => {
    const [to] = warps(frame.log[axis]);
    const [low, high] = [to(span[0]), to(span[1])];
    return (2 * to(point[axis]) - low - high) / (high - low);
  });
}

/**
 * The inverse of `inFrame`.
 * @param {number[]} point
 * @param {Frame} frame
 */
export function inData(point, frame) {
  return [frame.x, frame.y].map((span, axis) => {
    const [to, back] = warps(frame.log[axis]);
    const [low, high] = [to(span[0]), to(span[1])];
    return back((low + high + point[axis] * (high - low)) / 2);
  });
}

/** @type {(x: number, y: number, frame: Frame) => number} Above 1, a point is outside the frame. */
export const reach = (x, y, frame) => Math.max(...inFrame([x, y], frame).map(Math.abs));

/** @type {(point: number[], frame: Frame) => Point} */
export function toPixel(point, frame) {
  const [u, v] = inFrame(point, frame);
  return [frame.left + (frame.width * (1 + u)) / 2, frame.top + (frame.height * (1 - v)) / 2];
}

/** @type {(pixel: number[], frame: Frame) => number[]} */
export const fromPixel = ([x, y], frame) =>
  inData([(2 * (x - frame.left)) / frame.width - 1, 1 - (2 * (y - frame.top)) / frame.height], frame);

/**
 * The ranges that show the wanted frame in a box of pixels.
 * @param {Plot["frame"]} wanted
 * @param {Pick<Frame, "left" | "top" | "width" | "height" | "log">} box
 * @returns {Frame}
 */
export function ranges({ x, y, equal, keep }, box) {
  /** @type {(x: Point, y: Point) => Frame} */
  const fit = (x, y) => {
    const unit = Math.max((x[1] - x[0]) / box.width, (y[1] - y[0]) / box.height);
    /** @type {(span: Point, pixels: number) => Point} */
    const widen = ([low, high], pixels) => [(low + high - unit * pixels) / 2, (low + high + unit * pixels) / 2];
    return { ...box, equal, x: equal ? widen(x, box.width) : x, y: equal ? widen(y, box.height) : y };
  };
  const frame = fit(x, y);
  if (keep.every(([u, v]) => reach(u, v, frame) <= 1.001)) return frame;
  /** @type {(span: Point, axis: number) => Point} */
  const cover = (span, axis) => {
    const [to, back] = warps(box.log[axis]);
    const values = [...span, ...keep.map((point) => point[axis])].map((value) => to(value));
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return [back(low - 0.06 * (high - low)), back(high + 0.06 * (high - low))];
  };
  return fit(cover(x, 0), cover(y, 1));
}

/**
 * @param {Axis} axis
 * @param {Point} span
 * @param {number} room the axis's length, in heights of its type
 * @param {boolean} level whether the labels stand side by side
 * @returns {[number, string][]}
 */
function ticksOf(axis, [low, high], room, level) {
  if (!axis.visible) return [];
  if (axis.ticks) return axis.ticks.filter(([place]) => low <= place && place <= high);
  /** @param {number[]} places */
  const crowded = (places) =>
    level && places.length * (0.55 * Math.max(...tickLabels(places).map((text) => text.length)) + 0.5) > room;
  let count = Math.min(5, Math.max(3, Math.floor(room / (level ? 4 : 2))));
  let places = axis.log ? logTicks(low, high) : linearTicks(low, high, count);
  while (!axis.log && count > 2 && crowded(places)) places = linearTicks(low, high, --count);
  return tickLabels(places, axis.log).map((text, i) => [places[i], text]);
}

/**
 * The margins are decided here. BokehJS would fit them to the ticks that it last drew, which
 * depend on the margins in turn, and so the picture would depend on the one before.
 * @param {Pick<Plot, "x" | "y" | "frame">} plot
 * @param {Point} size the canvas's
 * @param {number} zoom
 * @param {Measure} measure
 * @returns {Layout}
 */
export function layOut({ x, y, frame: wanted }, size, zoom, measure) {
  const titles = [x, y].map((axis) => (axis.visible ? axis.label : ""));
  const [under, beside] = titles.map((title) => (title ? 6 + Math.ceil(16 * zoom) : 0));
  const lines = Math.max(1, ...(x.ticks ?? []).map(([, text]) => text.split("\n").length));
  const bottom = x.visible && x.ticks?.length !== 0 ? 9 + Math.ceil(15 * zoom * lines) + under : 2 + under;
  const [top, right, type] = [6, 8, TICK_SIZE * zoom];
  for (let left = Math.round((y.visible ? 50 : 8) * zoom); ; ) {
    const [width, height] = [Math.max(size[0] - left - right, 1), Math.max(size[1] - top - bottom, 1)];
    const frame = ranges(wanted, { left, top, width, height, log: [x.log, y.log] });
    const ticks = [ticksOf(x, frame.x, width / type, true), ticksOf(y, frame.y, height / type, false)];
    const texts = ticks[1].flatMap(([, text]) => text.split("\n"));
    const needed = beside + Math.ceil(Math.max(0, ...texts.map((text) => 9 + measure(text, `${type}px ${FONT}`))));
    if (needed <= left) return { ...frame, size, ticks, titles };
    left = needed;
  }
}
