// Buttons laid over a plot, which follow a mouse, a finger or the arrow keys.
import { at } from "#plot/reveal";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SNAP = 4; // pixels

/** The value under a pixel, with no more digits than the pixel can tell. */
function valueAt(scale, pixel) {
  const value = scale.invert(pixel);
  const unit = 10 ** Math.floor(Math.log10(Math.abs(scale.invert(pixel + 1) - value)));
  return Number((Math.round(value / unit) * unit).toPrecision(12));
}

export class Handles {
  buttons = [];

  /** `hand` is told when a drag begins and ends, and of each move. */
  constructor(stack, figure, hand) {
    Object.assign(this, { stack, figure, hand });
    const canvas = stack.querySelector(".canvas");
    // A mouse drops and drags in one go. A finger drops with a tap, so that it can still scroll.
    let byTouch = false;
    canvas.onpointerdown = (event) => {
      byTouch = event.pointerType === "touch";
      if (!byTouch && event.button === 0 && this.drop(event)) this.grab(this.dropper, event, [0, 0]);
    };
    canvas.onclick = (event) => {
      if (byTouch && this.drop(event)) this.settle(this.dropper);
    };
  }

  get dropper() {
    return this.buttons.find((button) => button.spec.drops);
  }

  update(specs) {
    const points = specs.flatMap((spec) => Array.from(spec.gesture ? spec.x : [0], (_, index) => ({ spec, index })));
    this.buttons.splice(points.length).forEach((button) => button.remove());
    points.forEach(({ spec, index }, i) => {
      const button = (this.buttons[i] ??= this.create());
      const many = spec.gesture && spec.x.length > 1;
      const kind = `${spec.gesture} ${(spec.first_number ?? 0) + index}`;
      Object.assign(button, { spec, index, kind });
      button.classList.toggle("needs-python", Boolean(spec.gesture));
      if (button.dataset.name === `${kind} ${spec.x.length}`) return;
      button.dataset.name = `${kind} ${spec.x.length}`;
      button.tabIndex = index === 0 ? 0 : -1;
      button.classList.toggle("subtle", spec.subtle);
      button.ariaLabel = many ? `${spec.name} ${index + 1} of ${spec.x.length}` : spec.name;
      button.title = `Drag, or use the arrow keys.${many ? " Enter picks the next point." : ""}`;
    });
    this.stack.classList.toggle("drops", Boolean(this.dropper));
  }

  /** Put each button on its point, unless the hand has it or has moved it further. */
  place(position) {
    const { xScale, yScale, box } = this.figure();
    for (const button of this.buttons) {
      const { spec } = button;
      const row = spec.gesture ? button.index : position;
      const pixel = [xScale.compute(at(spec.x, row)), yScale.compute(at(spec.y, row))];
      if (spec.gesture && button.pixel && (button.classList.contains("held") || this.hand.awaits(button.kind))) {
        this.put(button, [
          spec.along === "y" ? pixel[0] : button.pixel[0],
          spec.along === "x" ? pixel[1] : button.pixel[1],
        ]);
        continue;
      }
      button.hidden = !box.grow_by(2).contains(...pixel);
      this.put(button, pixel);
    }
  }

  put(button, pixel) {
    if (button.pixel?.[0] === pixel[0] && button.pixel[1] === pixel[1]) return;
    button.pixel = pixel;
    button.style.translate = `${pixel[0]}px ${pixel[1]}px`;
  }

  pointer(event) {
    const { left, top } = this.stack.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  create() {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "handle",
      hidden: true,
    });
    button.onpointerdown = (event) => {
      if (event.button !== 0) return;
      const [x, y] = this.pointer(event);
      const away = ({ pixel, hidden }) => (hidden ? Infinity : Math.hypot(pixel[0] - x, pixel[1] - y));
      const nearest = this.buttons.reduce((a, b) => (away(b) < away(a) ? b : a)); // Buttons overlap.
      this.grab(nearest, event, [nearest.pixel[0] - x, nearest.pixel[1] - y]);
    };
    button.onkeydown = (event) => {
      if (event.key in ARROWS) {
        const stride = event.shiftKey ? 30 : 6;
        this.move(
          button,
          ARROWS[event.key].map((sign, axis) => button.pixel[axis] + sign * stride),
        );
      } else if (event.key === "Enter") {
        const group = this.buttons.filter((other) => other.spec === button.spec && !other.hidden);
        group.at((group.indexOf(button) + (event.shiftKey ? -1 : 1)) % group.length).focus();
      } else return;
      event.preventDefault();
    };
    button.onkeyup = () => {
      if (button.moved) this.settle(button);
    };
    this.stack.append(button);
    return button;
  }

  drop(event) {
    const pixel = this.pointer(event);
    if (!this.dropper || !this.figure().box.contains(...pixel)) return false;
    if (this.dropper.spec.gesture) {
      if (!this.hand.free) return false;
      this.hand.scrub(0);
    }
    this.move(this.dropper, pixel);
    return true;
  }

  grab(button, event, offset) {
    event.preventDefault();
    button.hidden = false;
    button.setPointerCapture(event.pointerId);
    button.classList.add("held");
    button.onpointermove = (move) =>
      this.move(
        button,
        this.pointer(move).map((value, axis) => value + offset[axis]),
      );
    this.hand.holdUntilRelease(event, () => {
      button.onpointermove = null;
      button.classList.remove("held");
      if (button.moved) this.settle(button);
    });
  }

  settle(button) {
    button.moved = false;
    if (button.spec.settled) this.hand.press(button.spec.settled, []);
  }

  move(button, [x, y]) {
    const { xScale, yScale, box } = this.figure();
    const { spec } = button;
    const pixel = [
      Math.max(box.left + 1, Math.min(box.right - 1, x)),
      Math.max(box.top + 1, Math.min(box.bottom - 1, y)),
    ];
    if (!spec.gesture) {
      const away = Array.from(spec.x, (value) => Math.abs(xScale.compute(value) - pixel[0]));
      return this.hand.scrub(away.indexOf(Math.min(...away)));
    }
    if (spec.along !== "both") {
      const fixed = spec.along === "x" ? 1 : 0;
      pixel[fixed] = button.pixel[fixed];
    }
    button.moved = true;
    const near = ([u, v]) => Math.hypot(xScale.compute(u) - pixel[0], yScale.compute(v) - pixel[1]) <= SNAP;
    const point = spec.snaps_to.find(near) ?? [valueAt(xScale, pixel[0]), valueAt(yScale, pixel[1])];
    this.put(button, pixel);
    const number = spec.first_number === null ? [] : [spec.first_number + button.index];
    this.hand.move(button.kind, spec.gesture, [...point, ...number]);
  }
}
