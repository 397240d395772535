// Turns a plot that is in 3D, and keeps its angle in the link.
import { pageKeys, setPageKey } from "#page/address";
import { parseAngle, project, turned, viewOf } from "#plot/projection";
import { surfacePainter } from "#plot/surface";

/** @import { Ground } from "#plot/bokeh" */
/** @import { View } from "#plot/projection" */
/** @import { Frame, Look, Plot } from "#plot/types" */
/** @typedef {ReturnType<typeof project> & {plot: Plot, frame: Frame, point: View["point"], ground: Ground}} Seen */

/** @type {Record<string, [number, number]>} */
const TURNS = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -5], ArrowDown: [0, 5] };

export class Camera {
  #angle = parseAngle(pageKeys.get("camera") ?? "");
  #listening = new AbortController();
  /** @type {Seen | undefined} */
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
    const angle = turned(this.#angle, turn, tilt);
    if (angle.turn === this.#angle.turn && angle.tilt === this.#angle.tilt) return;
    this.#angle = angle;
    this.#seen = undefined;
    setPageKey("camera", `${this.#angle.turn},${this.#angle.tilt}`, true);
    this.redraw();
  }

  /**
   * The plot's marks from this angle, and the painter of what lies under them.
   * @type {(plot: Plot, frame: Frame, look: Look) => Seen | undefined}
   */
  see(plot, frame, look) {
    if (!plot.solid) return undefined;
    if (this.#seen?.plot !== plot || this.#seen.frame !== frame) {
      const view = viewOf(plot.solid, this.#angle, frame, look.zoom);
      const ground = surfacePainter(plot, plot.solid, view, look);
      this.#seen = { plot, frame, point: view.point, ground, ...project(plot, view) };
    }
    return this.#seen;
  }
}
