import assert from "node:assert/strict";
import { test } from "node:test";
import { keyOf } from "#plot/key";

const line = (name, role, more) => ({ name, role, shape: "line", dash: "solid", x: [1], y: [2], more: {}, ...more });
const texts = (series, labels = []) => keyOf({ series, layers: [], figure: "[]" }, labels, 0).map(({ text }) => text);

test("the key names what is shown and has no label of its own", () => {
  const series = [line("Plain", "second"), line("Adam", "fourth"), line("Kept", "kept", { x: [], y: [] })];
  assert.deepEqual(texts(series, ["Plain is off the map", "Adam, Momentum"]), ["Adam"]);
});

test("series that look the same share an entry", () => {
  assert.deepEqual(texts([..."abcde"].map((name) => line(name, "lasso"))), ["a, b, c and 2 more"]);
});

test("a hollow point has a hollow swatch", () => {
  const points = line("No", "ink", { shape: "points" });
  const figure = JSON.stringify([["Scatter", { fill_color: "surface", line_color: "ink" }]]);
  const [{ swatch }] = keyOf({ series: [points], layers: [{ glyph: "Scatter", data: points }], figure }, [], 0);
  assert.deepEqual([swatch.fill, swatch.line], ["surface", "ink"]);
});
