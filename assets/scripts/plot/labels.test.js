import assert from "node:assert/strict";
import { test } from "node:test";
import { overlap, placeLabels } from "#plot/labels";

const frame = { x: [0, 1], y: [0, 1], log: [false, false], equal: false, left: 50, top: 6, width: 300, height: 200 };
const label = (text, x, y, more) => ({ text, x: [x], y: [y], sides: ["right", "above"], gap: 9, scale: 1, ...more });
const place = (labels, handles = [], position = 0) =>
  placeLabels(labels, handles, position, frame, 1, (text) => 7 * text.length);

test("a lone label takes its first side", () => {
  const [{ x, y, width, leader }] = place([label("Best fit", 0.5, 0.5)]);
  assert.deepEqual([x - width / 2, y, leader], [209, 106, []]);
});

test("labels that crowd anywhere on a phone's plot stay inside it and apart", () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 16807) % 2147483647;
    return seed / 2147483647;
  };
  for (let trial = 0; trial < 300; trial++) {
    const [x, y] = [0.9 * random(), 0.9 * random()];
    const names = ["Plain", "Momentum", "RMSProp", "Adam", "Minimum", "Start: drag me"];
    const placed = place(names.map((name) => label(name, x + 0.1 * random(), y + 0.1 * random())));
    placed.forEach((box, i) => {
      assert.ok(Math.abs(box.x - 200) + box.width / 2 <= 150 && Math.abs(box.y - 106) + box.height / 2 <= 100);
      for (const other of placed.slice(0, i))
        assert.ok(overlap(box, other) < 0.03 * box.width * box.height, `${trial}`);
    });
  }
});

test("a label that had to move away gets a line to its point", () => {
  const placed = place(Array.from({ length: 10 }, (_, i) => label(`Run ${i}`, 0.5, 0.5)));
  const far = placed.filter(({ y }) => Math.abs(y - 106) > 35);
  assert.ok(far.length > 0);
  for (const { leader } of far) assert.ok(Math.hypot(leader[0][0] - 200, leader[0][1] - 106) < 9);
});

test("a label gives way to a handle, and to a fixed label that comes after it", () => {
  const above = ([{ x, y }]) => x === 200 && y < 106;
  assert.ok(above(place([label("Best fit", 0.5, 0.5)], [{ gesture: "move", x: [0.65], y: [0.5] }])));
  assert.ok(above(place([label("Best fit", 0.5, 0.5), label("Fixed", 0.65, 0.5, { fixed: true })])));
});

test("a path's label says when it has left the frame, and a point's is left out", () => {
  const labels = [label("Adam", 0, 0, { x: [0.5, 9], y: [0.5, 0.5] }), label("Far", 9, 9)];
  assert.deepEqual(
    place(labels, [], 1).map(({ text }) => text),
    ["Adam is off the map"],
  );
});
