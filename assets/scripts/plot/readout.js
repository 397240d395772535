// A mark's name and true values, for a pointer, a finger, the keyboard and a screen reader.
import { make } from "#page/dom";
import { spotAt } from "#plot/readout-points";

/** @import { Spot } from "#plot/readout-points" */
/** @import { Input } from "#plot/types" */

/** @type {Record<string, [number, number]>} By how many marks and how many points a key moves. */
const KEYS = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};
const HELP = "Left and right move along a mark. Up and down move to another.";
const GAP = 14; // pixels between a point and its box
const FINGER = 8;

export class Readout {
  #box = make("div", { className: "readout", hidden: true, ariaHidden: "true" });
  #ring = make("div", { className: "readout-ring", hidden: true });
  #spoken = make("div", { className: "readout-spoken", ariaLive: "polite", ariaAtomic: "true" });
  button = make("button", { type: "button", className: "readout-keys", ariaLabel: "Read the plot’s values" });
  /** @type {Spot[][] | undefined} Found when first pointed at. */
  #marks;
  /** @type {Spot | undefined} */
  #shown;

  /**
   * @param {HTMLElement} stack holds the canvas and the handles
   * @param {Input} input
   * @param {() => Spot[][]} find
   * @param {(spot: Spot) => string[]} words
   */
  constructor(stack, input, find, words) {
    this.stack = stack;
    this.words = words;
    this.marks = () => {
      this.#marks ??= find();
      return this.#marks;
    };
    stack.append(this.button, this.#ring, this.#box, this.#spoken);
    /** @param {PointerEvent} event */
    const point = ({ clientX, clientY, pointerType }) => {
      const { left, top } = stack.getBoundingClientRect();
      this.#show(spotAt(this.marks(), [clientX - left, clientY - top], pointerType === "touch" ? FINGER : 0));
    };
    // These only listen, so that handles, drops, turning and scrolling get every event as well.
    stack.addEventListener("pointermove", (event) => event.buttons || input.streaming || point(event));
    stack.addEventListener(
      "pointerdown",
      (event) => (event.pointerType === "touch" && !input.streaming ? point(event) : this.#show()),
      { capture: true },
    );
    stack.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.#show());
    stack.addEventListener("pointercancel", () => this.#show());
    this.button.onfocus = this.button.onclick = () => this.#move(0, 0);
    this.button.onblur = () => this.#show();
    this.button.onkeydown = (event) => {
      if (event.key in KEYS) this.#move(...KEYS[event.key]);
      else if (event.key === "Escape" && this.#shown) this.#show();
      else return;
      event.preventDefault();
    };
  }

  /** @param {string} title the plot's */
  describe(title) {
    const description = `${title}. ${HELP}`;
    if (this.button.ariaDescription !== description) this.button.ariaDescription = description;
  }

  /** The picture has changed, and what was read may no longer hold. */
  forget() {
    this.#marks = undefined;
    this.#show();
  }

  /** @type {(byMarks: number, byPoints: number) => void} */
  #move(byMarks, byPoints) {
    // What is drawn last is usually what the plot is about.
    const marks = this.marks()
      .map((spots) => spots.filter(({ inside }) => inside))
      .reverse();
    if (!marks.length) return;
    const shown = this.#shown;
    const current = marks.findIndex((spots) => shown && spots.includes(shown));
    const spots = marks[current < 0 ? 0 : (current + byMarks + marks.length) % marks.length];
    const from = shown ? spots.indexOf(shown) : -1;
    const entry = spots[0].step === undefined ? 0 : spots.length - 1;
    const index = from < 0 ? entry : Math.max(0, Math.min(spots.length - 1, from + byPoints));
    this.#show(spots[index]);
    this.#spoken.textContent = `${this.words(spots[index]).join(", ")}. Point ${index + 1} of ${spots.length}.`;
  }

  /** @param {Spot} [spot] without one, nothing shows */
  #show(spot) {
    if (spot === this.#shown) return;
    this.#shown = spot;
    const box = this.#box;
    box.hidden = this.#ring.hidden = !spot;
    this.#spoken.textContent = box.textContent = "";
    if (!spot) return;
    const [name, ...values] = this.words(spot);
    box.append(make("b", { textContent: name }), ...values.map((textContent) => make("span", { textContent })));
    const [x, y] = spot.pixel;
    const { offsetWidth: width, offsetHeight: height } = box;
    const left = x + GAP + width <= this.stack.clientWidth ? x + GAP : Math.max(0, x - GAP - width);
    box.style.translate = `${Math.round(left)}px ${Math.round(y - GAP < height ? y + GAP : y - GAP - height)}px`;
    this.#ring.style.translate = `${x}px ${y}px`;
    // A finger does not leave, so the next touch anywhere ends its readout.
    addEventListener("pointerdown", this.#dismiss, { capture: true, once: true });
  }

  #dismiss = () => this.#show();
}
