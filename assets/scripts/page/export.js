// The Export dialog: plots as SVG, PNG and CSV, a run as a video, and the whole page as one file.
import { pageKeys } from "#page/address";
import { byId, make } from "#page/dom";
import { short } from "#page/format";
import { notify } from "#page/notices";
import { recordClip } from "#plot/clip";
import { framesCsv, plotCsv, tableCsv } from "#plot/csv";
import { pictureFile } from "#plot/picture-file";
import { Plot } from "#plot/plot";
import { repack } from "#transport/wire";

/** @import { Page } from "#page/lesson" */
/** @typedef {() => BlobPart | Promise<BlobPart>} Producer */

const NEEDS_SERVER = "That needs the server. Try again when the connection is back.";
const dialog = () => byId("export", HTMLDialogElement);

/** @type {(name: string, content: BlobPart) => void} */
function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @type {(name: string, error: unknown) => void} */
function fail(name, error) {
  dialog().close();
  notify(`Could not save ${name}. ${error instanceof Error ? error.message : ""}`);
}

/** @type {(name: string, produce: Producer) => Promise<void>} */
async function download(name, produce) {
  try {
    save(name, await produce());
  } catch (error) {
    fail(name, error);
  }
}

/** @type {(title: string, file: string, producers: Record<string, Producer>) => HTMLElement} */
function row(title, file, producers) {
  const item = make("li");
  item.append(make("span", { textContent: title }));
  for (const [format, produce] of Object.entries(producers)) {
    const onclick = () => download(`${file}.${format.toLowerCase()}`, produce);
    item.append(
      make("button", {
        type: "button",
        className: "small",
        textContent: format,
        ariaLabel: `${format} of ${title}`,
        onclick,
      }),
    );
  }
  return item;
}

const FORMATS = {
  MP4: "Saved as MP4 (H.264), which PowerPoint and Keynote play.",
  WebM: "Saved as WebM: this browser cannot write H.264. Keynote and older PowerPoint need it converted to MP4.",
};

/**
 * Closing the dialog stops the recording.
 * @param {Page} page
 */
function clipRow(page) {
  const outcome = make("small", { ariaLive: "polite" });
  const progress = make("progress", { hidden: true, ariaLabel: "Recording" });
  const button = make("button", { type: "button", className: "small", textContent: "Record video" });
  const [item, title] = [make("li"), make("span", { textContent: "The run, for slides" })];
  title.append(outcome);
  item.append(title, progress, button);
  const wanted = () => dialog().open && item.isConnected;
  button.onclick = async () => {
    if (!progress.hidden) return;
    [progress.hidden, button.ariaDisabled, outcome.textContent] = [false, "true", "Recording…"];
    try {
      const { format, content, even } = await recordClip(page, (share) => {
        if (!wanted()) throw new Error("Stopped.");
        progress.value = share;
      });
      save(`${page.config.slug}.${format.toLowerCase()}`, content);
      outcome.textContent = FORMATS[format] + (even ? "" : " It was recorded in real time, so check its pace.");
    } catch (error) {
      if (wanted()) fail("the video", error);
    }
    [progress.hidden, button.ariaDisabled] = [true, "false"];
  };
  return item;
}

async function fromServer() {
  const reply = await fetch(`${location.pathname}/saved?${pageKeys}`).catch(() => null);
  if (!reply?.ok) throw new Error(NEEDS_SERVER);
  return reply.text();
}

/**
 * The host's saved page, with the scene on screen in it: only that has tallies and own tables.
 * @param {Page} page
 */
async function savedPage(page) {
  if (page.connection.line.trouble === "gone") throw new Error(NEEDS_SERVER);
  const html = await (page.connection.line.transport?.savedPage ?? fromServer)();
  const scene = repack({ row: page.player.step, notices: [] }).replaceAll("<", "\\u003c");
  return html.replace(/(<script type="application\/json" id="scene">).*?(?=<\/script>)/s, (_, tag) => tag + scene);
}

/** @param {Page} page */
async function cleanedTable(page) {
  if (page.connection.line.trouble && !page.connection.ready) throw new Error(NEEDS_SERVER);
  const reply = await page.connection.ask({ type: "ExportTable" });
  if (reply.type !== "Csv") throw new Error(reply.type === "Problem" ? reply.message : "");
  return reply.text;
}

/** @param {Page} page */
export function open(page) {
  const { scene } = page;
  const { slug } = page.config;
  const rows = [...page.plots.values()].map((plot) => {
    const [title, file] = [plot.title.textContent, `${slug}-${plot.spec.name}`];
    if (!(plot instanceof Plot)) return row(title, file, { CSV: () => tableCsv(plot.spec, plot.moment.readings) });
    const when = () => `${scene.cursor === "step" ? "step" : "λ ="} ${short(plot.moment.readings[scene.cursor])}`;
    const picture = (/** @type {"svg" | "png"} */ format) => () =>
      pictureFile(plot, format, Object.keys(scene.frames).length ? when() : "");
    const numbers = plot.spec.series.length ? { CSV: () => plotCsv(plot.spec, plot.moment) } : undefined;
    return row(title, file, { SVG: picture("svg"), PNG: picture("png"), ...numbers });
  });
  if (Object.keys(scene.frames).length)
    rows.push(
      row(scene.cursor === "step" ? "Every step" : "Every λ", `${slug}-frames`, {
        CSV: () => framesCsv(scene.frames, scene.values),
      }),
    );
  if (page.player.exists && page.player.last && !page.predict.asking) rows.push(clipRow(page));
  if (scene.table && !page.saved)
    rows.push(row("Your table, cleaned", "mathviz-data", { CSV: () => cleanedTable(page) }));
  byId("downloads").replaceChildren(...rows);
  const whole = document.getElementById("save");
  if (whole) whole.onclick = () => download(`${slug}.html`, () => savedPage(page));
  dialog().showModal();
}
