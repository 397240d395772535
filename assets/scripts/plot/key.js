// The key of a picture that leaves the page: which mark stands for which series.
import { piecesOf } from "#plot/csv";

/** @import { Look, Plot } from "#plot/types" */
/** @typedef {{shape: string, fill: string, line: string, dash: string, alpha: number}} Swatch colors are roles */

export const SWATCH = 22; // pixels wide
const MOST_NAMES = 3;
/** @type {Record<string, number[]>} */
const DASHES = { dashed: [5, 4], dotted: [2, 3] };

/**
 * An entry for each look among the series that are shown and that no label names.
 * @param {Pick<Plot, "series" | "layers" | "figure">} plot with the slots of its series' names filled
 * @param {string[]} labels
 * @param {number} step
 * @returns {{text: string, swatch: Swatch}[]}
 */
export function keyOf({ series, layers, figure }, labels, step) {
  const glyphs = JSON.parse(figure);
  const labeled = labels.map((text) => `${text.toLowerCase()} `);
  /** @type {Map<string, Set<string>>} */
  const names = new Map();
  for (const one of series) {
    const { name, shape, role, dash, x, y } = one;
    const lower = name.toLowerCase();
    if (labeled.some((text) => text.startsWith(lower) && /[\s:]/.test(text[lower.length]))) continue;
    if (!piecesOf(one, step).length) continue;
    // Equal arrays are one object, which leads to the layer that draws them: hollow, hatched or pale.
    const drawn = layers.findIndex(
      ({ glyph, data }) =>
        glyph !== "Line" && (data.top ?? data.y ?? data.ys) === y && (shape === "bars" || (data.x ?? data.xs) === x),
    );
    const style = (shape !== "line" && glyphs[drawn]?.[1]) || { fill_color: role };
    const outline = style.hatch_color ?? style.line_color;
    const alpha =
      typeof style.fill_alpha === "number" ? style.fill_alpha : shape === "points" || shape === "bars" ? 1 : 0.2;
    /** @type {Swatch} */
    const swatch = {
      shape,
      fill: style.fill_color ?? "surface",
      line: outline && outline !== "surface" ? outline : role === "surface" ? "ink" : role,
      dash: shape === "line" ? dash : "solid",
      alpha: style.hatch_pattern ? 0.45 : alpha && Math.max(0.2, alpha),
    };
    const look = JSON.stringify(swatch);
    names.set(look, (names.get(look) ?? new Set()).add(name));
  }
  return [...names].map(([look, all]) => ({
    text:
      [...all].slice(0, MOST_NAMES).join(", ") + (all.size > MOST_NAMES ? ` and ${all.size - MOST_NAMES} more` : ""),
    swatch: JSON.parse(look),
  }));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Swatch} swatch
 * @param {number} x its left end
 * @param {number} y its middle
 * @param {Look} look
 */
export function paintSwatch(context, { shape, fill, line, dash, alpha }, x, y, { colors, zoom }) {
  const width = SWATCH * zoom;
  context.save();
  Object.assign(context, { fillStyle: colors[fill], strokeStyle: colors[line], globalAlpha: alpha });
  context.lineWidth = (shape === "line" ? 2 : 1.2) * zoom;
  context.setLineDash(DASHES[dash] ?? []);
  context.beginPath();
  if (shape === "line") {
    context.moveTo(x, y);
    context.lineTo(x + width, y);
  } else {
    if (shape === "points") context.arc(x + width - 6 * zoom, y, 4 * zoom, 0, 2 * Math.PI);
    else context.rect(x + width - 14 * zoom, y - 5 * zoom, 14 * zoom, 10 * zoom);
    context.fill();
  }
  context.globalAlpha = 1;
  context.stroke();
  context.restore();
}
