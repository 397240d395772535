// The Share dialog: the link, its QR code, and an iframe for a course page.
/** @import { Page } from "#page/lesson" */
import { pageKeys } from "#page/address";
import { copy } from "#page/clipboard";
import { all, byId, make } from "#page/dom";

const NARROW = 860; // px; up to here the styles stack a lesson's parts
const SPARE = 60; // px, for sentences that grow

/** @param {string} id */
const box = (id) => byId(id, HTMLTextAreaElement);

/** The heights that this lesson needs in a narrow and in a wide frame, measured on a copy of it. */
async function neededHeights() {
  const frame = make("iframe", { inert: true });
  frame.style.cssText = "position: fixed; top: 0; height: 4000px; border: 0; visibility: hidden";
  document.body.append(frame);
  const inner = /** @type {Document} */ (frame.contentDocument);
  inner.write("<!doctype html>");
  inner.close();
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const styles = rules.flatMap((rule) => (rule instanceof CSSFontFaceRule ? [] : [rule.cssText]));
  const lesson = /** @type {HTMLElement} */ (all(document, "main")[0].cloneNode(true));
  inner.documentElement.className = `embed ${document.documentElement.className.replace("present", "")}`;
  inner.body.append(make("style", { textContent: styles.join("") }), lesson);
  // The page fetches the fonts, since a blank frame cannot reach a static site's offline copy.
  const fonts = rules.map(async (rule) => {
    if (!(rule instanceof CSSFontFaceRule)) return;
    const { fontFamily, fontWeight } = rule.style;
    const file = await fetch(rule.style.getPropertyValue("src").split('"')[1]);
    const font = new FontFace(fontFamily.replaceAll('"', ""), await file.arrayBuffer(), {
      weight: fontWeight || "normal",
    });
    inner.fonts.add(await font.load());
  });
  // With the server gone, a font may never come.
  await Promise.race([Promise.allSettled(fonts), new Promise((done) => setTimeout(done, 300))]);
  /** @param {number} width */
  const heightAt = (width) => {
    frame.style.width = `${width}px`;
    return Math.ceil(lesson.getBoundingClientRect().bottom) + SPARE;
  };
  const heights = [
    [340, 430, 600, NARROW],
    [NARROW + 1, 1200],
  ].map((widths) => Math.max(...widths.map(heightAt)));
  frame.remove();
  return heights;
}

/** The height follows the frame's width. Where a course page strips styles, the attribute stays. @param {string} link */
async function snippet(link) {
  const [narrow, wide] = await neededHeights();
  const frame = make("iframe", { src: `${link}&embed=1`, title: document.title, width: "100%", height: `${wide}` });
  frame.setAttribute("style", `border: 0; height: clamp(${wide}px, (${NARROW + 1}px - 100cqw) * 9999, ${narrow}px)`);
  return `<div style="container-type: inline-size">${frame.outerHTML}</div>`;
}

/** @param {Page} page @param {string} link */
function showCode(page, link) {
  const qr = byId("qr", HTMLImageElement);
  /** @param {string} problem */
  const say = (problem) => {
    qr.hidden = Boolean(problem);
    Object.assign(byId("no-qr"), { textContent: problem, hidden: !problem });
  };
  qr.removeAttribute("src"); // The code of an earlier link must not stand in for this one's.
  if (page.connection.line.trouble === "gone")
    return say("The QR code needs the server. Open Share again when the connection is back.");
  say("");
  qr.onerror = () => say("No QR code: the link is too long for one, or the server does not answer.");
  const { transport } = page.connection.line;
  if (transport?.showQrCode) transport.showQrCode(qr, link);
  else qr.src = `${page.config.root}qr.svg?link=${encodeURIComponent(link)}`;
}

/** @param {Page} page */
export async function open(page) {
  const camera = pageKeys.has("camera") ? `&camera=${pageKeys.get("camera")}` : "";
  const link = `${location.origin}${location.pathname}?${page.query()}${camera}`;
  box("link").value = link;
  showCode(page, link);
  const isLoopback = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(location.hostname);
  byId("loopback").hidden = !isLoopback;
  byId("insecure").hidden = isLoopback || location.protocol !== "http:";
  for (const button of all(document, "[data-copies]"))
    button.onclick = () => copy(box(String(button.dataset.copies)).value, button);
  const line = `- [${document.querySelector("h1")?.textContent}](/${page.config.slug}?${page.query()}${camera})\n`;
  byId("add-to-lecture").onclick = () => copy(line, byId("add-to-lecture"));
  const html = await snippet(link);
  if (page.signal.aborted) return;
  box("snippet").value = html;
  byId("share", HTMLDialogElement).showModal();
}
