// The card that leads through a lesson's tasks. Python says at which steps each goal is met.
/** @import { Page } from "#page/lesson" */
/** @import { Readings } from "#page/slots" */
import { all, byId } from "#page/dom";
import { short } from "#page/format";
import { answersTo, keepAnswer } from "#page/homework";
import { loadProgress, updateProgress } from "#page/progress";
import { fill, setText } from "#page/slots";

export class Tasks {
  elements = all(byId("predict"), ".task");
  marks = all(byId("task-marks"), "button");
  names = this.elements.map((element) => String(element.dataset.name));
  current = 0;
  /** The state in which the task was taken up. A goal counts once the learner has left that. */
  start = "";

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    const { slug, place, pageKeys } = page.config;
    // The answers that a lecturer gives on the projector are nobody's homework.
    this.assignment = place?.question && !pageKeys.present ? place : undefined;
    const answers = this.assignment ? answersTo(this.assignment) : {};
    this.done = new Set(place?.question ? Object.keys(answers) : loadProgress().done[slug]);
    for (const form of all(byId("predict"), "form")) this.wireNumber(form, answers[String(form.dataset.name)]);
    if (!page.saved && !place) updateProgress((progress) => Object.assign(progress, { last: slug }));
    this.marks.forEach((mark, i) => {
      mark.onclick = () => this.select(i);
    });
    byId("task-next").onclick = () => this.select(this.following);
    byId("task-start").onclick = () => this.setUp();
    byId("task-hint").onclick = () => this.display(true);
    this.current = Math.max(
      0,
      this.names.findIndex((name) => !this.done.has(name)),
    );
    this.display();
  }

  get name() {
    return this.names[this.current];
  }

  /** The next task that is still to do, or else simply the next. */
  get following() {
    const order = this.names.map((_, i) => (this.current + 1 + i) % this.names.length);
    return order.find((i) => i !== this.current && !this.done.has(this.names[i])) ?? order[0];
  }

  get isMet() {
    const { scene, player } = this.page;
    const met = scene.goals[this.name];
    return !scene.settings.table && Boolean(met?.[Math.min(player.step, met.length - 1)]);
  }

  /** @param {number} index */
  select(index) {
    this.current = index;
    this.start = "";
    this.display();
    if (this.elements[index].dataset.start || this.isMet) this.setUp();
  }

  setUp() {
    const query = this.elements[this.current].dataset.start ?? "";
    this.page.connection.send({ kind: "query", request: { type: "Load", query }, moves: true });
  }

  /** A number may be tried again until it is right. @param {HTMLElement} form @param {string | number} [given] */
  wireNumber(form, given) {
    const [box] = all(form, "input", HTMLInputElement);
    const { name = "", low, high } = form.dataset;
    const mark = () => {
      const right = Number(low) <= box.valueAsNumber && box.valueAsNumber <= Number(high);
      all(form, ".mark")[0].textContent = right ? "✓ Right." : "✗ Not yet.";
      box.readOnly = right;
      this.done[right ? "add" : "delete"](name);
    };
    if (given !== undefined) {
      box.value = String(given);
      mark();
    }
    form.onsubmit = (event) => {
      event.preventDefault();
      if (this.page.room?.vote("number", [box.valueAsNumber])) return;
      if (this.assignment) keepAnswer(this.assignment, name, box.valueAsNumber);
      mark();
      this.page.predict.setAsking(false);
      this.display();
    };
  }

  /** The page would give a number away, so it hides its figures until a first try. */
  begin() {
    if (this.elements[0].dataset.low && !all(this.elements[0], ".mark")[0].textContent)
      this.page.predict.setAsking(true);
  }

  /** Show a number's right answer to a whole room. */
  reveal() {
    this.page.predict.setAsking(false);
    const [form] = this.elements;
    const { low, high } = form.dataset;
    all(form, ".mark")[0].textContent = `The answer is ${short((Number(low) + Number(high)) / 2)}.`;
    all(form, ".learned")[0].hidden = false;
  }

  /** The first answer counts, since it shows the right one. @param {string} name @param {string} answer */
  complete(name, answer) {
    const { slug, place } = this.page.config;
    if (this.assignment && !this.done.has(name)) keepAnswer(this.assignment, name, answer);
    if (!place?.question) {
      updateProgress(({ done }) => Object.assign(done, { [slug]: [...new Set([...(done[slug] ?? []), name])] }));
    }
    this.done.add(name);
    this.display();
  }

  display(hinting = false) {
    const isDone = this.done.has(this.name);
    const isGoal = this.elements[this.current]?.dataset.now !== undefined;
    const finished = this.names.every((name) => this.done.has(name));
    this.elements.forEach((element, i) => {
      element.hidden = i !== this.current;
      for (const part of all(element, ".hint")) part.hidden = !hinting || isDone;
      for (const part of all(element, ".learned")) part.hidden = !isDone;
      for (const part of all(element, ".prompt")) part.hidden = isDone && isGoal;
      const done = this.done.has(this.names[i]);
      Object.assign(this.marks[i], { ariaCurrent: `${i === this.current}`, className: done ? "done" : "" });
      this.marks[i].ariaLabel = `Task ${i + 1}${done ? ", done" : ""}`;
    });
    setText(
      byId("task-number"),
      `${this.page.config.place?.question && !isGoal ? "Question" : "Task"}${this.names.length > 1 ? ` ${this.current + 1} of ${this.names.length}` : ""}${isDone ? " done" : ""}`,
    );
    setText(byId("task-next"), isDone ? "Next task" : "Skip");
    byId("predict").classList.toggle("on-question", !isGoal && !isDone);
    byId("task-next").hidden = finished;
    byId("task-onward").hidden = !finished;
    for (const id of ["task-now", "task-start", "task-hint"]) byId(id).hidden = !isGoal || isDone;
    byId("task-hint").hidden ||= !this.elements[this.current].querySelector(".hint")?.textContent;
  }

  /** @param {Readings} readings */
  show(readings) {
    const { now } = this.elements[this.current]?.dataset ?? {};
    if (now === undefined || this.done.has(this.name) || this.page.predict.isOpen) return;
    const text = fill(now, readings);
    setText(byId("task-now"), !text || text.includes("[[") ? "" : `Now: ${text}`); // Another view may lack a reading.
    this.start ||= this.page.query();
    if (this.isMet && !this.page.connection.awaits("query") && this.page.query() !== this.start) {
      this.page.room?.vote("goal", [0]);
      this.complete(this.name, this.page.query());
    }
  }
}
