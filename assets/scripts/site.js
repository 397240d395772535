// What every page does: the theme and the menus. Inlined, so that a dark page never flashes white.
{
  const root = document.documentElement;
  const showTheme = () =>
    document.getElementById("theme")?.setAttribute("aria-pressed", `${root.dataset.theme === "dark"}`);

  root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  try {
    root.dataset.theme = localStorage.theme ?? root.dataset.theme;
  } catch {
    // Storage may be blocked, as in a frame on another site. Then a choice lasts for one page.
  }
  for (const type of ["DOMContentLoaded", "lessonshown"]) addEventListener(type, showTheme);

  addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    const [menu, unfold] = [document.querySelector(".menu"), document.getElementById("unfold")];
    if (!menu?.contains(target)) menu?.removeAttribute("open");
    unfold?.setAttribute("aria-expanded", `${target === unfold && unfold.ariaExpanded !== "true"}`);
    if (!target.closest("#theme")) return;
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    showTheme();
    dispatchEvent(new Event("restyle"));
    try {
      localStorage.theme = root.dataset.theme;
    } catch {}
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") document.querySelector(".menu")?.removeAttribute("open");
  });
}
