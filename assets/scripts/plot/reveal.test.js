import assert from "node:assert/strict";
import { test } from "node:test";
import { reach } from "#plot/frame";
import { at, revealed } from "#plot/reveal";

const frame = { x: [0, 10], y: [0, 10], log: [false, false], equal: true, left: 0, top: 0, width: 200, height: 200 };
const path = { x: [0, 2, 4], y: [0, 1, 30] };
const show = (reveal, data, position, glyph = "Line") => revealed({ reveal, data, glyph }, { position }, frame);

test("a value glides between rows, stops at the last, and does not glide toward a gap", () => {
  assert.deepEqual([at([0, 4], 0.25), at([0, 4], 7), at([3, NaN], 0.5)], [1, 4, 3]);
});

test("a trail's line reaches the position, and its dots only the step", () => {
  assert.deepEqual(show("trail", path, 1.5).x, [0, 2, 3]);
  assert.deepEqual(show("trail", path, 1.5, "Scatter").x, [0, 2]);
});

test("a path that diverges is cut where a canvas can draw it, in its own direction", () => {
  const { x, y } = show("trail", { x: [0, 1e200, -1e300], y: [0, 2e200, 0] }, 2);
  assert.equal(x.length, 2);
  assert.ok(x[1] > 10 && x[1] < 1e5 && Math.abs(y[1] / x[1] - 2) < 1e-9);
});

test("columns with rows follow the step, and others stay", () => {
  assert.deepEqual(
    show(
      "row",
      {
        x: [1, 2],
        y: [
          [0, 0],
          [2, 4],
        ],
      },
      0.5,
    ),
    { x: [1, 2], y: [1, 2] },
  );
});

test("an arrowhead shows inside the frame only while the point is outside", () => {
  assert.deepEqual(show("edge", path, 1).x, []);
  const { x, y } = show("edge", path, 2);
  assert.ok(x.every((value, i) => reach(value, y[i], frame) < 1) && y[1] > Math.max(y[0], y[2]));
});

test("a fitted line stays on its equation however steep, and gaps end on it", () => {
  const { x, y } = show("line", { w0: [-5e6], w1: [1e6] }, 0);
  assert.ok(x.every((value, i) => Math.abs(1e6 * value - 5e6 - y[i]) < 1e-6 && Math.abs(y[i]) <= 20));
  assert.deepEqual(show("gaps", { w0: [1], w1: [2], x: [3], y: [4] }, 0).y, [4, 7, NaN]);
});

test("a spoiler is empty while Predict asks", () => {
  const layer = { reveal: "all", data: path, glyph: "Line", spoiler: true };
  assert.deepEqual(revealed(layer, { position: 0, asking: true }, frame), { x: [], y: [] });
});
