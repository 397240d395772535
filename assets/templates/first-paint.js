// Inlined, so that a dark page never flashes white.
document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
try {
  document.documentElement.dataset.theme = localStorage.theme ?? document.documentElement.dataset.theme;
} catch {
  /* Storage may be blocked, as in a frame on another site. */
}
