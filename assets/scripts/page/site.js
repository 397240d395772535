// What every page does: the theme switch and the menus.
const root = document.documentElement;
const toggle = document.getElementById("theme");

const showTheme = () => toggle.setAttribute("aria-pressed", root.dataset.theme === "dark");
showTheme();
toggle.addEventListener("click", () => {
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  showTheme();
  dispatchEvent(new Event("restyle"));
  try {
    localStorage.theme = root.dataset.theme;
  } catch {
    /* Then the choice lasts for this page only. */
  }
});

for (const menu of document.querySelectorAll(".menu")) {
  addEventListener("click", (event) => {
    if (!menu.contains(event.target)) menu.open = false;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") menu.open = false;
  });
}

const unfold = document.getElementById("unfold");
if (unfold)
  addEventListener("click", ({ target }) => {
    unfold.ariaExpanded = target === unfold && unfold.ariaExpanded !== "true";
  });
