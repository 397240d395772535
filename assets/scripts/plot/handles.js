// Buttons laid over a plot, which follow a mouse, a finger or the arrow keys.
import { fromPixel, toPixel } from "#plot/frame";
import { at } from "#plot/reveal";

/** @import { Handle } from "#messages" */
/** @import { Frame, Input } from "#plot/types" */
/**
 * One point of a handle. Moves of one `kind` replace each other on their way to Python.
 * @typedef {{button: HTMLButtonElement, spec: Handle, index: number, kind: string, pixel: number[], moved: boolean}} Grip
 */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SNAP = 4; // pixels

/**
 * The point under a pixel, with no more digits than the pixel can tell.
 * @type {(pixel: number[], frame: Frame) => number[]}
 */
export function pointAt([x, y], frame) {
  const next = fromPixel([x + 1, y + 1], frame);
  return fromPixel([x, y], frame).map((value, axis) => {
    const unit = 10 ** Math.floor(Math.log10(Math.abs(next[axis] - value)));
    return Number((Math.round(value / unit) * unit).toPrecision(12));
  });
}

/** @type {(pixel: number[], frame: Frame, margin?: number) => boolean} */
const inside = ([x, y], { left, top, width, height }, margin = 0) =>
  left - margin <= x && x <= left + width + margin && top - margin <= y && y <= top + height + margin;

export class Handles {
  /** @type {Grip[]} */
  grips = [];
  /** @type {Frame | undefined} */
  frame;

  /**
   * @param {HTMLElement} stack holds the canvas, and gets the buttons
   * @param {Input} input
   */
  constructor(stack, input) {
    this.stack = stack;
    this.input = input;
    const canvas = /** @type {HTMLElement} */ (stack.querySelector(".canvas"));
    // A mouse drops and drags in one go. A finger drops with a tap, so that it can still scroll.
    let byTouch = false;
    canvas.onpointerdown = (event) => {
      byTouch = event.pointerType === "touch";
      const grip = !byTouch && event.button === 0 && this.drop(event);
      if (grip) this.grab(grip, event, [0, 0]);
    };
    canvas.onclick = (event) => {
      const grip = byTouch && this.drop(event);
      if (grip) this.settle(grip);
    };
  }

  /** @param {Handle[]} specs */
  update(specs) {
    const points = specs.flatMap((spec) => Array.from(spec.gesture ? spec.x : [0], (_, index) => ({ spec, index })));
    for (const { button } of this.grips.splice(points.length)) button.remove();
    points.forEach(({ spec, index }, i) => {
      this.grips[i] ??= this.create(spec);
      const kind = `${spec.gesture} ${(spec.first_number ?? 0) + index}`;
      const { button } = Object.assign(this.grips[i], { spec, index, kind });
      const many = spec.gesture && spec.x.length > 1;
      const name = many ? `${spec.name} ${index + 1} of ${spec.x.length}` : spec.name;
      button.classList.toggle("needs-python", Boolean(spec.gesture));
      button.classList.toggle("subtle", spec.subtle);
      if (button.ariaLabel === name) return;
      button.ariaLabel = name;
      button.tabIndex = index === 0 ? 0 : -1;
      button.title = `Drag, or use the arrow keys.${many ? " Enter picks the next point." : ""}`;
    });
    this.stack.classList.toggle(
      "drops",
      specs.some((spec) => spec.drops),
    );
  }

  /**
   * Put each button on its point, unless the learner holds it or has moved it further.
   * @param {number} position
   * @param {Frame} frame
   */
  place(position, frame) {
    this.frame = frame;
    for (const grip of this.grips) {
      const { spec, button, pixel: before } = grip;
      const row = spec.gesture ? grip.index : position;
      const pixel = toPixel([at(spec.x, row), at(spec.y, row)], frame);
      if (spec.gesture && before.length && (button.classList.contains("held") || this.input.awaits(grip.kind))) {
        this.put(grip, [spec.along === "y" ? pixel[0] : before[0], spec.along === "x" ? pixel[1] : before[1]]);
        continue;
      }
      button.hidden = !inside(pixel, frame, 2);
      this.put(grip, pixel);
    }
  }

