import assert from "node:assert/strict";
import { test } from "node:test";
import { applyPatches } from "#plot/bokeh-patches";

test("a patch whose target is gone is left out, with an error that names it", ({ mock }) => {
  class RendererView {
    update_position() {}
  }
  class DOMComponentView {}
  const original = RendererView.prototype.update_position;
  globalThis.Bokeh = { version: "9", require: () => ({ RendererView, DOMComponentView }) };
  const { mock: errors } = mock.method(console, "error", () => {});
  applyPatches();
  assert.ok(errors.calls.some((call) => call.arguments[0].includes("DOMComponentView._update_css_variables")));
  assert.equal(DOMComponentView.prototype._update_css_variables, undefined);
  assert.notEqual(RendererView.prototype.update_position, original);
});
