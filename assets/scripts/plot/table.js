// One table of the scene. Its cells follow the step, and some can be typed in or pressed.
import { short, twoDecimals, typed } from "#page/format";
import { fill, setText } from "#page/slots";
import { Panel } from "#plot/panel";

const FORMS = { short, "six digits": (value) => short(value, 6), "two decimals": twoDecimals };
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const asCell = (cell) => (typeof cell === "object" ? cell : { value: cell, role: "ink", form: "short" });

export class Table extends Panel {
  constructor(hand) {
    super("table-template");
    this.hand = hand;
    this.table = this.element.querySelector("table");
    new ResizeObserver(() => this.fitSoon()).observe(this.element);
  }

  fitSoon() {
    this.fitting ??= requestAnimationFrame(() => {
      this.fitting = null;
      const sheet = this.table.parentNode;
      const tooWide = () => sheet.scrollWidth > sheet.clientWidth;
      const tooTall = () => sheet.scrollHeight > sheet.clientHeight;
      // Smaller type is better than a scroll bar, for as long as it can be read.
      this.shrinkWhile(() => tooWide() || tooTall());
      if (tooTall()) this.shrinkWhile(tooWide); // It scrolls at any size.
    });
  }

  /** @param {() => boolean} overflows */
  shrinkWhile(overflows) {
    this.table.style.fontSize = "";
    const full = parseFloat(getComputedStyle(this.table).fontSize);
    for (let size = full - 0.5; size >= 10.5 && overflows(); size -= 0.5) this.table.style.fontSize = `${size}px`;
  }

  update(spec) {
    this.caption(spec);
    this.cells = [spec.header, ...spec.rows].map((row) => row.map(asCell));
    const shape = JSON.stringify(this.cells.map((row) => row.map(({ edit, press }) => [edit, press])));
    if (shape === this.shape) return;
    this.shape = shape;
    this.table.replaceChildren();
    this.cells.forEach((cells, r) => {
      this.table.insertRow().append(
        ...cells.map((cell, c) => {
          const element = r && c ? make("td") : make("th", { scope: r ? "row" : "col" });
          if (cell.edit) element.append(...this.input(...cell.edit));
          if (cell.press) {
            const [gesture, number] = cell.press;
            element.append(
              make("button", {
                type: "button",
                className: "small",
                disabled: this.hand.page.saved,
                onclick: () => this.hand.press(gesture, [number]),
              }),
            );
          }
          return element;
        }),
      );
    });
  }

  input(gesture, number) {
    const input = make("input", {
      type: "text",
      autocomplete: "off",
      spellcheck: false,
      className: "needs-python",
      disabled: this.hand.page.saved,
    });
    const message = make("small", { role: "alert" });
    input.oninput = () => {
      input.edited = true;
    };
    input.onchange = () => {
      const value = input.value.trim() === "" ? NaN : Number(input.value.replace("−", "-"));
      input.ariaInvalid = input.edited = !Number.isFinite(value);
      message.textContent = input.edited ? "Not a number" : "";
      if (!input.edited) this.hand.move(`${gesture} ${number}`, gesture, [value, number]);
    };
    return [input, message];
  }

  show(moment) {
    super.show(moment);
    clearTimeout(this.resting); // Not during Play or a drag, when the size must hold still.
    this.resting = setTimeout(() => this.fitSoon(), 250);
    const text = ({ value, form }) =>
      typeof value === "string" ? fill(value, moment.readings, FORMS[form]) : FORMS[form](value);
    const lit = moment.readings[this.spec.lit] ?? this.spec.lit;
    this.cells.forEach((cells, r) => {
      const row = this.table.rows[r];
      row.classList.toggle("lit", r - 1 === lit);
      cells.forEach((cell, c) => {
        const element = row.cells[c];
        const inner = element.firstElementChild;
        element.className = `in-${cell.role}${cell.strong ? " strong" : ""}`;
        if (!c) element.classList.toggle("long", text(cell).length > 20);
        if (!cell.edit) return setText(inner ?? element, cell.spoiler && moment.asking ? "?" : text(cell));
        inner.ariaLabel = `${text(cells[0])}, ${text(this.cells[0][c])}`;
        if (!inner.edited && !this.hand.awaits(cell.edit.join(" ")))
          inner.value = typeof cell.value === "string" ? text(cell) : typed(cell.value);
      });
    });
  }
}
