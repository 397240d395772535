// Gives each label a place that is inside the frame, near its point, and clear of the others.
import { reach, toPixel } from "#plot/frame";
import { FONT } from "#plot/look";
import { arrowhead, at } from "#plot/reveal";

/** @import { Handle, Label } from "#messages" */
/** @import { Frame, Look, Measure, Point } from "#plot/types" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box its middle and its size */
/** @typedef {Box & {text: string, role: string, scale: number, leader: Point[]}} Placed */

/** @type {Record<string, Point>} */
const SIDES = { right: [1, 0], left: [-1, 0], above: [0, -1], below: [0, 1], center: [0, 0] };
// Sides and corners, and then so many lines of text further up or down.
const AROUND = [0, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7].flatMap((row) =>
  [1, -1, 0].flatMap((u) => (row ? [-row, row] : u ? [0] : []).map((v) => [u, v])),
);
const HANDLE = 27; // pixels across the part of a handle's ring that text must avoid
const TEXT_ON_TEXT = 20; // times as bad as text on a point
const ROUNDS = 3;

/** @param {number} zoom */
export const labelFont = (zoom) => `bold ${13 * zoom}px ${FONT}`;

/** @type {(a: Box, b: Box) => number} The area that two boxes share. */
export function overlap(a, b) {
  const width = Math.min(a.x + a.width / 2, b.x + b.width / 2) - Math.max(a.x - a.width / 2, b.x - b.width / 2);
  const height = Math.min(a.y + a.height / 2, b.y + b.height / 2) - Math.max(a.y - a.height / 2, b.y - b.height / 2);
  return Math.max(width, 0) * Math.max(height, 0);
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => (low > high ? (low + high) / 2 : Math.max(low, Math.min(high, value)));

/**
 * A label's text and the pixel that it names, unless it is not shown.
 * @param {Label} label
 * @param {number} position
 * @param {Frame} frame
 */
function anchorOf(label, position, frame) {
  let [x, y] = [at(label.x, position), at(label.y, position)];
  let { text } = label;
  if (!text || !Number.isFinite(x + y)) return [];
  if (reach(x, y, frame) > 1.001) {
    if (label.x.length === 1) return [];
    [x, y] = arrowhead(x, y, frame)[1];
    text += " is off the map";
  }
  return [{ label, text, pixel: toPixel([x, y], frame) }];
}

/**
 * A line from a point to a label that had to move away from it.
 * @type {(point: Point, box: Box, gap: number) => Point[]}
 */
function leader([x, y], box, gap) {
  const end = /** @type {Point} */ ([
    clamp(x, box.x - box.width / 2, box.x + box.width / 2),
    clamp(y, box.y - box.height / 2, box.y + box.height / 2),
  ]);
  const length = Math.hypot(end[0] - x, end[1] - y);
  const share = (0.7 * gap) / length;
  return length < gap + 0.6 * box.height ? [] : [[x + share * (end[0] - x), y + share * (end[1] - y)], end];
}

/**
 * Labels take their best place in turn, and then again with all the others in place.
 * @param {Label[]} labels with their slots filled
 * @param {Handle[]} handles
 * @param {number} position
 * @param {Frame} frame
 * @param {number} zoom
 * @param {Measure} measure
 * @returns {Placed[]}
 */
export function placeLabels(labels, handles, position, frame, zoom, measure) {
  const anchors = labels.flatMap((label) => anchorOf(label, position, frame));
  /** @type {(pixel: Point, size: number) => Box} */
  const square = ([x, y], size) => ({ x, y, width: size, height: size });
  const points = [
    ...anchors.map(({ label, pixel }) => square(pixel, 1.4 * Math.min(label.gap, 12) * zoom)),
    ...handles
      .filter(({ gesture, subtle }) => gesture && !subtle)
      .flatMap(({ x, y }) => Array.from(x, (_, i) => square(toPixel([x[i], y[i]], frame), HANDLE))),
  ].filter(({ x, y }) => Number.isFinite(x + y));

  const choices = anchors.map(({ label, text, pixel }) => {
    const [width, height] = [measure(text, labelFont(zoom * label.scale)) + 4, 16 * zoom * label.scale];
    const preferred = label.sides.map((side) => SIDES[side]);
    return (label.fixed ? preferred.slice(0, 1) : [...preferred, ...AROUND]).map(([u, v]) => {
      const gap = label.gap * zoom * (u && v ? 0.7 : 1);
      const [x, y] = [u * (gap + width / 2), Math.sign(v) * (gap + height * (Math.abs(v) - 0.5))];
      return {
        x: clamp(pixel[0] + x, frame.left + width / 2 + 2, frame.left + frame.width - width / 2 - 2),
        y: clamp(pixel[1] + y, frame.top + height / 2 + 1, frame.top + frame.height - height / 2 - 1),
        width,
        height,
      };
    });
  });

  /** @type {(Box | null)[]} */
  const boxes = choices.map((places) => (places.length === 1 ? places[0] : null));
  for (let round = 0, moved = true; moved && round < ROUNDS; round++) {
    moved = false;
    choices.forEach((places, i) => {
      let [best, least] = [places[0], Infinity];
      for (let rank = 0; rank < Math.min(places.length, least); rank++) {
        let cost = rank;
        for (const point of points) cost += overlap(places[rank], point) / zoom ** 2;
        for (const [j, box] of boxes.entries())
          if (box && j !== i) cost += (TEXT_ON_TEXT * overlap(places[rank], box)) / zoom ** 2;
        if (cost < least) [best, least] = [places[rank], cost];
      }
      moved ||= best !== boxes[i];
      boxes[i] = best;
    });
  }
  return anchors.map(({ label, text, pixel }, i) => {
    const box = boxes[i] ?? choices[i][0];
    const { role, scale } = label;
    return { ...box, text, role, scale, leader: label.fixed ? [] : leader(pixel, box, label.gap * zoom) };
  });
}

/**
 * Each has a halo, so that it can be read over a line.
 * @param {CanvasRenderingContext2D} context
 * @param {Placed[]} placed
 * @param {Look} look
 */
export function paintLabels(context, placed, { colors, zoom }) {
  context.save();
  for (const { leader, role } of placed) {
    if (!leader.length) continue;
    Object.assign(context, { strokeStyle: colors[role], lineWidth: 0.8 * zoom });
    context.beginPath();
    context.moveTo(...leader[0]);
    context.lineTo(...leader[1]);
    context.stroke();
  }
  Object.assign(context, { textAlign: "center", textBaseline: "alphabetic" });
  Object.assign(context, { strokeStyle: colors.surface, lineWidth: 3 * zoom, lineJoin: "round" });
  const drop = 4.5 * zoom; // from the middle to the baseline
  for (const paint of [context.strokeText, context.fillText]) {
    for (const { text, role, scale, x, y } of placed) {
      Object.assign(context, { font: labelFont(zoom * scale), fillStyle: colors[role] });
      paint.call(context, text, x, y + drop * scale);
    }
  }
  context.restore();
}
