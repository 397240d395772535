// Turns and projects a plot that is in 3D. Python has computed every point.
import { pageKeys, setPageKey } from "#page/address";

const TURNS = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -5], ArrowDown: [0, 5] };

export class Camera {
  constructor(canvas, redraw) {
    const [turn, tilt] = (pageKeys.get("camera") ?? "").split(",").map(parseFloat);
    Object.assign(this, {
      canvas,
      redraw,
      turn: Number.isFinite(turn) ? turn : -25,
      tilt: 28,
      listening: new AbortController(),
    });
    if (tilt >= 0 && tilt <= 90) this.tilt = tilt;

    const on = (type, listener) => canvas.addEventListener(type, listener, { signal: this.listening.signal });
    let last;
    on("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = event;
    });
    on("pointermove", (event) => {
      if (!last || !canvas.hasPointerCapture(event.pointerId)) return;
      this.move((event.clientX - last.clientX) / 2, (event.clientY - last.clientY) / 3);
      last = event;
    });
    on("keydown", (event) => {
      if (!(event.key in TURNS)) return;
      event.preventDefault();
      this.move(...TURNS[event.key]);
    });
    canvas.tabIndex = 0;
    canvas.classList.add("solid");
  }

  remove() {
    this.listening.abort();
    this.canvas.removeAttribute("tabindex");
    this.canvas.classList.remove("solid");
  }

  move(turn, tilt) {
    this.turn = Math.round(this.turn + turn) % 360;
    this.tilt = Math.max(0, Math.min(90, Math.round(this.tilt + tilt)));
    this.seen = null;
    setPageKey("camera", `${this.turn},${this.tilt}`, true);
    this.redraw();
  }

  /** The plot's layers and labels in 2D, as seen from here. */
  see(spec) {
    if (this.seen?.spec === spec) return this.seen;
    const [a, b] = [this.turn, this.tilt].map((degrees) => (degrees * Math.PI) / 180);
    const [cosA, sinA, cosB, sinB] = [Math.cos(a), Math.sin(a), Math.cos(b), Math.sin(b)];
    const across = (x, y) => x.map((value, i) => value * cosA - y[i] * sinA);
    // About the middle of the surface's height, so that it stays in the frame at any tilt.
    const up = (x, y, z) => x.map((value, i) => (value * sinA + y[i] * cosA) * sinB + (z[i] - 0.5) * cosB + 0.42);
    const flat = ({ x, y, z, xs, ys, zs, alpha }) =>
      xs
        ? { xs: xs.map((_, k) => across(xs[k], ys[k])), ys: xs.map((_, k) => up(xs[k], ys[k], zs[k])), alpha }
        : { x: across(x, y), y: up(x, y, z) };
    this.seen = {
      spec,
      layers: spec.layers.map((layer) => ({ ...layer, data: flat(layer.data) })),
      labels: spec.labels.map((label) => ({ ...label, ...flat(label) })),
    };
    return this.seen;
  }
}
