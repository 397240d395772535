// What plots and tables share: a place in the layout, and a caption.
import { fill, setText } from "#page/slots";

export class Panel {
  constructor(templateId) {
    this.element = document.getElementById(templateId).content.firstElementChild.cloneNode(true);
    [this.title, this.note] = ["strong", ".note"].map((name) => this.element.querySelector(name));
  }

  update(spec) {
    this.spec = spec;
    this.element.style.gridArea = this.element.dataset.plot = spec.name;
    for (const flag of ["lead", "half", "spoiler"]) this.element.classList.toggle(flag, Boolean(spec[flag]));
    this.title.parentNode.classList.toggle("live", (spec.title + spec.note).includes("[["));
    this.title.className = `in-${spec.role}`;
  }

  /** Show a moment: a position in the run, its readings, and whether Predict is asking. */
  show(moment) {
    this.moment = moment;
    const { title, note } = this.spec;
    setText(this.title, fill(title, moment.readings));
    setText(this.note, moment.asking && note.includes("[[") ? "" : fill(note, moment.readings));
  }

  remove() {
    this.element.remove();
  }
}
