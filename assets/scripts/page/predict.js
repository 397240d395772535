// Predict: set a question's state and hide what gives it away; after an answer, run the experiment.
import { template } from "#page/slots";

export class Predict {
  asking = false;
  current = -1;

  constructor(page) {
    const { predictions, connection, player } = page;
    Object.assign(this, { predictions, connection, player, redraw: () => page.showMoment() });
    this.card = document.getElementById("predict");
    this.invitation = this.card.querySelector(".invitation");
    this.questions = [...this.card.querySelectorAll(".question")];
    for (const button of this.card.querySelectorAll(".ask"))
      button.onclick = () => this.ask((this.current + 1) % predictions.length);
    this.questions.forEach((question, i) => {
      template(question)(predictions[i].values);
      question.querySelector(".leave").onclick = () => this.leave();
      for (const option of question.querySelectorAll(".options button")) option.onclick = () => this.answer(option);
    });
  }

  get options() {
    return [...this.questions[this.current].querySelectorAll(".options button")];
  }

  setState(query, done) {
    this.connection.send({ kind: "query", request: { query }, moves: true, done });
  }

  setAsking(asking) {
    this.asking = asking;
    document.body.classList.toggle("asking", asking);
    for (const part of document.querySelectorAll("#controls, .folded, #player, .handle, .sheet")) part.inert = asking;
    this.redraw();
  }

  /** Show one question, or with -1 the invitation. */
  display(index, answered) {
    this.invitation.hidden = index >= 0;
    this.questions.forEach((question, i) => {
      question.hidden = i !== index;
    });
    for (const part of this.questions[index]?.querySelectorAll(".explanation, .ask") ?? []) part.hidden = !answered;
  }

  ask(index) {
    this.current = index;
    this.setState(this.predictions[index].before, () => {
      this.setAsking(true);
      this.display(index, false);
      for (const option of this.options) Object.assign(option, { disabled: false, className: "small" });
      this.options[0].focus();
    });
  }

  answer(chosen) {
    const { answer, after } = this.predictions[this.current];
    for (const option of this.options) {
      option.disabled = true;
      option.classList.toggle("chosen", option === chosen);
      option.classList.toggle("right", option.textContent === answer);
    }
    const question = this.questions[this.current];
    question.querySelector(".mark").textContent =
      chosen.textContent === answer ? "✓ Right." : `✗ The answer is “${answer}”.`;
    this.setState(after, () => {
      this.setAsking(false);
      this.display(this.current, true);
      question.querySelector(".explanation").focus({ preventScroll: true });
      this.player.play();
    });
  }

  leave() {
    this.setAsking(false);
    this.display(-1);
    this.invitation.querySelector("button").focus();
  }
}
