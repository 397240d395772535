// Reset, Back, Step, Play and the scrubber. They reveal a run that is already here.
/** @import { Scene } from "#messages" */
import { byId } from "#page/dom";

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Steps a second during Play. @param {number} position */
export const pace = (position) => 4 + 0.6 * position;

export class Player {
  wanted = 0; // A shorter run hides this step, but does not forget it.
  last = 0;
  finalStep = 0;
  /** @type {object | false} Each press of Play has a token of its own. */
  playing = false;
  parts = { back: byId("back"), step: byId("step"), play: byId("play"), scrubber: byId("scrubber", HTMLInputElement) };

  /** @param {(gliding?: boolean) => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
    const { back, step, play, scrubber } = this.parts;
    if (!step) return;
    byId("reset").onclick = () => this.go(0);
    back.onclick = () => this.go(this.step - 1);
    step.onclick = () => this.go(this.step + 1);
    play.onclick = () => this.toggle();
    scrubber.oninput = () => this.go(scrubber.valueAsNumber);
  }

  get exists() {
    return Boolean(this.parts.step);
  }
  get step() {
    return Math.floor(this.position);
  }
  get position() {
    const position = Math.min(this.wanted, this.last);
    return calm.matches ? Math.floor(position) : position;
  }

  /** @param {Scene} scene */
  load(scene) {
    this.last = Math.max(0, ...Object.values(scene.frames).map((column) => column.length - 1));
    this.finalStep = scene.final_step;
  }

  /** @param {number} step */
  go(step) {
    this.playing = false;
    this.wanted = Math.max(0, Math.min(step, this.last));
    this.onMove();
  }

  toggle() {
    if (this.playing) this.go(this.step);
    else this.play();
  }

  /** Play up to the verdict, or from there to the end. Long runs speed up as they go. */
  play() {
    if (!this.exists) return;
    this.wanted = this.step === this.last ? 0 : this.step;
    const from = this.wanted;
    const playing = {};
    this.playing = playing;
    let before = 0;
    /** @param {number} now */
    const frame = (now) => {
      if (this.playing !== playing) return;
      const end = from < this.finalStep ? this.finalStep : this.last;
      const seconds = Math.min(now - (before || now - 16), 100) / 1000;
      before = now;
      this.wanted += seconds * pace(this.wanted);
      if (this.wanted >= end) return this.go(end);
      this.onMove(true);
      requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
    this.onMove();
  }

  show() {
    if (!this.exists) return;
    const { back, step, play, scrubber } = this.parts;
    // Not `disabled`, which would throw the keyboard's focus off the button.
    back.ariaDisabled = `${this.position === 0}`;
    step.ariaDisabled = `${this.step === this.last}`;
    const label = this.playing ? "Pause" : "Play";
    if (play.textContent !== label) play.textContent = label;
    scrubber.max = `${this.last}`;
    scrubber.valueAsNumber = this.step;
  }
}
