// One table of the scene. Its cells follow the step, and some can be typed in or pressed.
import { make } from "#page/dom";
import { parseTyped, short, twoDecimals, typed } from "#page/format";
import { fill, setText } from "#page/slots";
import { Panel } from "#plot/panel";

/** @import { Cell, Table as Spec } from "#messages" */
/** @import { Input, Moment } from "#plot/types" */

/** @type {Record<Cell["form"], (value: unknown) => string>} */
const FORMS = { short, "six digits": (value) => short(value, 6), "two decimals": twoDecimals };
/** @type {Omit<Cell, "value">} */
const PLAIN = { role: "ink", strong: false, edit: null, press: null, spoiler: false, form: "short", exact: null };
const SMALLEST_TYPE = 10.5;

/** @extends {Panel<Spec>} */
export class Table extends Panel {
  table = /** @type {HTMLTableElement} */ (this.part("table"));
  /** @type {Cell[][]} */
  #cells = [];
  #shape = "";
  /** @type {WeakSet<Element>} Boxes that hold what the learner typed, and not a value yet. */
  #edited = new WeakSet();
  #resizing = new ResizeObserver(() => this.#fitAfter(0));
  #fitting = 0;

  /** @param {Input} input */
  constructor(input) {
    super("table-template");
    this.input = input;
    this.#resizing.observe(this.element);
  }

  remove() {
    super.remove();
    this.#resizing.disconnect();
    clearTimeout(this.#fitting);
  }

  /**
   * Smaller type is better than a scroll bar, for as long as it can be read.
   * @param {number} delay
   */
  #fitAfter(delay) {
    clearTimeout(this.#fitting);
    this.#fitting = setTimeout(() => {
      const sheet = this.part(".sheet");
      const tooWide = () => sheet.scrollWidth > sheet.clientWidth;
      const tooTall = () => sheet.scrollHeight > sheet.clientHeight;
      this.#shrinkWhile(() => tooWide() || tooTall());
      if (tooTall()) this.#shrinkWhile(tooWide); // It scrolls at any size.
    }, delay);
  }

  /** @param {() => boolean} overflows */
  #shrinkWhile(overflows) {
    const { style } = this.table;
    style.fontSize = "";
    const full = parseFloat(getComputedStyle(this.table).fontSize);
    for (let size = full - 0.5; size >= SMALLEST_TYPE && overflows(); size -= 0.5) style.fontSize = `${size}px`;
  }

  /** @param {Spec} spec */
  update(spec) {
    this.caption(spec);
    this.#cells = [spec.header, ...spec.rows].map((row) =>
      row.map((cell) => (typeof cell === "object" ? cell : { ...PLAIN, value: cell })),
    );
    this.element.style.setProperty("--table-rows", `${this.#cells.length}`);
    this.element.style.setProperty("--table-columns", `${spec.header.length}`);
    const shape = JSON.stringify(this.#cells.map((row) => row.map(({ edit, press }) => [edit, press])));
    if (shape === this.#shape) return;
    this.#shape = shape;
    this.table.replaceChildren();
    this.#cells.forEach((cells, r) => {
      const row = this.table.insertRow();
      cells.forEach(({ edit, press }, c) => {
        const element = row.appendChild(r && c ? make("td") : make("th", { scope: r ? "row" : "col" }));
        if (edit) element.append(...this.#box(...edit));
        if (!press) return;
        const onclick = () => this.input.press(press[0], [press[1]]);
        element.append(make("button", { type: "button", className: "small", disabled: this.saved, onclick }));
      });
    });
  }

  /** @type {(gesture: string, number: number) => HTMLElement[]} */
  #box(gesture, number) {
    const input = make("input", { type: "text", autocomplete: "off", spellcheck: false, className: "needs-python" });
    const message = make("small", { role: "alert" });
    input.disabled = this.saved;
    input.oninput = () => this.#edited.add(input);
    input.onchange = () => {
      const value = parseTyped(input.value);
      const bad = Number.isNaN(value);
      input.ariaInvalid = String(bad);
      message.textContent = bad ? "Not a number" : "";
      if (bad) return;
      this.#edited.delete(input);
      this.input.move(`${gesture} ${number}`, gesture, [value, number]);
    };
    return [input, message];
  }

  /** @param {Moment} moment */
  show(moment) {
    super.show(moment);
    this.#fitAfter(250); // Not during Play or a drag, when the size must hold still.
    /** @param {Cell} cell */
    const text = ({ value, form }) =>
      typeof value === "string" ? fill(value, moment.readings, FORMS[form]) : FORMS[form](value);
    const { lit } = this.spec;
    this.#cells.forEach((cells, r) => {
      const row = this.table.rows[r];
      row.classList.toggle("lit", r - 1 === (typeof lit === "string" ? moment.readings[lit] : lit));
      cells.forEach((cell, c) => {
        const element = row.cells[c];
        const inner = element.firstElementChild;
        element.className = `in-${cell.role}${cell.strong ? " strong" : ""}`;
        if (!c) element.classList.toggle("long", text(cell).length > 20);
        if (cell.edit && inner instanceof HTMLInputElement) {
          inner.ariaLabel = `${text(cells[0])}, ${text(this.#cells[0][c])}`;
          if (!this.#edited.has(inner) && !this.input.awaits(cell.edit.join(" ")))
            inner.value = typeof cell.value === "string" ? text(cell) : typed(cell.value);
        } else setText(inner ?? element, cell.spoiler && moment.asking ? "?" : text(cell));
      });
    });
  }
}
