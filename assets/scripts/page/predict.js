// Predict: set a question's state and hide what gives it away; after an answer, run the experiment.
/** @import { Page } from "#page/lesson" */
import { withValues } from "#page/address";
import { all, byId } from "#page/dom";
import { template } from "#page/slots";

export class Predict {
  asking = false;
  answered = false;
  current = -1;
  card = byId("predict");
  invitation = all(this.card, ".invitation")[0];
  questions = all(this.card, ".question");
  /** The learner's own state, which Close brings back, and the one that Predict last put in its place. */
  own = "";
  imposed = "";

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    const { predictions } = page.config;
    for (const button of all(this.card, ".ask")) {
      button.onclick = () => {
        const due = this.isOpen ? -1 : this.questions.findIndex(({ dataset }) => dataset.name === page.tasks.name);
        this.ask(due >= 0 && !page.tasks.done.has(page.tasks.name) ? due : (this.current + 1) % predictions.length);
      };
    }
    this.questions.forEach((question, i) => {
      template(question)(predictions[i].values);
      all(question, ".leave")[0].onclick = () => this.leave();
      for (const option of all(question, ".options button", HTMLButtonElement))
        option.onclick = () => page.room?.vote("choice", [this.options.indexOf(option)]) || this.answer(option);
    });
  }

  get name() {
    return String(this.questions[this.current].dataset.name);
  }

  get isOpen() {
    return Boolean(this.own);
  }

  get options() {
    return all(this.questions[this.current], ".options button", HTMLButtonElement);
  }

  /** Whether the learner has changed nothing but the player since Predict set the state. */
  get untouched() {
    const { query, cursor } = this.page.scene;
    return withValues(query, { [cursor]: "" }) === withValues(this.imposed, { [cursor]: "" });
  }

  /** @param {string} query @param {() => void} then */
  setState(query, then) {
    const done = () => {
      this.imposed = this.page.scene.query;
      this.keepingInView(then);
    };
    this.page.connection.send({ kind: "query", request: { type: "Load", query }, moves: true, done });
  }

  /** On a phone the card moves up to the plot while it asks, and the window follows it. @param {() => void} change */
  keepingInView(change) {
    change();
    this.card.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} asking */
  setAsking(asking) {
    this.asking = asking;
    document.body.classList.toggle("asking", asking);
    for (const part of all(document, "#controls, .folded, #player, .handle, .sheet")) part.inert = asking;
    this.page.showMoment();
  }

  /** Show one question, or with -1 the invitation. @param {number} index */
  display(index, answered = false) {
    this.invitation.hidden = index >= 0;
    this.questions.forEach((question, i) => {
      question.hidden = i !== index;
      for (const part of all(question, ".explanation, .ask")) part.hidden = !answered;
    });
  }

  /** Pose a question whose state the page is already in, if it has one of that name. @param {string} name */
  begin(name) {
    const index = this.questions.findIndex(({ dataset }) => dataset.name === name);
    if (index < 0) return false;
    this.own = this.imposed = this.page.query();
    this.pose(index);
    return true;
  }

  /** @param {number} index */
  pose(index) {
    Object.assign(this, { current: index, answered: false });
    this.display(index);
    for (const option of this.options) Object.assign(option, { disabled: false, className: "small" });
    this.setAsking(true);
  }

  /** @param {number} index */
  ask(index) {
    if (!this.own || !this.untouched) this.own = this.page.query();
    this.setState(this.page.config.predictions[index].before, () => {
      this.pose(index);
      this.options[0].focus({ preventScroll: true });
    });
  }

  /** Without a choice, this just shows the answer. @param {HTMLButtonElement} [chosen] */
  answer(chosen) {
    this.mark(chosen);
    if (chosen) this.page.tasks.complete(this.name, chosen.value);
    this.setState(this.page.config.predictions[this.current].after, () => {
      this.explain();
      all(this.questions[this.current], ".explanation")[0].focus({ preventScroll: true });
      this.page.player.play();
    });
  }

  /** @param {HTMLButtonElement} [chosen] */
  mark(chosen) {
    const { answer } = this.page.config.predictions[this.current];
    this.answered = true;
    for (const option of this.options) {
      Object.assign(option, { disabled: true, ariaPressed: null });
      option.classList.toggle("chosen", option === chosen);
      option.classList.toggle("right", option.value === answer);
    }
    const right = `The answer is “${this.options.find(({ value }) => value === answer)?.textContent}”.`;
    const words = !chosen ? right : chosen.value === answer ? "✓ Right." : `✗ ${right}`;
    all(this.questions[this.current], ".mark")[0].textContent = words;
  }

  explain() {
    this.display(this.current, true);
    this.setAsking(false);
  }

  dismiss() {
    this.own = "";
    this.display(-1);
    this.setAsking(false);
  }

  /** A learner who has gone on from the experiment keeps that newer state. */
  leave() {
    if (this.untouched) this.setState(this.own, () => {});
    this.keepingInView(() => this.dismiss());
    all(this.invitation, ".ask")[0].focus({ preventScroll: true });
  }
}
