// Tells which colored term of the text is pointed at, so that a plot can light up its mark.

const PLAIN = ["ink", "muted", "surface"];

/**
 * @param {(role: string) => void} onChange gets the term's role, or "" away from any term
 * @param {AbortSignal} signal
 */
export function watchTerms(onChange, signal) {
  /** @param {PointerEvent} event */
  const point = ({ type, target, buttons, pointerType }) => {
    const dragging = buttons && pointerType !== "touch";
    const term = type !== "pointercancel" && !dragging && target instanceof Element && target.closest("[class*=in-]");
    const role = term && !term.closest("figcaption") && /(?:^| )in-(\w+)/.exec(term.classList.value)?.[1];
    onChange(role && !PLAIN.includes(role) ? role : "");
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointercancel"]))
    addEventListener(type, point, { signal, passive: true });
  const leave = (/** @type {PointerEvent} */ event) => event.pointerType === "touch" || onChange("");
  document.documentElement.addEventListener("pointerleave", leave, { signal });
}

/**
 * Which layers fade while a role is pointed at. None does, in a plot that has no mark in that color.
 * @param {string} figure each layer's glyph and style
 * @param {string} role
 * @returns {boolean[]}
 */
export function fadedBy(figure, role) {
  /** @type {[string, Record<string, unknown>][]} */
  const glyphs = role ? JSON.parse(figure) : [];
  const others = glyphs.map(([, style]) => ![style.fill_color, style.line_color, style.hatch_color].includes(role));
  return others.includes(false) ? others : [];
}
