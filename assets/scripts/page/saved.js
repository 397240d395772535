// A saved file has no other lessons to link to, and no Python to answer what its text invites.
import { inLiveLesson } from "#plot/instructions";

/**
 * Call it before the texts' slots are read.
 * @param {Document | DocumentFragment} root
 */
export function adaptSavedText(root) {
  for (const link of root.querySelectorAll("a[href]")) {
    if (!/^(https?:|#)/.test(link.getAttribute("href") ?? "")) link.replaceWith(...link.childNodes);
  }
  for (const part of root instanceof Document ? root.querySelectorAll("#status, #card, .prose") : [root]) {
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      node.nodeValue = inLiveLesson(node.nodeValue ?? "");
    }
  }
  for (const phrase of root.querySelectorAll("template")) adaptSavedText(phrase.content);
}
