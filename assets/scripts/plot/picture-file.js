// A plot as an SVG or a PNG file that can be read alone: with its title, its note and a key.
import { printable } from "#page/format";
import { fill } from "#page/slots";
import { Figure } from "#plot/bokeh";
import { withoutInstructions } from "#plot/instructions";
import { keyOf, paintSwatch, SWATCH } from "#plot/key";
import { paintLabels, placeLabels } from "#plot/labels";
import { FONT, textMeasure } from "#plot/look";

/** @import { Swatch } from "#plot/key" */
/** @import { Plot } from "#plot/plot" */
/** @import { Measure } from "#plot/types" */
/** @typedef {{text: string, font: string, role: string, swatch?: Swatch}} Item */

const PNG_SCALE = 3;
const MARGIN = 8;

/**
 * @param {string} text
 * @param {(line: string) => boolean} fits
 */
export function wrap(text, fits) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && fits(longer)) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * Set items side by side, in as many rows as they need.
 * @param {Item[]} items
 * @param {number} width
 * @param {number} zoom
 * @param {Measure} measure
 */
function flow(items, width, zoom, measure) {
  /** @type {(Item & {x: number, indent: number})[][]} */
  const rows = [];
  let x = Infinity;
  for (const item of items) {
    const indent = item.swatch ? (SWATCH + 5) * zoom : 0;
    wrap(item.text, (line) => indent + measure(line, item.font) <= width).forEach((text, i) => {
      const length = indent + measure(text, item.font);
      if (i || x + length > width) {
        rows.push([]);
        x = 0;
      }
      rows.at(-1)?.push({ ...item, text, x, indent, swatch: i ? undefined : item.swatch });
      x += length + 12 * zoom;
    });
  }
  return rows;
}

/**
 * A second figure like the one on the page, with room above it for the caption and below for the key.
 * @param {Plot} plot
 * @param {string} when the player's place, such as "step 5"
 */
function captioned({ spec, look, moment, picture, labels: allLabels }, when) {
  if (!picture) throw new Error("The plot is not drawn yet.");
  const { zoom } = look;
  const measure = textMeasure();
  /** @param {string} text */
  const words = (text) => fill(withoutInstructions(text), moment.readings);
  const labels = allLabels.map((label) => ({ ...label, text: words(label.text) }));
  const place = (frame = picture.layout) => placeLabels(labels, [], moment.position, frame, zoom, measure);

  const plain = { font: `${13 * zoom}px ${FONT}`, role: "muted" };
  const facts = Object.entries(spec.facts).map(([name, value]) => fill(`${name} ${value}`, moment.readings));
  const moves = spec.layers.some((layer) => layer.reveal !== "all");
  const series = spec.series.map((one) => ({ ...one, name: fill(one.name, moment.readings) }));
  const named = place().map(({ text }) => text);
  const [caption, key] = [
    [
      { text: fill(spec.title, moment.readings), font: `bold ${14.5 * zoom}px ${FONT}`, role: spec.role },
      ...[words(spec.note), ...facts, moves ? when : ""].map((text) => ({ ...plain, text })),
    ],
    keyOf({ ...spec, series }, named, Math.floor(moment.position)).map((entry) => ({
      ...plain,
      ...entry,
      role: "ink",
    })),
  ].map((items) => flow(items, picture.layout.size[0] - 2 * MARGIN, zoom, measure));

  const line = Math.round(19 * zoom);
  const [width, height] = picture.layout.size;
  const above = MARGIN / 2 + caption.length * line;
  /** @type {typeof picture.layout} */
  const layout = {
    ...picture.layout,
    top: picture.layout.top + above,
    size: [width, above + height + key.length * line + MARGIN / 2],
  };
  /** @type {(context: CanvasRenderingContext2D, rows: typeof key, top: number) => void} */
  const paintRows = (context, rows, top) => {
    for (const [i, row] of rows.entries()) {
      const y = top + (i + 0.5) * line;
      for (const { text, font, role, swatch, x, indent } of row) {
        if (swatch) paintSwatch(context, swatch, MARGIN + x, y, look);
        Object.assign(context, { font, fillStyle: look.colors[role], textAlign: "left", textBaseline: "alphabetic" });
        context.fillText(text, MARGIN + x + indent, y + 4.5 * zoom);
      }
    }
  };
  return new Figure(spec, look, {
    layout,
    layers: picture.layers,
    ground: picture.ground,
    text(context) {
      paintLabels(context, place(layout), look);
      paintRows(context, caption, MARGIN / 2);
      paintRows(context, key, above + height);
    },
  });
}

/**
 * @param {Plot} plot
 * @param {"svg" | "png"} format
 * @param {string} when
 */
export async function pictureFile(plot, format, when) {
  await plot.built;
  const figure = captioned(plot, when);
  const holder = document.body.appendChild(document.createElement("div"));
  holder.style.cssText = "position: fixed; top: 0; left: 0; visibility: hidden";
  try {
    await figure.mount(holder);
    return format === "png" ? await figure.bitmap(PNG_SCALE).to_blob() : printable(await (await figure.svg()).text());
  } finally {
    figure.remove();
    holder.remove();
  }
}
