// The theme and the size of type, as the figures need them.
/** @import { Look, Measure } from "#plot/types" */

export const FONT = "Inter, Helvetica, Arial, sans-serif"; // An SVG file falls back on fonts that are no wider.

/**
 * @param {Record<string, string[]>} palette the light and the dark color of each role
 * @returns {Look}
 */
export function currentLook(palette) {
  const root = document.documentElement;
  const side = root.dataset.theme === "dark" ? 1 : 0;
  const zoom = root.classList.contains("present")
    ? Math.round(parseFloat(getComputedStyle(root).fontSize) / 1.45) / 10
    : 1;
  return {
    name: `${side} ${zoom}`,
    zoom,
    colors: Object.fromEntries(Object.entries(palette).map(([role, pair]) => [role, pair[side]])),
  };
}

/** @returns {Measure} */
export function textMeasure() {
  const context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  let current = "";
  return (text, font) => {
    if (font !== current) context.font = current = font;
    return context.measureText(text).width;
  };
}
