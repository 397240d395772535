// Turns a plot that is in 3D, and keeps its angle in the link.
import { pageKeys, setPageKey } from "#page/address";
import { parseAngle, project, turned } from "#plot/projection";

/** @import { Plot } from "#plot/types" */

/** @type {Record<string, [number, number]>} */
const TURNS = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -5], ArrowDown: [0, 5] };

export class Camera {
  #angle = parseAngle(pageKeys.get("camera") ?? "");
  #listening = new AbortController();
  /** @type {(ReturnType<typeof project> & {plot: Plot}) | undefined} */
  #seen;

  /**
   * @param {HTMLElement} canvas
   * @param {() => void} redraw
   */
  constructor(canvas, redraw) {
    this.canvas = canvas;
    this.redraw = redraw;
    const options = { signal: this.#listening.signal };
    /** @type {PointerEvent | undefined} */
    let last;
    /** @param {PointerEvent} event */
    const grab = (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = event;
    };
    /** @param {PointerEvent} event */
    const drag = (event) => {
      if (!last || !canvas.hasPointerCapture(event.pointerId)) return;
      this.#turn((event.clientX - last.clientX) / 2, (event.clientY - last.clientY) / 3);
      last = event;
    };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (!(event.key in TURNS)) return;
      event.preventDefault();
      this.#turn(...TURNS[event.key]);
    };
    canvas.addEventListener("pointerdown", grab, options);
    canvas.addEventListener("pointermove", drag, options);
    canvas.addEventListener("keydown", press, options);
    canvas.tabIndex = 0;
    canvas.classList.add("solid");
  }

  remove() {
    this.#listening.abort();
    this.canvas.removeAttribute("tabindex");
    this.canvas.classList.remove("solid");
  }

  /** @type {(turn: number, tilt: number) => void} */
  #turn(turn, tilt) {
    this.#angle = turned(this.#angle, turn, tilt);
    this.#seen = undefined;
    setPageKey("camera", `${this.#angle.turn},${this.#angle.tilt}`, true);
    this.redraw();
  }

  /** @param {Plot} plot */
  see(plot) {
    if (this.#seen?.plot !== plot) this.#seen = { plot, ...project(plot, this.#angle) };
    return this.#seen;
  }
}
