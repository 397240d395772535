import assert from "node:assert/strict";
import { test } from "node:test";
import { fromPixel, layOut, ranges, reach, toPixel } from "#plot/frame";
import { pointAt } from "#plot/handles";

const box = { left: 50, top: 6, width: 400, height: 200, log: [false, false] };
const wanted = { x: [0, 1], y: [0, 1], equal: false, keep: [] };
const axis = { label: "x", log: false, visible: true, ticks: null };
const measure = (text) => 7 * text.length;

test("an equal frame has one unit on both axes, and shows all that is wanted", () => {
  const { x, y } = ranges({ ...wanted, equal: true }, box);
  assert.deepEqual([...x, ...y], [-0.5, 1.5, 0, 1]);
});

test("a frame grows only for a point to keep that would fall outside", () => {
  assert.deepEqual(ranges({ ...wanted, keep: [[1, 0.5]] }, box).x, [0, 1]);
  const grown = ranges({ ...wanted, y: [1, 10], keep: [[3, 1e-3]] }, { ...box, log: [false, true] });
  assert.ok(reach(3, 1e-3, grown) < 1 && reach(0, 10, grown) < 1 && grown.y[0] > 0);
});

test("points and pixels convert both ways, on a log axis too", () => {
  const frame = ranges({ ...wanted, y: [1, 100] }, { ...box, log: [false, true] });
  const rounded = (values) => values.map((value) => Number(value.toFixed(9)));
  assert.deepEqual(rounded(toPixel([0.25, 10], frame)), [150, 106]);
  assert.deepEqual(rounded(fromPixel([450, 6], frame)), [1, 100]);
  assert.deepEqual(pointAt([183.4, 106], frame), [0.334, 10]);
});

test("the left margin makes room for the longest tick", () => {
  const named = (text) =>
    layOut({ x: axis, y: { ...axis, ticks: [[0.5, text]] }, frame: wanted }, [500, 300], 1, measure);
  assert.equal(named("a").left, 50);
  const { left, width } = named("a long name of a feature");
  assert.ok(left > measure("a long name of a feature") && left + width < 500);
});

test("a narrow axis has fewer ticks", () => {
  const frame = { ...wanted, x: [0.1001, 0.1009] };
  const count = (width) => layOut({ x: axis, y: axis, frame }, [width, 300], 1, measure).ticks[0].length;
  assert.ok(count(170) < count(600));
});
