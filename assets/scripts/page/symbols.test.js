import assert from "node:assert/strict";
import { test } from "node:test";
import { renamed, useSymbols } from "#page/symbols";

test("whole symbols are renamed, once", () => {
  useSymbols({ η: "α", "w₀": "θ₀", w: "θ", x: "floor area (x)", "P(A)": "prior" });
  assert.equal(renamed("Learning rate η, w₀ and w₁, w"), "Learning rate α, θ₀ and w₁, θ");
  assert.equal(renamed("exact x, x₁, P(A)."), "exact floor area (x), x₁, prior.");
  assert.equal(renamed("w₀² + x²"), "θ₀² + floor area (x)²");
  useSymbols({ A: "D" });
  assert.equal(
    renamed("A good fit. A test. When A is rare, P(A) falls."),
    "A good fit. A test. When D is rare, P(D) falls.",
  );
  useSymbols({});
  assert.equal(renamed("η"), "η");
});
