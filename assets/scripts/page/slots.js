// Fills templates from readings. [[name]] is a rounded value, [[=name]] an exact one, [[name.2]] an item,
// [[0.25]] that number, and [[>name]] the phrase which the value names. Values become text nodes,
// except that $[[name_mathml]]$ typesets the reading.
import { byId } from "#page/dom";
import { exact, short } from "#page/format";
import { SLOT } from "#page/grammar";
import { mathElement } from "#page/mathml";
import { renamed, renameWithin } from "#page/symbols";

/** @typedef {Record<string, any>} Readings */

/** @param {string} template @param {Readings} readings @param {(value: any) => string} round */
export function fill(template, readings, round = short) {
  const filled = template.replace(SLOT, (slot, kind, /** @type {string} */ name) => {
    const value = /^[A-Za-z]/.test(name) ? name.split(".").reduce((from, key) => from?.[key], readings) : Number(name);
    return value === undefined || kind === ">" ? slot : kind ? exact(value) : round(value);
  });
  return template.includes("[[=") ? filled : renamed(filled);
}

/** @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Find the slots under an element once, and return the function that refills them. @param {Node} element */
export function template(element) {
  /** @type {((readings: Readings) => void)[]} */
  const parts = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  for (const node of nodes) {
    const phrase = [...node.data.matchAll(SLOT)].find(([, kind]) => kind === ">");
    if (phrase) {
      const rest = node.splitText(phrase.index);
      rest.deleteData(0, phrase[0].length);
      nodes.push(rest);
      parts.push(phraseSlot(node, phrase[2]));
    }
    const source = node.data;
    const typeset = /^\[\[(\w+_mathml)\]\]$/.exec(source);
    if (typeset && node.parentElement) parts.push(formulaSlot(node.parentElement, typeset[1]));
    else if (source.includes("[[")) parts.push((readings) => setText(node, fill(source, readings)));
  }
  /** @param {Readings} readings */
  return (readings) => {
    for (const part of parts) part(readings);
  };
}

/** @param {Element} placeholder @param {string} name */
function formulaSlot(placeholder, name) {
  const row = mathElement(["mrow"]);
  placeholder.replaceWith(row);
  let shown = "";
  /** @param {Readings} readings */
  return (readings) => {
    if (shown === (readings[name] ?? "")) return;
    shown = readings[name] ?? "";
    row.replaceChildren(shown && mathElement(JSON.parse(shown)));
    renameWithin(row);
  };
}

/** @param {Text} after @param {string} name */
function phraseSlot(after, name) {
  const span = document.createElement("span");
  after.after(span);
  let refill = template(span);
  /** @param {Readings} readings */
  return (readings) => {
    if (span.dataset.phrase !== readings[name]) {
      span.dataset.phrase = readings[name];
      span.replaceChildren(byId(`phrase-${readings[name]}`, HTMLTemplateElement).content.cloneNode(true));
      refill = template(span);
    }
    refill(readings);
  };
}
