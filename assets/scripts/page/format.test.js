import assert from "node:assert/strict";
import { test } from "node:test";
import { exact, linearTicks, logTicks, parseTyped, printable, short, tickLabels, twoDecimals } from "#page/format";

test("numbers are rounded for reading, and 99.96 is not 100", () => {
  const numbers = [0, -0, 0.61, -1234.5, 0.99999, 1.4e-11, 6.88e21, 500, 99.96, 99.995];
  assert.equal(
    numbers.map((value) => short(value)).join(" "),
    "0 0 0.610 −1,230 1.00 1.40×10⁻¹¹ 6.88×10²¹ 500 99.96 99.995",
  );
});

test("two decimals round ties away from 0, and never give −0.00", () => {
  assert.deepEqual([1.005, -1.005, -0.001, 1234.5].map(twoDecimals), ["1.01", "−1.01", "0.00", "1,235"]);
});

test("exact lists keep every digit, in short lines", () => {
  const values = Array.from({ length: 40 }, (_, i) => Math.sin(i));
  const text = exact(Float64Array.from(values));
  assert.deepEqual(JSON.parse(text.replace(/,\s*]/, "]")), values);
  assert.ok(text.split("\n").every((line) => line.length <= 88));
});

test("a typed number may have a decimal comma or a percent sign", () => {
  assert.deepEqual(["0,3", "0,125", " −2.5e1 ", "7%", ".5"].map(parseTyped), [0.3, 0.125, -25, 0.07, 0.5]);
  for (const text of ["", "1,000", "0x10", "1e999", "1,2,3", "%", "two"])
    assert.ok(Number.isNaN(parseTyped(text)), text);
});

test("ticks are round, evenly spaced and inside the axis, at any scale", () => {
  assert.deepEqual(linearTicks(-0.05, 0.95, 5), [0, 0.2, 0.4, 0.6, 0.8]);
  for (let power = -12; power <= 12; power += 0.37) {
    const [low, high] = [-0.3 * 10 ** power, 1.1 * 10 ** power];
    const places = linearTicks(low, high, 5);
    assert.ok(places.length >= 3 && places.length <= 8 && places[0] >= low && places.at(-1) <= high);
    assert.match((places[1] - places[0]).toExponential(6), /^[125]\.0+e/);
    assert.equal(new Set(tickLabels(places)).size, places.length);
  }
  assert.deepEqual(logTicks(0.005, 200), [0.01, 0.1, 1, 10, 100]);
});

test("tick labels are short", () => {
  assert.deepEqual(tickLabels([-20000, 1e-13, 20000]), ["−20k", "0", "20k"]);
  assert.deepEqual(tickLabels([1e-6, 0.01, 1e6], true), ["10⁻⁶", "0.01", "1M"]);
});

test("text for a file has no control character", () => {
  assert.equal(printable("a\u0001ñ\n[\u200b["), "a\ufffdñ\n[[");
});
