// The controls of the settings, and the buttons for gestures and presets.
/** @import { Hint, Scene } from "#messages" */
/** @import { Page } from "#page/lesson" */
/** @import { Readings } from "#page/slots" */
import { pageKeys, withValues } from "#page/address";
import { all } from "#page/dom";
import { typed } from "#page/format";
import { fill, setText } from "#page/slots";

/** @typedef {(scene: Scene, readings: Readings) => void} Update */

const LOG_STOPS = 300;

/** A range input, which for a log scale counts stops instead of holding the value. */
class Slider {
  low = 0;
  state = "";

  /** @param {HTMLInputElement} input */
  constructor(input) {
    this.input = input;
    this.log = input.dataset.scale === "log";
    this.high = Number(input.dataset.high);
  }

  /** @param {number} value */
  share(value) {
    const to = this.log ? Math.log : Number;
    return Math.max(0, Math.min(1, (to(value) - to(this.low)) / (to(this.high) - to(this.low))));
  }

  get value() {
    const position = this.input.valueAsNumber;
    if (!this.log) return position;
    if (position === 0 && "zero" in this.input.dataset) return 0;
    if (this.limit && position === Math.round(this.share(this.limit) * LOG_STOPS)) return this.limit;
    return Number((this.low * (this.high / this.low) ** (position / LOG_STOPS)).toPrecision(3));
  }

  /** @param {number | undefined} value @param {Partial<Hint>} hint @param {boolean} holds */
  show(value, hint, holds) {
    const { input } = this;
    const state = [value, hint.low, hint.limit, holds, input.value].join();
    if (state === this.state) return; // Any write would have the page laid out again.
    this.state = state;
    if (!holds || !this.low)
      this.low = Math.min(Number(input.dataset.low), hint.low ? 10 ** Math.floor(Math.log10(hint.low)) : Infinity);
    this.limit = hint.limit;
    const step = input.dataset.scale === "whole" ? 1 : 10 ** Math.floor(Math.log10((this.high - this.low) / 50));
    Object.assign(input, this.log ? { min: 0, max: LOG_STOPS, step: 1 } : { min: this.low, max: this.high, step });
    // The thumb's middle travels 10 px short of either end.
    input.style.setProperty("--limit", hint.limit ? `calc(10px + (100% - 20px) * ${this.share(hint.limit)})` : "100%");
    if (value === undefined) return;
    input.valueAsNumber = this.log ? Math.round(this.share(value) * LOG_STOPS) : value;
    input.ariaValueText = typed(value);
  }
}

/** @param {HTMLElement} element @param {Page} page @returns {Update} */
function wire(element, { connection, input, saved }) {
  const name = String(element.dataset.control);
  /** @param {string} text */
  const send = (text) => connection.send({ kind: name, request: { type: "Change", name, text } });
  const [[box], [range], radios] = ["text", "range", "radio"].map((type) =>
    all(element, `[type=${type}]`, HTMLInputElement),
  );
  const [note] = all(element, ".note");
  const slider = range && new Slider(range);
  const [examples] = all(element, "select", HTMLSelectElement);
  const replacedBy = all(document, `[data-replaces="${name}"]`)[0]?.dataset.control;
  let edited = false;
  let sent = "";
  /** @type {Float64Array | false} If this setting is the cursor, the slider runs over the frames. */
  let rows = false;

  for (const radio of radios) radio.onchange = () => send(radio.value);
  if (box) {
    box.oninput = () => {
      edited = true;
    };
    box.onchange = box.onblur = () => {
      if (edited) send(box.value);
      if (edited) sent = box.value;
      edited = false;
    };
  }
  if (examples) {
    examples.onchange = () => {
      send(examples.value);
      examples.value = sent = "";
    };
  }
  if (range) {
    range.oninput = () => {
      if (rows) return input.scrub(range.valueAsNumber);
      box.value = range.ariaValueText = typed(slider.value);
      send(String(slider.value));
    };
    range.onpointerdown = (event) => input.holdUntilRelease(event);
  }

  return (scene, readings) => {
    const hint = scene.hints[name] ?? {};
    rows = name === scene.cursor && scene.frames[name];
    if (saved)
      for (const part of all(element, "input, select", HTMLInputElement)) part.disabled = !(rows && part === range);
    const value = connection.awaits(name) ? undefined : (rows ? readings : scene.settings)[name];
    element.hidden = Boolean(hint.hidden);
    setText(note, fill(hint.note ?? "", readings));
    if (rows)
      Object.assign(range, {
        min: 0,
        max: rows.length - 1,
        value: rows.indexOf(readings[name]),
        ariaValueText: typed(readings[name]),
      });
    else slider?.show(value, hint, input.holds);
    if (value === undefined) return;
    // A formula with a mistake stays in its box, to be corrected.
    const refused = examples && sent && scene.notices.length > 0 && sent.trim() !== value;
    if (examples) box.ariaInvalid = refused ? "true" : null;
    if (!refused) sent = "";
    const text = Array.isArray(value) ? value.map(typed).join(", ") : value;
    if (box && !edited && !refused) box.value = typeof value === "number" ? typed(value) : text;
    for (const radio of radios) radio.checked = radio.value === value && !(replacedBy && scene.settings[replacedBy]);
  };
}

/** Wire every control, and return the function that shows the page's scene in them. @param {Page} page */
export function wireControls(page) {
  const { connection, input, config } = page;
  const hidden = new Set(pageKeys.get("hide")?.split(","));
  for (const element of all(document, "[data-control], [data-gesture], [data-part]")) {
    const { control, gesture, part } = element.dataset;
    element.classList.toggle("left-out", hidden.has(String(control ?? gesture ?? part)));
  }

  const updates = all(document, "[data-control]").map((element) => wire(element, page));
  for (const button of all(document, "[data-gesture]")) {
    const gesture = String(button.dataset.gesture);
    button.onclick = () => input.press(gesture, []);
    updates.push((scene) => {
      button.hidden = Boolean(scene.hints[gesture]?.hidden);
    });
  }
  for (const button of all(document, "[data-query]")) {
    const preset = String(button.dataset.query);
    const query = () =>
      withValues(preset, Object.fromEntries(config.display.map((name) => [name, page.scene.settings[name]])));
    button.onclick = () => {
      // The defaults for a table are those that suit it.
      const { table, target, features, reading } = page.scene.settings;
      const suited = {
        query: String(new URLSearchParams({ table, target, features, reading })),
        gesture: "suit_table",
      };
      const link = table && !preset ? suited : { query: query() };
      connection.send({ kind: "query", request: { type: "Load", ...link }, moves: true });
    };
    if (!preset) continue;
    updates.push(() => {
      button.ariaPressed = `${withValues(page.query(), { step: 0 }) === withValues(query(), { step: 0 })}`;
    });
  }
  /** @param {Readings} readings */
  return (readings) => {
    for (const update of updates) update(page.scene, readings);
  };
}
