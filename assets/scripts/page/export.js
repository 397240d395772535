// The Export dialog: plots as SVG, PNG and CSV, and the whole page as one file.
import { pageKeys } from "#page/address";
import { byId, make } from "#page/dom";
import { short } from "#page/format";
import { notify } from "#page/notices";
import { framesCsv, plotCsv, tableCsv } from "#plot/csv";
import { pictureFile } from "#plot/picture-file";
import { Plot } from "#plot/plot";
import { repack } from "#transport/wire";

/** @import { Page } from "#page/lesson" */
/** @typedef {() => BlobPart | Promise<BlobPart>} Producer */

const NEEDS_SERVER = "That needs the server. Try again when the connection is back.";
const dialog = () => byId("export", HTMLDialogElement);

/** @type {(name: string, produce: Producer) => Promise<void>} */
async function download(name, produce) {
  try {
    const href = URL.createObjectURL(new Blob([await produce()]));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    dialog().close();
    notify(`Could not save ${name}. ${error instanceof Error ? error.message : ""}`);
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
  if (scene.table && !page.saved)
    rows.push(row("Your table, cleaned", "mathviz-data", { CSV: () => cleanedTable(page) }));
  byId("downloads").replaceChildren(...rows);
  const save = document.getElementById("save");
  if (save) save.onclick = () => download(`${slug}.html`, () => savedPage(page));
  dialog().showModal();
}
