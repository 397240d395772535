import assert from "node:assert/strict";
import { test } from "node:test";
import { framesCsv, plotCsv, tableCsv } from "#plot/csv";

const axis = (label, more) => ({ label, title: "", categories: [], ...more });
const series = (name, x, y, more) => ({ name, x, y, shape: "line", more: {}, by_step: false, ...more });
const lines = (text) => text.slice(1).trimEnd().split("\n");
const plot = (all, position = 0, x = axis("x")) =>
  lines(plotCsv({ x, y: axis("w", { title: "weight" }), series: all }, { position, readings: { degree: 3 } }));

test("a row is a point, under the axes' titles and the further columns", () => {
  const all = [series("Degree [[degree]]", [1, 2], [615, 1 / 3]), series("Run", [0], [5], { more: { loss: [0.5] } })];
  assert.deepEqual(plot(all), ["series,x,weight,loss", "Degree 3,1,615,", `Degree 3,2,${1 / 3},`, "Run,0,5,0.5"]);
});

test("a series that follows the player gives the current step, or its last", () => {
  const bars = series(
    "Lasso",
    [0, 1],
    [
      [1, 2],
      [3, 4],
    ],
    { by_step: true },
  );
  const names = axis("feature", { categories: ["age", "año"] });
  assert.deepEqual(plot([bars], 0.9, names).slice(1), ["Lasso,age,1", "Lasso,año,2"]);
  assert.deepEqual(plot([bars], 5, names).slice(1), ["Lasso,age,3", "Lasso,año,4"]);
  assert.deepEqual(plot([series("Dot", [1, 2], [3, 4], { by_step: true })], 1).slice(1), ["Dot,2,4"]);
});

test("contours and lines with gaps are numbered in pieces", () => {
  const contours = series(
    "C",
    [
      [1, 2],
      [3, 4],
    ],
    [
      [5, 6],
      [7, 8],
    ],
    { more: { loss: [[9], [10]] } },
  );
  assert.deepEqual(plot([contours]), [
    "series,x,weight,loss,piece",
    "C,1,5,9,1",
    "C,2,6,9,1",
    "C,3,7,10,2",
    "C,4,8,10,2",
  ]);
  assert.deepEqual(plot([series("L", [1, NaN, 2], [3, NaN, Infinity])]).slice(1), ["L,1,3,1", "L,2,inf,2"]);
  assert.deepEqual(plot([series("Empty", [], [])]), ["series,x,weight"]);
});

test("no two columns have one name", () => {
  assert.equal(plot([series("A", [1], [2])], 0, axis("weight"))[0], "series,weight,weight (2)");
});

test("a table gives exact values", () => {
  const rows = [
    [{ value: "a long na…", exact: "a long name" }, "[[loss]]", "about [[loss]]", { value: "none", exact: 0 }, "007"],
  ];
  const text = tableCsv({ header: ["a", "b", "c", "d", "e"], rows }, { loss: -1 / 3 });
  assert.equal(lines(text)[1], `a long name,${-1 / 3},about −0.333,0,007`);
});

test("names stay text in a spreadsheet, which is told that they are UTF-8", () => {
  const text = tableCsv({ header: ['=1+1,"x"', " @a", "-2+3", "a;=b", "[\u200b[x]]", "é\u0000"], rows: [] }, { x: 1 });
  assert.equal(text, `\ufeff"'=1+1,""x""",' @a,'-2+3,"a;=b",[[x]],é\ufffd\n`);
});

test("a run has a row for each step, and a column for each weight", () => {
  const text = framesCsv({
    step: [0, 1],
    w: [
      [1, 2],
      [3, 4],
    ],
    phrase: ["a", "b"],
  });
  assert.deepEqual(lines(text), ["step,w 1,w 2", "0,1,2", "1,3,4"]);
  assert.deepEqual(lines(framesCsv({ w: [[1, 2]] }, { w_names: ["age", "bmi"] })), ["w age,w bmi", "1,2"]);
});
