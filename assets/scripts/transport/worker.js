// The transport of a static site, whose Python runs in assets/workers/worker.js.
/** @import { Transport } from "#transport/connection" */
/** @import { FromWorker, ToWorker } from "./worker-messages.d.ts" */
import { all, byId } from "#page/dom";
import { preparedScene, savedPage, site } from "#page/static";

/** A shared worker also outlasts a look at the home page. @param {string} url */
function startWorker(url) {
  const options = { type: /** @type {const} */ ("module"), extendedLifetime: true };
  return window.SharedWorker ? new SharedWorker(url, options) : new Worker(url, options);
}

/** @type {Transport} */
export function connect(listener, root) {
  const { build, worker: path } = site();
  const serviceWorker = `${root}service-worker.js`;
  /** @type {MessagePort | Worker | undefined} */
  let port;
  let ready = false;
  let percent = 0;
  let failure = "";
  /** @type {{ image: HTMLImageElement, link: string } | undefined} */
  let qr;

  /** @param {ToWorker} message */
  const tell = (message) => port?.postMessage(message);

  function showProgress() {
    const box = byId("loading");
    const [bar, choices, retry, dismiss] = all(box, "progress, p, button");
    const words = failure
      ? `Python could not run: ${failure} The player, presets, Predict and lectures work without it.`
      : `${percent < 100 ? "Loading" : "Starting"} Python…`;
    if (byId("loading-words").textContent !== words) byId("loading-words").textContent = words;
    box.hidden = ready;
    Object.assign(bar, { hidden: Boolean(failure), value: percent });
    choices.hidden = !failure;
    retry.onclick = () => location.reload();
    dismiss.onclick = () => box.setAttribute("hidden", "");
  }

  /** @param {FromWorker} message */
  function hear(message) {
    if (message.type === "reply") return listener.received(message.text);
    if (message.type === "qr") {
      if (qr?.link !== message.link) return;
      qr.image.alt = "QR code of the link";
      qr.image.src = `data:image/svg+xml,${encodeURIComponent(message.svg)}`;
    } else if (message.type === "progress") {
      percent = message.percent;
    } else if (message.type === "ready") {
      ready = true;
      listener.opened();
      if (qr) tell({ type: "qr", link: qr.link });
      // Sooner, it would fetch each large file again, or hold up Python's first answer.
      setTimeout(() => navigator.serviceWorker?.register(serviceWorker).catch(() => {}), 2000);
    } else {
      [ready, failure] = [false, message.cause.replace(/\.?$/, ".")];
      listener.lost();
    }
    showProgress();
  }

  function start() {
    failure = "";
    try {
      const worker = startWorker(root + path);
      worker.onerror = () => hear({ type: "failed", cause: "Its script did not load" });
      port = "port" in worker ? worker.port : worker;
      port.onmessage = (/** @type {MessageEvent} */ { data }) => hear(data);
    } catch {
      hear({ type: "failed", cause: "The site must come from a web server, and not be opened as a file" });
    }
  }

  // A picture that is ready has the network to itself first.
  if (document.readyState === "complete" || document.querySelector(".awaiting-python")) start();
  else addEventListener("load", start);
  addEventListener("online", () => failure && start());
  addEventListener("lessonshown", showProgress);
  showProgress();

  return {
    send: (text) => tell({ type: "request", text, build }),
    savedPage,
    async prepared(query, lesson) {
      const scene = await preparedScene(query, lesson);
      return scene && JSON.stringify(scene);
    },
    showQrCode(image, link) {
      qr = { image, link };
      image.removeAttribute("src");
      image.alt = "The QR code shows when Python has loaded.";
      if (ready) tell({ type: "qr", link });
    },
  };
}
