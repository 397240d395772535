// The Share dialog: the link, its QR code, and an iframe for a course page.
/** @import { Page } from "#page/lesson" */
import { pageKeys } from "#page/address";
import { copy } from "#page/clipboard";
import { all, byId } from "#page/dom";

/** @param {string} id */
const box = (id) => byId(id, HTMLTextAreaElement);

/** @param {Page} page */
export function open(page) {
  const camera = pageKeys.has("camera") ? `&camera=${pageKeys.get("camera")}` : "";
  const link = `${location.origin}${location.pathname}?${page.query()}${camera}`;
  const frame = Object.assign(document.createElement("iframe"), {
    src: `${link}&embed=1`,
    title: document.title,
    width: "100%",
    height: 680,
  });
  frame.setAttribute("style", "border: 0");
  box("link").value = link;
  box("snippet").value = frame.outerHTML;
  const qr = byId("qr", HTMLImageElement);
  const { transport } = page.connection.line;
  if (transport?.showQrCode) transport.showQrCode(qr, link);
  else qr.src = `${page.config.root}qr.svg?link=${encodeURIComponent(link)}`;
  qr.onerror = () => {
    qr.alt = "No QR code: the link is too long for one, or the server is gone.";
  };
  byId("loopback").hidden = !/^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(location.hostname);
  for (const button of all(document, "[data-copies]"))
    button.onclick = () => copy(box(String(button.dataset.copies)).value, button);
  const line = `- [${document.querySelector("h1")?.textContent}](/${page.config.slug}?${page.query()}${camera})\n`;
  byId("add-to-lecture").onclick = () => copy(line, byId("add-to-lecture"));
  byId("share", HTMLDialogElement).showModal();
}
