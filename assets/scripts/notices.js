// Short messages above the page.
const list = document.getElementById("notices");

/** Show a message until it is dismissed or cleared, and return its element. */
export function notify(text, { lasting = false } = {}) {
  const notice = document.createElement("p");
  const dismiss = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Dismiss" });
  dismiss.onclick = () => notice.remove();
  notice.append(text, dismiss);
  notice.classList.toggle("lasting", lasting);
  list.append(notice);
  return notice;
}

export function clearNotices() {
  list.querySelectorAll("p:not(.lasting)").forEach((notice) => notice.remove());
}
