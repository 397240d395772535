import assert from "node:assert/strict";
import { test } from "node:test";
import { parseAngle, project, turned } from "#plot/projection";

const corners = { x: [0, 1, 0, 0], y: [0, 0, 1, 0], z: [0, 0, 0, 1] };
/** Where the three unit vectors point on the screen. */
function axes(turn, tilt) {
  const { x, y } = project({ layers: [{ data: corners }], labels: [] }, { turn, tilt }).layers[0].data;
  return [x, y].map((column) => [1, 2, 3].map((i) => column[i] - column[0]));
}
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const near = (a, b) =>
  assert.ok(
    a.flat().every((value, i) => Math.abs(value - b.flat()[i]) < 1e-12),
    `${a} is not ${b}`,
  );

test("from above it is the map, and from the side the height", () => {
  near(axes(0, 90), [
    [1, 0, 0],
    [0, 1, 0],
  ]);
  near(axes(0, 0), [
    [1, 0, 0],
    [0, 0, 1],
  ]);
});

test("no angle stretches or shears", () => {
  for (let turn = -350; turn < 360; turn += 47) {
    const [across, up] = axes(turn, Math.abs(turn) / 4);
    near([dot(across, across), dot(up, up), dot(across, up)], [1, 1, 0]);
  }
});

test("facets and labels land where points do, and facets keep their shades", () => {
  const facets = { xs: [corners.x], ys: [corners.y], zs: [corners.z], alpha: [0.3] };
  const { layers, labels } = project(
    { layers: [{ data: corners }, { data: facets }], labels: [corners] },
    parseAngle(""),
  );
  assert.deepEqual(layers[1].data, { xs: [layers[0].data.x], ys: [layers[0].data.y], alpha: [0.3] });
  assert.deepEqual(labels[0].y, layers[0].data.y);
});

test("a link's angle is read as far as it makes sense, and the tilt stays between 0 and 90", () => {
  assert.deepEqual(parseAngle("15,38"), { turn: 15, tilt: 38 });
  assert.deepEqual(parseAngle("x,200"), parseAngle(""));
  assert.deepEqual(turned({ turn: 355, tilt: 88 }, 8, 5), { turn: 3, tilt: 90 });
});
