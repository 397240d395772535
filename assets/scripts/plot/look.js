// The theme and the size of type, as the figures need them. Figures are built small and in light
// colors; `restyle` changes that while their JSON is parsed.
const SIZES = /^(line_width|size|hatch_scale|min_border_left)$/;

export function currentLook(palette) {
  const root = document.documentElement;
  const side = root.dataset.theme === "dark" ? 1 : 0;
  const swaps = new Map(Object.values(palette).map((pair) => [pair[0], pair[side]]));
  const zoom = root.classList.contains("present")
    ? Math.round(parseFloat(getComputedStyle(root).fontSize) / 1.45) / 10
    : 1;
  return {
    name: `${side} ${zoom}`,
    zoom,
    colors: Object.fromEntries(Object.entries(palette).map(([role, pair]) => [role, pair[side]])),
    restyle(key, value) {
      if (SIZES.test(key)) {
        if (typeof value === "number") return key === "min_border_left" ? Math.round(value * zoom) : value * zoom;
        if (typeof value?.value === "number") return { ...value, value: value.value * zoom };
      }
      return (
        swaps.get(value) ??
        (/^[\d.]+px$/.test(typeof value === "string" && value) ? `${parseFloat(value) * zoom}px` : value)
      );
    },
  };
}
