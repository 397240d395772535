// The Export dialog: plots as SVG, PNG and CSV, and the whole page as one file.
import { pageKeys } from "#page/address";
import { notify } from "#page/notices";
import { framesCsv, plotCsv, tableCsv } from "#plot/csv";
import { repack } from "#transport/wire";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

async function download(name, produce) {
  try {
    const href = URL.createObjectURL(new Blob([await produce()]));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    document.getElementById("export").close();
    notify(`Could not save ${name}. ${error.message}`);
  }
}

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

/** The server's saved page, with the scene on screen in it: only that has tallies and own tables. */
async function savedPage(page) {
  const reply = await fetch(`${location.pathname}/saved?${pageKeys}`).catch(() => null);
  if (!reply?.ok) throw new Error("That needs the server, which does not answer.");
  const scene = repack({ row: page.player.step, notices: [] }).replaceAll("<", "\\u003c");
  return (await reply.text()).replace(
    /(<script type="application\/json" id="scene">).*?(?=<\/script>)/s,
    (_, tag) => tag + scene,
  );
}

async function cleanedTable(page) {
  const reply = await page.connection.ask({ type: "ExportTable" });
  if (reply.type === "Problem") throw new Error(reply.message);
  return reply.text;
}

export function open(page) {
  const { scene } = page;
  const { slug } = page.config;
  const rows = [...page.plots.values()].map(({ spec, title, picture: figure, moment }) =>
    row(
      title.textContent,
      `${slug}-${spec.name}`,
      figure
        ? { SVG: () => figure.svg(), PNG: () => figure.png(3), CSV: () => plotCsv(spec) }
        : { CSV: () => tableCsv(spec, moment.readings) },
    ),
  );
  if (Object.keys(scene.frames).length)
    rows.push(
      row(scene.cursor === "step" ? "Every step" : "Every λ", `${slug}-frames`, { CSV: () => framesCsv(scene.frames) }),
    );
  if (scene.table && !page.saved)
    rows.push(row("Your table, cleaned", "mathviz-data", { CSV: () => cleanedTable(page) }));
  document.getElementById("downloads").replaceChildren(...rows);
  if (!page.saved) document.getElementById("save").onclick = () => download(`${slug}.html`, () => savedPage(page));
  document.getElementById("export").showModal();
}