  /** @type {(grip: Grip, pixel: number[]) => void} */
  put(grip, pixel) {
    if (grip.pixel[0] === pixel[0] && grip.pixel[1] === pixel[1]) return;
    grip.pixel = pixel;
    grip.button.style.translate = `${pixel[0]}px ${pixel[1]}px`;
  }

  /** @param {MouseEvent} event */
  pointer(event) {
    const { left, top } = this.stack.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {Handle} spec */
  create(spec) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "handle", hidden: true });
    /** @type {Grip} */
    const grip = { button, spec, index: 0, kind: "", pixel: [], moved: false };
    button.onpointerdown = (event) => {
      if (event.button !== 0) return;
      const [x, y] = this.pointer(event);
      /** @param {Grip} other */
      const away = ({ pixel, button }) => (button.hidden ? Infinity : Math.hypot(pixel[0] - x, pixel[1] - y));
      const nearest = this.grips.reduce((a, b) => (away(b) < away(a) ? b : a)); // Buttons overlap.
      this.grab(nearest, event, [nearest.pixel[0] - x, nearest.pixel[1] - y]);
    };
    button.onkeydown = (event) => {
      if (event.key in ARROWS) {
        const [across, down] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 30 : 6));
        this.move(grip, [grip.pixel[0] + across, grip.pixel[1] + down]);
      } else if (event.key === "Enter") {
        const group = this.grips.filter((other) => other.spec === grip.spec && !other.button.hidden);
        group.at((group.indexOf(grip) + (event.shiftKey ? -1 : 1)) % group.length)?.button.focus();
      } else return;
      event.preventDefault();
    };
    button.onkeyup = () => {
      if (grip.moved) this.settle(grip);
    };
    this.stack.append(button);
    return grip;
  }

  /**
   * Move the handle that drops to the pointer, and return it.
   * @param {MouseEvent} event
   */
  drop(event) {
    const pixel = this.pointer(event);
    const grip = this.grips.find(({ spec }) => spec.drops);
    if (!grip || !this.frame || !inside(pixel, this.frame)) return null;
    if (grip.spec.gesture) {
      if (!this.input.free) return null;
      this.input.scrub(0);
    }
    this.move(grip, pixel);
    return grip;
  }

  /** @type {(grip: Grip, event: PointerEvent, offset: number[]) => void} */
  grab(grip, event, offset) {
    const { button } = grip;
    event.preventDefault();
    button.hidden = false;
    button.setPointerCapture(event.pointerId);
    button.classList.add("held");
    button.onpointermove = (move) => {
      const [x, y] = this.pointer(move);
      this.move(grip, [x + offset[0], y + offset[1]]);
    };
    this.input.holdUntilRelease(event, () => {
      button.onpointermove = null;
      button.classList.remove("held");
      if (grip.moved) this.settle(grip);
    });
  }

  /** @param {Grip} grip */
  settle(grip) {
    grip.moved = false;
    if (grip.spec.settled) this.input.press(grip.spec.settled, []);
  }

  /** @type {(grip: Grip, pixel: number[]) => void} */
  move(grip, [x, y]) {
    const { frame } = this;
    const { spec } = grip;
    if (!frame) return;
    const pixel = [
      Math.max(frame.left + 1, Math.min(frame.left + frame.width - 1, x)),
      Math.max(frame.top + 1, Math.min(frame.top + frame.height - 1, y)),
    ];
    if (!spec.gesture) {
      const away = Array.from(spec.x, (value) => Math.abs(toPixel([value, frame.y[0]], frame)[0] - pixel[0]));
      this.input.scrub(away.indexOf(Math.min(...away)));
      return;
    }
    if (spec.along !== "both") {
      const fixed = spec.along === "x" ? 1 : 0;
      pixel[fixed] = grip.pixel[fixed];
    }
    grip.moved = true;
    const snapped = spec.snaps_to.find((point) => {
      const [u, v] = toPixel(point, frame);
      return Math.hypot(u - pixel[0], v - pixel[1]) <= SNAP;
    });
    this.put(grip, pixel);
    const number = spec.first_number === null ? [] : [spec.first_number + grip.index];
    this.input.move(grip.kind, spec.gesture, [...(snapped ?? pointAt(pixel, frame)), ...number]);
  }
}
