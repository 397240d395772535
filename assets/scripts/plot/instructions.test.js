import assert from "node:assert/strict";
import { test } from "node:test";
import { inLiveLesson, withoutInstructions } from "#plot/instructions";

test("a label or a note loses its instruction, and keeps the rest", () => {
  for (const [text, rest] of [
    ["Start: drag me", "Start"],
    ["Drag me: slope [[slope]]", "slope [[slope]]"],
    ["type in any cell", ""],
    ["drag a row; dashed is the best fit", "dashed is the best fit"],
    ["pressure, typed by hand", "pressure, typed by hand"],
  ])
    assert.equal(withoutInstructions(text), rest);
});

test("a sentence says where it can be followed, unless the player can", () => {
  assert.equal(inLiveLesson("It is high. Drag it lower."), "It is high. In the live lesson, drag it lower.");
  for (const text of ["Press Play to see why.", "An outlier can drag the line.", "Add up the pulls."])
    assert.equal(inLiveLesson(text), text);
});
