// Short messages above the page.
/** @import { Trouble } from "#transport/connection" */
import { all, byId, make } from "#page/dom";

const TROUBLES = {
  gone: "The connection is gone. The player still works, and the rest will be back by itself.",
  full: "The room is full. The player works, and the rest will as soon as a place is free.",
  slow: "Waiting for the server, which is busy. Your turn will come.",
  blocked:
    "Something between you and the server blocks websockets, probably a proxy. The player works, but settings cannot change.",
};

/** Show a message until it is dismissed, or the next change clears it. @param {string} text */
export function notify(text, className = "") {
  const list = byId("notices");
  if ([...list.children].some((notice) => notice.firstChild?.textContent === text)) return;
  const notice = make("p", { className });
  const onclick = () => notice.remove();
  notice.append(text, make("button", { type: "button", className: "quiet", textContent: "Dismiss", onclick }));
  list.append(notice);
}

export function clearNotices() {
  for (const notice of all(byId("notices"), "p:not(.trouble)")) notice.remove();
}

/** Say what is wrong with the connection, once; without a cause, take that back. @param {Trouble} [cause] */
export function showTrouble(cause) {
  const list = byId("notices");
  if ((cause ?? "") === list.dataset.trouble) return;
  list.dataset.trouble = cause ?? "";
  list.querySelector(".trouble")?.remove();
  if (cause) notify(TROUBLES[cause], "trouble");
}
