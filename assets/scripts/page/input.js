// What the learner's hand does to handles, sliders and tables, and where that goes.
export class Hand {
  holds = false;

  constructor(page) {
    this.page = page;
  }

  /** While Predict is asking, or in a saved file, nothing that needs Python may change. */
  get free() {
    return !this.page.predict.asking && !this.page.saved;
  }

  holdUntilRelease({ pointerId }, released) {
    this.holds = true;
    const listening = new AbortController();
    const release = (event) => {
      if (event.pointerId !== pointerId) return;
      listening.abort();
      this.holds = false;
      released?.();
      this.page.showScene();
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: listening.signal });
  }

  move(kind, gesture, numbers) {
    if (this.free) this.page.connection.send({ kind, request: { gesture, numbers } });
  }

  press(gesture, numbers) {
    if (this.free) this.page.connection.ask({ gesture, numbers }, { moves: true });
  }

  scrub(step) {
    if (!this.page.predict.asking) this.page.player.go(step);
  }

  awaits(kind) {
    return this.page.connection.awaits(kind);
  }
}
