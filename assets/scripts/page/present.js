// Present, the clicker's keys, and the walk through a lecture.
import { setPageKey } from "#page/address";
import { notify } from "#page/notices";

const root = document.documentElement;
const DIRECTIONS = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };

function present(on) {
  if (on === root.classList.contains("present")) return;
  root.classList.toggle("present", on);
  setPageKey("present", on && "1");
  scrollTo(0, 0);
  dispatchEvent(new Event("restyle"));
  if (!on) document.getElementById("present").focus();
}

/** `place` is this page's stop in a lecture, if it is one. */
export function wireHall({ player, predict, place }) {
  document.getElementById("present").onclick = () => present(true);
  document.getElementById("leave-present").onclick = () => present(false);

  const presets = [...document.querySelectorAll(".presets button")];
  let preset = -1;
  presets.forEach((button, i) =>
    button.addEventListener("click", () => {
      preset = i;
    }),
  );

  let leaving = false;
  function walk(direction) {
    if (place) {
      const within = direction > 0 ? player.step < Math.min(place.last, player.last) : player.step > place.first;
      if (within && place.last > place.first && !predict.asking) return player.go(player.step + direction);
      const link = direction > 0 ? place.next : place.previous;
      if (link && !leaving) location.replace(link);
      else if (!link && direction > 0) notify("That was the end of the lecture.");
      leaving = Boolean(link);
    } else if (predict.asking) {
      // Stepping would give the answer away.
    } else if (player.exists) {
      player.go(player.step + direction);
    } else {
      if (preset < 0 && direction < 0) preset = 0;
      const shown = presets.findIndex((button) => button.ariaPressed === "true");
      presets.at(((preset < 0 ? shown : preset) + direction) % presets.length).click();
    }
  }

  // A control that the mouse last touched keeps the focus, but must not swallow the clicker.
  let byPointer = false;
  addEventListener(
    "pointerdown",
    () => {
      byPointer = true;
    },
    true,
  );

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Tab") byPointer = false;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    if (key === "Escape") return present(false);
    if (target.matches("input[type=text], textarea, select")) return;
    if (key === "?") return document.getElementById("keys").showModal();

    const presenting = root.classList.contains("present");
    const arrow = key.startsWith("Arrow");
    const steers =
      target.matches("[type=range], .handle, .canvas") || (arrow && target.matches("[type=radio], pre, .sheet"));
    if (steers && (!byPointer || (arrow && !presenting))) return;
    if (document.getElementById("status").getBoundingClientRect().top < innerHeight / 3 && !presenting && scrollY > 0)
      return; // reading the tabs
    if (key in DIRECTIONS) walk(DIRECTIONS[key]);
    else if (key === " " && player.exists && (byPointer || !target.matches("button, summary, input")))
      predict.asking || player.toggle();
    else return;
    event.preventDefault();
  });
}
