// What the learner does to handles, sliders and tables, and where that goes.
/** @import { Page } from "#page/lesson" */

export class Input {
  holds = false;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** While Predict is asking, or in a saved file, nothing that needs Python may change. */
  get free() {
    return !this.page.predict.asking && !this.page.saved;
  }

  /** Whether Play or a drag is changing the picture. */
  get streaming() {
    return this.page.streaming;
  }

  /** @param {PointerEvent} press @param {() => void} [released] */
  holdUntilRelease({ pointerId }, released) {
    this.holds = true;
    const listening = new AbortController();
    /** @param {PointerEvent} event */
    const release = (event) => {
      if (event.pointerId !== pointerId) return;
      listening.abort();
      this.holds = false;
      released?.();
      this.page.showScene();
    };
    addEventListener("pointerup", release, { signal: listening.signal });
    addEventListener("pointercancel", release, { signal: listening.signal });
  }

  /** A newer move of the same `kind` replaces one that still waits.
   * @param {string} kind @param {string} name of the gesture @param {number[]} numbers */
  move(kind, name, numbers) {
    if (name === "move_start") this.page.room?.vote("start", numbers.slice(0, 2));
    if (this.free) this.page.connection.send({ kind, request: { type: "Gesture", name, numbers } });
  }

  /** @param {string} name of the gesture @param {number[]} numbers */
  press(name, numbers) {
    if (this.free) this.page.connection.ask({ type: "Gesture", name, numbers }, { moves: true });
  }

  /** @param {number} step */
  scrub(step) {
    if (!this.page.predict.asking) this.page.player.go(step);
  }

  /** @param {string} kind */
  awaits(kind) {
    return this.page.connection.awaits(kind);
  }
}
