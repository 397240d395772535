// Python for a static site. Where the browser can share a worker, all the site's pages use one.
/** @import { FromWorker, ToWorker } from "../scripts/transport/worker-messages.d.ts" */

/** @type {Set<MessagePort>} The pages that wait for Python. */
const waiting = new Set();
/** @param {FromWorker} message */
const tellAll = (message) => {
  for (const port of waiting) port.postMessage(message);
};

const UNPACK = `
import compression.zstd, importlib, io, site, zipfile

def unpack(content):
    with zipfile.ZipFile(io.BytesIO(compression.zstd.decompress(content.to_bytes()))) as archive:
        archive.extractall(site.getsitepackages()[0])
    importlib.invalidate_caches()

unpack
`;

const fetchFile = fetch.bind(self);
let arrived = 0;
let percent = 0;

/** One of the packed parts. What is gzipped comes unpacked. @param {string} name */
async function download(name) {
  const reply = await fetchFile(PARTS.packed[name]);
  if (!reply.ok || !reply.body) throw new Error(`The site answered ${reply.status} for ${name}.`);
  const counter = new TransformStream({
    transform(piece, output) {
      arrived += piece.length;
      const before = percent;
      percent = Math.floor((100 * arrived) / PARTS.bytes);
      if (percent > before) tellAll({ type: "progress", percent });
      output.enqueue(piece);
    },
  });
  const body = reply.body.pipeThrough(counter);
  return new Response(name.endsWith(".gz") ? body.pipeThrough(new DecompressionStream("gzip")) : body).arrayBuffer();
}

async function startPython() {
  if (typeof WebAssembly === "undefined") throw new Error("This browser has WebAssembly turned off.");
  const names = ["pyodide.asm.wasm.gz", "python_stdlib.zip.gz", "packages.zip.zst", "engine.zip.zst"];
  const [wasm, stdlib, ...archives] = names.map(download);
  // Pyodide fetches its two large files itself, and takes no bytes for them.
  self.fetch = async (url) =>
    String(url).endsWith(".wasm")
      ? new Response(await wasm, { headers: { "Content-Type": "application/wasm" } })
      : new Response(await stdlib);
  // If the browser refuses its WebAssembly, Pyodide only logs that, and waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  const refusal = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...given) =>
      instantiate(...given).catch((error) => new Promise(() => reject(error)));
  });

  /** @returns {Promise<Pyodide>} */
  async function load() {
    const [loader, module] = await Promise.all([import(`./${PARTS.loader}`), import(`./${PARTS.module}`)]);
    return loader.loadPyodide({ indexURL: "./", createPyodideModule: module.default, lockFileContents: PARTS.lock });
  }
  const all = Promise.all([load(), Promise.all(archives), wasm, stdlib]);
  const [pyodide, contents] = await /** @type {typeof all} */ (Promise.race([all, refusal]));
  const unpack = pyodide.runPython(UNPACK);
  for (const content of contents) unpack(new Uint8Array(content));
  return /** @type {Host} */ (pyodide.pyimport("mathviz.app.static.host").Host());
}

/** @param {unknown} error */
function failure(error) {
  const words = error instanceof Error ? error.message : String(error);
  return /** @type {FromWorker} */ ({ type: "failed", cause: words.trim().split("\n").at(-1) });
}

const python = startPython();
python.catch(() => setTimeout(close, 100)); // The next try then gets a new worker.

/** Each page has a visit of its own. @param {MessagePort} port */
function serve(port) {
  /** @param {FromWorker} message */
  const tell = (message) => port.postMessage(message);
  /** @type {unknown} */
  let visit;
  waiting.add(port);
  tell({ type: "progress", percent });
  python
    .then(
      () => tell({ type: "ready" }),
      (error) => tell(failure(error)),
    )
    .finally(() => waiting.delete(port));

  /** @param {MessageEvent<ToWorker>} event */
  port.onmessage = async ({ data }) => {
    try {
      const host = await python;
      if (data.type === "qr") return tell({ type: "qr", link: data.link, svg: host.qr_code(data.link) });
      visit ??= host.visit(data.build);
      tell({ type: "reply", text: host.answer(visit, data.text) });
    } catch (error) {
      tell(failure(error));
      if (!(error instanceof Error && error.name === "PythonError")) close(); // Pyodide itself has stopped.
    }
  };
}

if ("onconnect" in self) addEventListener("connect", (event) => serve(/** @type {MessageEvent} */ (event).ports[0]));
else serve(/** @type {any} */ (self));
