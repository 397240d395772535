// The data dialog's view of how a table was read, with the controls that correct it.
/** @import { ColumnPreview, Preview } from "#messages" */
/** @import { Choice } from "#page/table-link" */
import { byId, make } from "#page/dom";
import { reference, targetsOf } from "#page/table-link";

const KINDS = { number: "number", category: "category", "exact-category": "exact category", date: "date" };
const MARKS = { "decimal-point": "1,234.5", "decimal-comma": "1.234,5" };
const ORDERS = { "day-first": "day first", "month-first": "month first", "year-first": "year first" };

/**
 * @typedef {object} Actions
 * @property {(change: Partial<Choice>) => void} choose
 * @property {(...item: string[]) => void} correct takes a word of a correction, and what it is said of
 */

/**
 * @param {Preview} preview
 * @param {Choice} choice
 * @param {{ oneFeature: boolean, twoLevels: boolean }} lesson
 * @param {Actions} actions
 */
export function showPreview(preview, choice, { oneFeature, twoLevels }, actions) {
  const focused = document.activeElement?.id;
  const { target, features, single } = choice;
  const offered = targetsOf(preview, twoLevels);
  const targets = byId("target", HTMLSelectElement);
  targets.replaceChildren(...offered.map(({ name }) => new Option(name, name, false, name === target)));
  targets.onchange = () => {
    const former = offered.filter((c) => c.name === target && c.suggested).map((c) => c.name);
    actions.choose({ target: targets.value, features: [...features, ...former] });
  };

  const table = byId("columns", HTMLTableElement);
  const headings = ["Column", "Read as", "Marks a gap", "First values"];
  table.replaceChildren();
  table.insertRow().append(...headings.map((textContent) => make("th", { scope: "col", textContent })));
  preview.columns.forEach((column, j) => {
    const { name } = column;
    const mark = make("input", {
      id: `feature-${j}`,
      type: oneFeature ? "radio" : "checkbox",
      name: "feature",
      checked: oneFeature ? name === single : features.includes(name),
      disabled: name === target || !(column.usable || column.choices.length),
    });
    mark.onchange = () => {
      const marked = preview.columns.filter((c) => (c === column ? mark.checked : features.includes(c.name)));
      actions.choose({ features: marked.map((c) => c.name), single: oneFeature ? name : "" });
    };
    /** @param {string} word @param {string[]} values */
    const correct = (word, ...values) => actions.correct(word, reference(preview, name), ...values);
    const role = name === target ? [make("small", { textContent: "the target" })] : [];
    const row = table.insertRow();
    row.insertCell().append(labeled(mark, name), ...role);
    row.insertCell().append(...readingControls(column, j, correct));
    row.insertCell().append(gapsControl(column, j, correct));
    row.insertCell().append(...findings(column, j, correct));
  });

  byId("extra-rows").replaceChildren(
    ...preview.extra_rows.map(({ number, text, kept }) => {
      const keep = make("input", { id: `row-${number}`, type: "checkbox", checked: kept });
      keep.onchange = () => actions.correct(keep.checked ? "keep" : "skip", String(number));
      return labeled(keep, `Use row ${number} as data: ${text}`);
    }),
  );
  byId("preview").hidden = false;
  // A button that settles a column is gone afterwards, so its row takes the focus.
  if (focused) document.getElementById(focused.replace(/^choice-(\d+).*/, "kind-$1"))?.focus();
}

/** @param {HTMLElement} control @param {string} text */
function labeled(control, text) {
  const label = make("label");
  label.append(control, text);
  return label;
}

/** @typedef {(word: string, ...values: string[]) => void} Correct */

/** @param {ColumnPreview} column @param {number} j @param {Correct} correct */
function readingControls({ name, kind, decimal, order }, j, correct) {
  /** @param {string} id @param {string} label @param {Record<string, string>} words @param {string} current */
  function select(id, label, words, current) {
    const control = make("select", { id: `${id}-${j}`, ariaLabel: `${label} ${name}` });
    control.append(...Object.entries(words).map(([word, text]) => new Option(text, word, false, word === current)));
    control.onchange = () => correct(control.value);
    return control;
  }
  const controls = [select("kind", "Kind of", KINDS, kind)];
  if (kind === "number" && decimal) controls.push(select("decimal", "Decimal mark of", MARKS, decimal));
  if (kind === "date" && order) controls.push(select("order", "Order of day and month in", ORDERS, order));
  return controls;
}

/** @param {ColumnPreview} column @param {number} j @param {Correct} correct */
function gapsControl({ name, gaps }, j, correct) {
  const input = make("input", {
    id: `gaps-${j}`,
    type: "text",
    value: gaps.join("; "),
    placeholder: "no gap code",
    title: "Separate values with ;",
    ariaLabel: `Values that mark a gap in ${name}`,
  });
  input.onchange = () => correct("gaps", ...input.value.split(/;|,\s/));
  return input;
}

/** @param {ColumnPreview} column @param {number} j @param {Correct} correct */
function findings({ examples, note, choices }, j, correct) {
  const buttons = choices.map(([word, effect]) => {
    const button = make("button", { id: `choice-${j}-${word}`, type: "button", className: "small" });
    return Object.assign(button, { textContent: `Read as ${effect}`, onclick: () => correct(word) });
  });
  return [
    make("div", { className: "examples", textContent: examples.join(", ") }),
    make("div", { className: choices.length ? "doubt" : "", textContent: note }),
    ...buttons,
  ];
}
