import assert from "node:assert/strict";
import { test } from "node:test";
import { parseAngle, project, turned, viewOf } from "#plot/projection";
import { facetsOf } from "#plot/surface";

const solid = { x: [-4, 4], y: [-3, 3], z: [10, 20], reach: 1, stretch: 1 };
const frame = { x: [-1.25, 1.25], y: [-1, 1], width: 500, height: 400 };
const view = (turn, tilt) => viewOf(solid, { turn, tilt }, frame, 1);
/** Where the three axes point on the screen. */
function axes(turn, tilt) {
  const { rotate } = view(turn, tilt);
  const origin = rotate(0, 0, 10);
  const ends = [rotate(1, 0, 10), rotate(0, 1, 10), rotate(0, 0, 11)].map((end) => end.map((v, i) => v - origin[i]));
  const lengths = [0.2, 0.2, Math.hypot(...ends[2])];
  return [0, 1].map((i) => ends.map((end, axis) => end[i] / lengths[axis]));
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

test("the whole box stays in the frame at any angle", () => {
  for (let turn = 0; turn < 360; turn += 7)
    for (const z of [undefined, 20]) {
      const [x, y] = view(turn, turn / 4).point(4, 3, z);
      assert.ok(Math.abs(x) < 1.25 && Math.abs(y) < 1, `${turn}`);
    }
});

test("a plumb line joins a point to its shadow, and a label lands on the point", () => {
  const [x, y, z] = [[1], [2], [15]];
  const all = [
    { x, y, z },
    { x, y },
    { x, y, plumb: z },
  ].map((data) => ({ data }));
  const { layers, labels } = project({ layers: all, labels: [{ x, y, z }] }, view(-25, 28));
  const [point, shadow, plumb] = layers.map(({ data }) => data);
  assert.deepEqual(plumb, { x: [[point.x[0], point.x[0]]], y: [[point.y[0], shadow.y[0]]] });
  assert.ok(point.y[0] > shadow.y[0] && labels[0].y[0] === point.y[0]);
});

test("a bowl shows its inside from above and its outside in front, and has no facets where it is undefined", () => {
  const ticks = [-3, -2, -1, 0, 1, 2, 3];
  const facets = (height, tilt) => {
    const mesh = [(x) => x, (_, y) => y, height].map((of) => ticks.map((y) => ticks.map((x) => of(x, y))));
    return facetsOf({ ...solid, mesh }, view(0, tilt));
  };
  const bowl = (x, y) => 10 + (x * x + y * y) / 2;
  assert.equal(facets(bowl, 90).filter(({ upper }) => upper).length, 36);
  const fromTheSide = facets(bowl, 5);
  assert.deepEqual([fromTheSide[0].upper, fromTheSide.at(-1).upper], [true, false]);
  assert.equal(facets((x, y) => (x < 0 ? NaN : bowl(x, y)), 90).length, 18);
});

test("a link's angle is read as far as it makes sense, and the tilt stays between 0 and 90", () => {
  assert.deepEqual(parseAngle("15,38"), { turn: 15, tilt: 38 });
  assert.deepEqual(parseAngle("x,200"), parseAngle(""));
  assert.deepEqual(turned({ turn: 355, tilt: 88 }, 8, 5), { turn: 3, tilt: 90 });
});
