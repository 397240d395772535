// Fills templates from readings. [[name]] is a rounded value, [[=name]] an exact one, [[name.2]] an item,
// [[0.25]] that number, and [[>name]] the phrase which the value names. Values only ever become text nodes.
import { exact, short } from "#page/format";

const SLOT = /\[\[(=?)([A-Za-z]\w*(?:\.\d+)?|-?\d[\d.]*(?:e[-+]?\d+)?)\]\]/g;
const PHRASE = /\[\[>(\w+)\]\]/;

export function fill(template, readings, round = short) {
  return template.replace(SLOT, (slot, precise, name) => {
    const value = /^[A-Za-z]/.test(name) ? name.split(".").reduce((from, key) => from?.[key], readings) : Number(name);
    return value === undefined ? slot : precise ? exact(value) : round(value);
  });
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Find the slots under an element once, and return the function that refills them. */
export function template(element) {
  const parts = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    const phrase = PHRASE.exec(node.data);
    if (phrase) {
      const rest = node.splitText(phrase.index);
      rest.deleteData(0, phrase[0].length);
      nodes.push(rest);
      parts.push(phraseSlot(node, phrase[1]));
    }
    const source = node.data;
    if (source.includes("[[")) parts.push((readings) => setText(node, fill(source, readings)));
  }
  return (readings) => parts.forEach((part) => part(readings));
}

function phraseSlot(after, name) {
  const span = document.createElement("span");
  after.after(span);
  let refill;
  return (readings) => {
    if (span.dataset.phrase !== readings[name]) {
      span.dataset.phrase = readings[name];
      span.replaceChildren(document.getElementById(`phrase-${readings[name]}`).content.cloneNode(true));
      refill = template(span);
    }
    refill(readings);
  };
}
