import { notify } from "#page/notices";

/** Copy text for a button. Unlike navigator.clipboard, this also works on a plain-http host.
 * @param {string} text @param {HTMLElement} button */
export function copy(text, button) {
  /** @param {ClipboardEvent} event */
  const write = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", write);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  if (!copied) return notify("The browser refused to copy. Select the text and copy it by hand.");
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}
