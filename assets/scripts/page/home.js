// The home page: the learner's progress, and the search for a lesson.
import { all, byId } from "#page/dom";
import { clearProgress, loadProgress } from "#page/progress";

const cards = all(document, ".outline [data-slug]");

function showProgress() {
  const { done, last } = loadProgress();
  const unfinished = cards.filter((card) => {
    const tasks = String(card.dataset.tasks).split(" ").filter(Boolean);
    const count = tasks.filter((name) => done[String(card.dataset.slug)]?.includes(name)).length;
    const words = count === tasks.length ? "✓ Done" : `${count} of ${tasks.length} tasks`;
    Object.assign(all(card, ".progress")[0], { textContent: words, hidden: !count });
    return count < tasks.length;
  });
  const from = cards.findIndex((card) => card.dataset.slug === last);
  const next = (from >= 0 && (unfinished.find((card) => cards.indexOf(card) >= from) ?? unfinished[0])) || cards[0];
  const start = byId("start", HTMLAnchorElement);
  start.href = all(next, "a", HTMLAnchorElement)[0].href;
  start.textContent = from >= 0 && unfinished.length ? `Continue: ${next.dataset.name}` : "Start the course";
  byId("clear-progress").hidden = from < 0;
}

/** @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ");

function search() {
  const words = plain(byId("search", HTMLInputElement).value).split(" ").filter(Boolean);
  for (const card of cards) {
    const text = ` ${plain(`${card.dataset.part} ${card.textContent}`)}`;
    card.hidden = !words.every((word) => text.includes(` ${word.replace(/(?<=...)s$/, "")}`));
  }
  for (const part of all(document, ".outline section")) part.hidden = !part.querySelector("[data-slug]:not([hidden])");
  const count = cards.filter((card) => !card.hidden).length;
  byId("found").textContent = words.length ? `${count || "No"} lesson${count > 1 ? "s" : ""}` : "";
}

byId("search").oninput = search;
byId("clear-progress").onclick = () => {
  if (confirm("Forget which tasks you have done?")) clearProgress();
  showProgress();
};
for (const type of ["pageshow", "storage"]) addEventListener(type, showProgress);
showProgress();
search();
