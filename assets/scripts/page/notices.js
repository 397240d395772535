// Short messages above the page.
const list = document.getElementById("notices");

const TROUBLES = {
  gone: "The connection is gone. The player still works, and the rest will be back by itself.",
  full: "The room is full. The player works, and the rest will as soon as a place is free.",
  blocked:
    "Something between you and the server blocks websockets, probably a proxy. The player works, but settings cannot change.",
};

/** Show a message until it is dismissed, or the next change clears it. */
export function notify(text, className = "") {
  if ([...list.children].some((notice) => notice.firstChild.data === text)) return;
  const notice = Object.assign(document.createElement("p"), { className });
  const dismiss = Object.assign(document.createElement("button"), {
    type: "button",
    className: "quiet",
    textContent: "Dismiss",
  });
  dismiss.onclick = () => notice.remove();
  notice.append(text, dismiss);
  list.append(notice);
}

export function clearNotices() {
  list.querySelectorAll("p:not(.trouble)").forEach((notice) => notice.remove());
}

let trouble;

/** Say what is wrong with the connection, once; without a cause, take that back. */
export function showTrouble(cause) {
  if (cause === trouble) return;
  trouble = cause;
  list.querySelector(".trouble")?.remove();
  if (cause) notify(TROUBLES[cause], "trouble");
}
