import assert from "node:assert/strict";
import { test } from "node:test";
import { spotAt, spotsOf, wordsOf } from "#plot/readout-points";

const frame = { x: [0, 10], y: [0, 10], log: [false, false], left: 0, top: 0, width: 500, height: 500 };
const axis = (label, more) => ({ label, title: "", categories: [], visible: true, ...more });
/** What a pointer at (x, y) reads of one series. */
function read([x, y], series, layer, { position = 1, asking = false, axes } = {}) {
  const plot = {
    x: axis("a"),
    y: axis("b"),
    series: [{ name: "Run", shape: "line", more: {}, by_step: false, layer: 0, ...series }],
    layers: [layer],
    ...axes,
  };
  const moment = { position, asking, readings: { step: position } };
  const spot = spotAt(spotsOf(plot, moment, frame), [50 * x, 500 - 50 * y]);
  return spot && wordsOf(spot, plot, moment.readings).join("; ");
}
const path = { x: [1, 5, 9], y: [1, 5, 1], more: { loss: [30, 20, 10] } };

test("a path can be read as far as the player has revealed it, and not while Predict asks", () => {
  const trail = { reveal: "trail" };
  assert.equal(read([4, 4], path, trail), "Run · step 1; a: 5; b: 5; loss: 20");
  assert.equal(read([9, 1], path, trail), undefined);
  assert.equal(read([9, 1], path, trail, { position: 2 }), "Run · step 2; a: 9; b: 1; loss: 10");
  assert.equal(read([5, 5], path, trail, { asking: true }), undefined);
  assert.equal(read([1, 1], path, { reveal: "current" }), undefined);
});

test("a fitted line is read on its equation, beyond the two points that give it", () => {
  const line = {
    x: [0, 1],
    y: [
      [0, 0],
      [2, 2.5],
    ],
    by_step: true,
  };
  assert.equal(read([8, 6], line, { reveal: "line" }), "Run; a: 8.00; b: 6.00");
  assert.equal(read([8, 2], line, { reveal: "line" }), undefined);
});

test("a rule gives only the value that it marks", () => {
  assert.equal(read([3, 4], { x: [0, 10], y: [4, 4] }, { reveal: "all" }), "Run; b: 4");
});

test("a bar answers where it is drawn, with its category", () => {
  const bars = { shape: "bars", x: [0, 1], y: [3, 8] };
  const layer = { glyph: "Quad", reveal: "all", data: { left: [0, 1.2], right: [0.5, 1.9] } };
  const axes = { x: axis("feature", { categories: ["age", "bmi"] }) };
  assert.equal(read([1.8, 4], bars, layer, { axes }), "Run; feature: bmi; b: 8");
});

test("on a symlog axis a point is found where it is drawn, and gives its true value", () => {
  const point = { shape: "points", x: [2], y: [1000] };
  const axes = { y: axis("b", { symlog: true }) };
  assert.equal(read([2, Math.asinh(1000)], point, { reveal: "all" }, { axes }), "Run; a: 2; b: 1,000");
});
