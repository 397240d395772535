// Puts each label on the first of its sides that is inside the frame and clear of the others.

import { fill } from "#page/slots";
import { arrowhead, at, reach } from "#plot/reveal";

const SIDES = { right: [1, 0], left: [-1, 0], above: [0, -1], below: [0, 1], center: [0, 0] };
const font = (look) => `bold ${13 * look.zoom}px Inter, system-ui, sans-serif`;
const ruler = document.createElement("canvas").getContext("2d");

function overlap(a, b) {
  const width = Math.min(a.x + a.w / 2, b.x + b.w / 2) - Math.max(a.x - a.w / 2, b.x - b.w / 2);
  const height = Math.min(a.y + a.h / 2, b.y + b.h / 2) - Math.max(a.y - a.h / 2, b.y - b.h / 2);
  return Math.max(width, 0) * Math.max(height, 0);
}

/** Each label's text, role and middle pixel. `look` gives the theme's colors and the size of its type. */
export function placeLabels(labels, { position, readings }, frame, figure, look) {
  ruler.font = font(look);
  const { left, right, top, bottom } = figure.box;
  const anchors = labels.flatMap((label) => {
    let [x, y] = [at(label.x, position), at(label.y, position)];
    let text = fill(label.text, readings);
    if (!text || !Number.isFinite(x + y)) return [];
    if (reach(x, y, frame) > 1.001) {
      if (label.x.length === 1) return [];
      [x, y] = arrowhead(x, y, frame)[1];
      text += " is off the map";
    }
    const size = 1.5 * label.gap * look.zoom;
    return [{ label, text, x: figure.xScale.compute(x), y: figure.yScale.compute(y), w: size, h: size }];
  });

  const taken = [...anchors];
  return anchors.map((anchor) => {
    const [w, h] = [ruler.measureText(anchor.text).width + 4, 16 * look.zoom];
    const preferred = anchor.label.sides.map((side) => SIDES[side]);
    const corners = [
      [1, -1],
      [-1, -1],
      [1, 1],
      [-1, 1],
    ];
    const further = [2, 3, 4].flatMap((rows) => [
      [preferred[0][0], -rows],
      [preferred[0][0], rows],
    ]);
    let best;
    for (const [rank, [u, v]] of (anchor.label.fixed
      ? preferred.slice(0, 1)
      : [...preferred, ...corners, ...further]
    ).entries()) {
      const gap = anchor.label.gap * look.zoom * (u && v ? 0.7 : 1);
      const rise = Math.sign(v) * (gap + h * (Math.abs(v) - 0.5));
      const box = {
        x: Math.max(left + w / 2 + 2, Math.min(right - w / 2 - 2, anchor.x + u * (gap + w / 2))),
        y: Math.max(top + h / 2 + 1, Math.min(bottom - h / 2 - 1, anchor.y + rise)),
        w,
        h,
      };
      box.cost = taken.reduce((sum, other) => sum + overlap(box, other), rank);
      if (!best || box.cost < best.cost) best = box;
      if (best.cost <= rank + 1) break; // No later side can cost less.
    }
    taken.push(best);
    return { text: anchor.text, role: anchor.label.role, x: best.x, y: best.y };
  });
}

/** Each has a halo, so that it can be read over a line. */
export function paintLabels(ctx, placed, look) {
  ctx.save();
  Object.assign(ctx, { font: font(look), textAlign: "center", textBaseline: "alphabetic", lineJoin: "round" });
  Object.assign(ctx, { strokeStyle: look.colors.surface, lineWidth: 3 * look.zoom });
  const drop = 4.5 * look.zoom; // from the middle to the baseline
  for (const { text, x, y } of placed) ctx.strokeText(text, x, y + drop);
  for (const { text, role, x, y } of placed) {
    ctx.fillStyle = look.colors[role];
    ctx.fillText(text, x, y + drop);
  }
  ctx.restore();
}
