// The theme as the figures need it. They are built in light colors; `restyle` swaps those.
export function currentLook(palette) {
  const side = document.documentElement.dataset.theme === "dark" ? 1 : 0;
  const swaps = new Map(Object.values(palette).map((pair) => [pair[0], pair[side]]));
  return {
    zoom: 1,
    colors: Object.fromEntries(Object.entries(palette).map(([role, pair]) => [role, pair[side]])),
    restyle: (key, value) => swaps.get(value) ?? value,
  };
}
