// The reader's notes above the plots: their first lines, and a button for the rest.
import { byId } from "#page/dom";

/** @type {ResizeObserver | undefined} */
let observer;

/** @param {string} notes */
export function showTableNote(notes) {
  const text = byId("table-note-text");
  const more = byId("table-note-more");
  const isOpen = () => more.getAttribute("aria-expanded") === "true";
  const offerMore = () => {
    more.hidden = !isOpen() && text.scrollHeight <= text.clientHeight + 1;
  };
  more.onclick = () => {
    more.setAttribute("aria-expanded", String(!isOpen()));
    more.textContent = isOpen() ? "Less" : "More";
  };
  byId("table-note").hidden = !notes;
  if (text.textContent === notes) return;
  text.textContent = notes;
  observer?.disconnect();
  // The button takes width from the text, which must not resize while it is being observed.
  observer = new ResizeObserver(() => requestAnimationFrame(offerMore));
  observer.observe(text);
}
