// A lecture's own names for symbols and axes, wherever the page shows them. Code keeps ours.
const SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉";

/** @type {Map<string, string>} */
let names = new Map();
/** @type {RegExp | undefined} */
let pattern;

/** @param {Record<string, string>} symbols */
export function useSymbols(symbols) {
  names = new Map(Object.entries(symbols));
  const choices = [...names.keys()]
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  pattern = names.size
    ? new RegExp(`(?<![\\p{L}\\p{N}_'’])(?:${choices.join("|")})(?![\\p{L}\\d₀-₉_])`, "gu")
    : undefined;
}

/** Whether this A, a or I is the English word. @param {string} name @param {string} text @param {number} at */
function isWord(name, text, at) {
  const startsSentence = /(^|[.:?!])\s*$/.test(text.slice(0, at));
  return /^[aAI]$/.test(name) && /^\s+(\p{L}|$)/u.test(text.slice(at + 1)) && (name !== "A" || startsSentence);
}

/** Whole symbols only: x and x², but not the x of “exact” or x₁. @param {string} text */
export const renamed = (text) =>
  pattern ? text.replace(pattern, (name, at) => (isWord(name, text, at) ? name : (names.get(name) ?? name))) : text;

/** Rename in all fixed text. Text with slots is renamed when it is filled. @param {ParentNode & Node} root */
export function renameWithin(root) {
  if (!pattern) return;
  for (const script of root.querySelectorAll("msub")) {
    const name = names.get(script.textContent.replace(/\d/g, (digit) => SUBSCRIPTS[Number(digit)]));
    if (name) script.replaceWith(Object.assign(script.firstElementChild ?? script, { textContent: name }));
  }
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = String(node.nodeValue);
    if (!text.includes("[[") && !node.parentElement?.closest("script, code, #try-it, .own-words"))
      node.nodeValue = renamed(text);
  }
  for (const template of root.querySelectorAll("template"))
    if (!template.closest("code")) renameWithin(template.content);
}
