// The browser's half of LessonView. The lesson's page runs in a frame, so its BokehJS never meets Panel's.
// app/holoviz/view.py lists the messages.

/** @typedef {Record<string, { type: string, gzip: string }>} Files */
/** @type {{ mathvizAssets?: Record<string, Promise<Record<string, string>>> }} */
const shared = /** @type {object} */ (window);

/** @param {Files} files @returns {Promise<Record<string, string>>} an address for each name */
async function addresses(files) {
  const entries = Object.entries(files).map(async ([name, { type, gzip }]) => {
    const bytes = Uint8Array.from(atob(gzip), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return [name, URL.createObjectURL(new Blob([await new Response(stream).blob()], { type }))];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** @param {{ model: any, el: HTMLElement }} component */
export function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "mathviz lesson", hidden: true });
  frame.style.cssText = `width: 100%; height: ${model.plot_height}px; border: 0; vertical-align: top`;
  frame.toggleAttribute("data-keeps-address", model.keeps_address);
  const waiting = Object.assign(document.createElement("p"), { textContent: "Waiting for Python…" });
  el.append(waiting, frame);

  let id = "";
  let asking = 0;
  /** @type {MessagePort | undefined} */
  let port;
  /** @type {(files: Files) => void} */
  let onAssets;
  /** @param {object} message */
  const send = (message) => model.send_msg({ ...message, frame: id });

  function start() {
    if (id) send({ type: "close" });
    [id, port] = [Math.random().toString(36).slice(2), undefined];
    ask(300);
  }

  /** A notebook's channel opens a moment after its output shows, and drops what comes before. @param {number} wait */
  function ask(wait) {
    send({ type: "page" });
    asking = setTimeout(() => ask(Math.min(2 * wait, 5000)), wait);
  }

  /** All views on a page share one copy of the scripts and fonts. @param {string} html @param {string} version */
  async function withAssets(html, version) {
    shared.mathvizAssets ??= {};
    shared.mathvizAssets[version] ??= new Promise((resolve) => {
      onAssets = (files) => resolve(addresses(files));
      send({ type: "assets" });
    });
    const urls = await shared.mathvizAssets[version];
    return html.replace(/mathviz:static\/([\w.-]+)\?v=\w+/g, (text, name) => urls[name] ?? text);
  }

  /** @param {{ html: string, version: string, served: boolean }} message */
  async function showPage({ html, version, served }) {
    const page = new DOMParser().parseFromString(served ? html : await withAssets(html, version), "text/html");
    page.documentElement.className = model.text ? "view with-text" : "view";
    page.getElementById("data")?.remove(); // Tables come from Python here.
    page.head.append(Object.assign(page.createElement("base"), { target: "_top" }));
    page.documentElement.classList.toggle("unlinked", !served);
    Object.assign(frame, { srcdoc: `<!doctype html>${page.documentElement.outerHTML}`, hidden: false });
    waiting.remove();
  }

  /** The lesson is dark where the text around it is light. */
  function restyle() {
    const root = frame.contentDocument?.documentElement;
    if (!root) return;
    const [, green] = (getComputedStyle(el).color.match(/[\d.]+/g) ?? []).map(Number);
    root.dataset.theme = green > 140 ? "dark" : "light";
    root.style.setProperty("--plot-height", `${model.plot_height}px`);
    frame.contentWindow?.dispatchEvent(new Event("restyle"));
  }

  const themes = new MutationObserver(restyle);
  for (const node of [document.documentElement, document.body]) themes.observe(node, { attributes: true });
  const sizes = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.height) frame.style.height = `${Math.ceil(contentRect.height)}px`;
  });

  frame.addEventListener("connect", (event) => {
    if (port) return start(); // A frame that is moved loads again, with a scene that is out of date.
    port = /** @type {CustomEvent<MessagePort>} */ (event).detail;
    port.onmessage = ({ data }) => send(data);
    restyle();
    sizes.observe(/** @type {Document} */ (frame.contentDocument).body);
  });
  model.on("plot_height", restyle);
  model.on("msg:custom", (/** @type {any} */ message) => {
    if (message.frame !== id) return;
    if (message.type === "page") {
      if (asking) showPage(message);
      clearTimeout(asking);
      asking = 0;
    } else if (message.type === "assets") onAssets(message.files);
    else port?.postMessage(message);
  });
  model.on("remove", () => {
    clearTimeout(asking);
    for (const observer of [themes, sizes]) observer.disconnect();
    send({ type: "close" });
  });
  start();
}
