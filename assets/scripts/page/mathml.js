// Builds a formula from a reading: JSON in which each element is its tag, then its text or its children.
// Only these tags are made, with no attributes, and text stays text.
const TAGS = new Set("mrow mi mn mo mtext msub msup mfrac msqrt mtable mtr mtd".split(" "));

/** @typedef {[string, ...(string | Tree)[]]} Tree */

/** @param {Tree} tree @returns {Element} */
export function mathElement([tag, ...children]) {
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", TAGS.has(tag) ? tag : "mrow");
  element.append(...children.map((child) => (Array.isArray(child) ? mathElement(child) : String(child))));
  return element;
}
