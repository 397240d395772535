// Present, the clicker's keys, and the walk through a lecture.
/** @import { Page } from "#page/lesson" */
import { pageKeys, setPageKey } from "#page/address";
import { all, byId } from "#page/dom";
import { openHandIn } from "#page/homework";
import { go } from "#page/navigation";
import { notify } from "#page/notices";

const root = document.documentElement;
/** @type {Record<string, number>} */
const DIRECTIONS = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };

/** @param {boolean} on */
function present(on) {
  if (on === root.classList.contains("present")) return;
  root.classList.toggle("present", on);
  setPageKey("present", on ? "1" : "");
  scrollTo(0, 0);
  dispatchEvent(new Event("restyle"));
  if (!on) byId("present").focus();
}

/** A stop's link, in or out of Present as the page is now. @param {string} link */
const inThisMode = (link) =>
  link.replace(/(present=1&)?lecture=/, pageKeys.has("present") ? "present=1&lecture=" : "lecture=");

/** @param {Page} page */
export function wirePresent(page) {
  const { player, predict, signal } = page;
  const { place } = page.config;
  byId("present").onclick = () => present(true);
  byId("leave-present").onclick = () => present(false);

  const showOverview = () => byId("overview", HTMLDialogElement).showModal();
  if (place) {
    byId("open-overview").onclick = showOverview;
    byId("open-hand-in")?.addEventListener("click", () => openHandIn(place));
  }

  const presets = all(document, ".presets button");
  let preset = -1;
  presets.forEach((button, i) => {
    button.addEventListener("click", () => {
      preset = i;
    });
  });

  /** @param {number} direction */
  function walk(direction) {
    if (page.room?.beat(direction)) return;
    if (place) {
      const { step } = player;
      if (direction > 0 && predict.asking && place.question && pageKeys.has("present")) {
        return predict.isOpen ? predict.answer() : page.tasks.reveal();
      }
      if (player.exists && !predict.asking) {
        const isInSteps = place.first < place.last && step < Math.min(place.last, player.last);
        if (direction > 0 && isInSteps) return player.go(step + 1);
        // All that Play showed beyond the stop's own steps is one beat.
        if (direction < 0 && step > place.first) return player.go(Math.min(step - 1, place.last));
      }
      const link = direction > 0 ? place.next : place.previous;
      if (link) go(inThisMode(link), true);
      else if (direction > 0) notify("That was the end of the lecture.");
    } else if (predict.asking) {
      // Stepping would give the answer away.
    } else if (player.exists) {
      player.go(player.step + direction);
    } else {
      if (preset < 0 && direction < 0) preset = 0;
      const shown = presets.findIndex((button) => button.ariaPressed === "true");
      presets.at(((preset < 0 ? shown : preset) + direction) % presets.length)?.click();
    }
  }

  // A control that the mouse last touched keeps the focus, but must not swallow the clicker.
  let byPointer = false;
  const touch = () => {
    byPointer = true;
  };
  addEventListener("pointerdown", touch, { capture: true, signal });
  addEventListener("keydown", onKey, { signal });

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key } = event;
    const target = /** @type {Element} */ (event.target);
    if (key === "Tab") byPointer = false;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    if (key === "Escape") return present(false);
    // Page keys mean nothing to a box of one line, so the clicker works right after typing in one.
    if (
      target.matches(
        key.startsWith("Page") ? "textarea, select" : "input[type=text], input[type=number], textarea, select",
      )
    )
      return;
    if (key === "?") return byId("keys", HTMLDialogElement).showModal();

    if (place && key.toLowerCase() === "o") return showOverview();
    const presenting = root.classList.contains("present");
    if (presenting && key.toLowerCase() === "f") return root.classList.toggle("formula");
    const arrow = key.startsWith("Arrow");
    const steers =
      target.matches("[type=range], .handle, .canvas") || (arrow && target.matches("[type=radio], pre, .sheet"));
    if (steers && (!byPointer || (arrow && !presenting))) return;
    if (
      !root.classList.contains("slide-alone") &&
      byId("status").getBoundingClientRect().top < innerHeight / 3 &&
      !presenting &&
      scrollY > 0
    )
      return; // reading the tabs
    if (key in DIRECTIONS) walk(DIRECTIONS[key]);
    else if (key === " " && player.exists && (byPointer || !target.matches("button, summary, input")))
      predict.asking || player.toggle();
    else return;
    event.preventDefault();
  }
}
