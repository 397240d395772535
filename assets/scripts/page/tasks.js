// The card that leads through a lesson's tasks. Python says at which steps each goal is met.
/** @import { Page } from "#page/lesson" */
/** @import { Readings } from "#page/slots" */
import { all, byId } from "#page/dom";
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
    const { slug } = page.config;
    this.done = new Set(loadProgress().done[slug]);
    if (!page.saved) updateProgress((progress) => Object.assign(progress, { last: slug }));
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

  /** @param {string} name */
  complete(name) {
    this.done.add(name);
    updateProgress(({ done }) => {
      done[this.page.config.slug] = [...new Set([...(done[this.page.config.slug] ?? []), name])];
    });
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
    setText(byId("task-number"), `Task ${this.current + 1} of ${this.names.length}${isDone ? " done" : ""}`);
    setText(byId("task-next"), isDone ? "Next task" : "Skip");
    byId("predict").classList.toggle("on-question", !isGoal && !isDone);
    byId("task-next").hidden = finished;
    byId("task-onward").hidden = !finished;
    for (const id of ["task-now", "task-start", "task-hint"]) byId(id).hidden = !isGoal || isDone;
  }

  /** @param {Readings} readings */
  show(readings) {
    const { now } = this.elements[this.current]?.dataset ?? {};
    if (now === undefined || this.done.has(this.name) || this.page.predict.isOpen) return;
    const text = fill(now, readings);
    setText(byId("task-now"), text.includes("[[") ? "" : `Now: ${text}`); // Another view may lack a reading.
    this.start ||= this.page.query();
    if (this.isMet && !this.page.connection.awaits("query") && this.page.query() !== this.start)
      this.complete(this.name);
  }
}
