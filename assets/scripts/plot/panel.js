// What plots and tables share: a place in the layout, and a caption.
import { fill, setText } from "#page/slots";
import { withoutInstructions } from "#plot/instructions";

/** @import { Table } from "#messages" */
/** @import { Moment, Plot } from "#plot/types" */

/** @template {Plot | Table} Spec */
export class Panel {
  /** `caption` sets it, before anything reads it. */
  spec = /** @type {Spec} */ ({});
  /** @type {Moment} */
  moment = { position: 0, readings: {}, asking: false };
  saved = document.documentElement.classList.contains("saved");

  /** @param {string} templateId */
  constructor(templateId) {
    const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById(templateId));
    this.element = /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
    this.title = this.part("strong");
    this.note = this.part(".note");
  }

  /** @param {string} selector */
  part(selector) {
    return /** @type {HTMLElement} */ (this.element.querySelector(selector));
  }

  /** @param {Spec} spec */
  caption(spec) {
    this.spec = spec;
    const { classList, dataset, style } = this.element;
    style.gridArea = dataset.plot = spec.name;
    classList.toggle("lead", spec.lead);
    classList.toggle("spoiler", spec.spoiler);
    classList.toggle("half", "half" in spec && spec.half);
    this.title.parentElement?.classList.toggle("live", (spec.title + spec.note).includes("[["));
    this.title.className = `in-${spec.role}`;
  }

  /**
   * A text with its slots filled. In a saved file, it does not ask for what only Python can do.
   * @param {string} text
   */
  words(text) {
    const turns = "solid" in this.spec && this.spec.solid && text === this.spec.note;
    return fill(this.moment.clip || (this.saved && !turns) ? withoutInstructions(text) : text, this.moment.readings);
  }

  /** @param {Moment} moment */
  show(moment) {
    this.moment = moment;
    const { title, note } = this.spec;
    setText(this.title, fill(title, moment.readings));
    setText(this.note, moment.asking && note.includes("[[") ? "" : this.words(note));
  }

  remove() {
    this.element.remove();
  }
}
