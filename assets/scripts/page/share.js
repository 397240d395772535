// The Share dialog: the link, its QR code, and an iframe for a course page.
import { pageKeys } from "#page/address";
import { copy } from "#page/clipboard";

const byId = (id) => document.getElementById(id);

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
  byId("link").value = link;
  byId("snippet").value = frame.outerHTML;
  byId("qr").src = `qr.svg?link=${encodeURIComponent(link)}`;
  byId("qr").onerror = () => {
    byId("qr").alt = "No QR code: the link is too long for one, or the server is gone.";
  };
  byId("loopback").hidden = !/^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(location.hostname);
  for (const button of document.querySelectorAll("[data-copies]"))
    button.onclick = () => copy(byId(button.dataset.copies).value, button);
  byId("share").showModal();
}
