// The faces of the widgets, and the buttons for gestures and presets.
import { pageKeys } from "#page/address";
import { typed } from "#page/format";
import { fill, setText } from "#page/slots";

const LOG_STOPS = 300;

/** A range input, which for a log scale counts stops instead of holding the value. */
class Slider {
  constructor(input) {
    this.input = input;
    this.log = input.dataset.scale === "log";
    this.high = Number(input.dataset.high);
  }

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

  show(value, hint, holds) {
    const { input } = this;
    const state = [value, hint.low, hint.limit, holds, input.value].join();
    if (state === this.state) return; // Any write would have the page laid out again.
    this.state = state;
    if (!holds || !this.low)
      this.low = Math.min(input.dataset.low, hint.low ? 10 ** Math.floor(Math.log10(hint.low)) : Infinity);
    this.limit = hint.limit;
    const step = input.dataset.scale === "whole" ? 1 : 10 ** Math.floor(Math.log10((this.high - this.low) / 50));
    Object.assign(input, this.log ? { min: 0, max: LOG_STOPS, step: 1 } : { min: this.low, max: this.high, step });
    // The thumb's middle travels 10 px short of either end.
    input.style.setProperty("--limit", hint.limit ? `calc(10px + (100% - 20px) * ${this.share(hint.limit)})` : "100%");
    if (value === undefined) return;
    input.value = this.log ? Math.round(this.share(value) * LOG_STOPS) : value;
    input.ariaValueText = typed(value);
  }
}

function wire(element, { connection, hand, saved }) {
  const name = element.dataset.control;
  const send = (text) => connection.send({ kind: name, text });
  const box = element.querySelector("input[type=text]");
  const range = element.querySelector("input[type=range]");
  const radios = element.querySelectorAll("input[type=radio]");
  const slider = range && new Slider(range);
  let edited = false;
  let rows; // If this setting is the cursor, the slider runs over the frames.

  for (const radio of radios) radio.onchange = () => send(radio.value);
  if (box) {
    box.oninput = () => {
      edited = true;
    };
    box.onchange = box.onblur = () => {
      if (edited) send(box.value);
      edited = false;
    };
  }
  if (range) {
    range.oninput = () => {
      if (rows) return hand.scrub(range.valueAsNumber);
      box.value = range.ariaValueText = typed(slider.value);
      send(String(slider.value));
    };
    range.onpointerdown = (event) => hand.holdUntilRelease(event);
  }

  return (scene, readings) => {
    const hint = scene.hints[name] ?? {};
    rows = name === scene.cursor && scene.frames[name];
    if (saved) for (const input of element.querySelectorAll("input")) input.disabled = !(rows && input === range);
    const value = connection.awaits(name) ? undefined : (rows ? readings : scene.settings)[name];
    element.hidden = Boolean(hint.hidden);
    setText(element.querySelector(".note"), fill(hint.note ?? "", readings));
    if (rows)
      Object.assign(range, {
        min: 0,
        max: rows.length - 1,
        value: rows.indexOf(readings[name]),
        ariaValueText: typed(readings[name]),
      });
    else slider?.show(value, hint, hand.holds);
    if (value === undefined) return;
    if (box && !edited) box.value = typeof value === "number" ? typed(value) : value;
    for (const radio of radios) radio.checked = radio.value === value;
  };
}

const withoutStep = (query) => query.replace(/(^|&)step=\d+/, "");

/** Wire every control, and return the function that shows the page's scene in them. */
export function wireControls(page) {
  const { connection, hand } = page;
  const hidden = new Set(pageKeys.get("hide")?.split(","));
  for (const element of document.querySelectorAll("[data-control], [data-gesture], [data-part]")) {
    const { control, gesture, part } = element.dataset;
    element.classList.toggle("left-out", hidden.has(control ?? gesture ?? part));
  }

  const updates = [...document.querySelectorAll("[data-control]")].map((element) => wire(element, page));
  for (const button of document.querySelectorAll("[data-gesture]")) {
    const { gesture } = button.dataset;
    button.onclick = () => hand.press(gesture, []);
    updates.push((scene) => {
      button.hidden = Boolean(scene.hints[gesture]?.hidden);
    });
  }
  for (const button of document.querySelectorAll("[data-query]")) {
    const { query } = button.dataset;
    button.onclick = () => page.saved || connection.send({ kind: "query", request: { query }, moves: true });
    if (query)
      updates.push(() => {
        button.ariaPressed = withoutStep(page.query()) === withoutStep(query);
      });
  }
  return (readings) => updates.forEach((update) => update(page.scene, readings));
}
