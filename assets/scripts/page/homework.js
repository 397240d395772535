// A student's answers to a lecture's questions: kept in this browser, and saved as a file to hand in.
/** @import { Place } from "#page/lesson" */
import { byId, make } from "#page/dom";

/** @typedef {string | number} Answer an option, a number, or the query of the state that met a goal */
/** @typedef {{ version: 1, student?: string, answers: Record<string, Answer> }} Work by the questions' versions */

const KEY = "mathviz.homework";
/** @type {Work} What this visit has done, for a browser that stores nothing. */
let unsaved = { version: 1, answers: {} };

/** @returns {Work} */
function load() {
  try {
    const work = JSON.parse(localStorage[KEY]);
    if (work.version === 1) return { ...work, answers: { ...unsaved.answers, ...work.answers } };
  } catch {}
  return unsaved;
}

/** @param {Work} work */
function store(work) {
  try {
    localStorage[KEY] = JSON.stringify(work);
  } catch {
    unsaved = work;
  }
}

/** The answers by the questions' names. One to a question that has since changed does not count. @param {Place} place */
export function answersTo({ versions }) {
  const { answers } = load();
  return Object.fromEntries(
    Object.entries(versions).flatMap(([name, version]) => (version in answers ? [[name, answers[version]]] : [])),
  );
}

/** @param {Place} place @param {string} name @param {Answer} answer */
export function keepAnswer({ versions }, name, answer) {
  const work = load();
  store({ ...work, answers: { ...work.answers, [versions[name]]: answer } });
}

/** The Hand in dialog. app/teaching/hand_in.py reads the file. @param {Place} place */
export function openHandIn(place) {
  const answers = answersTo(place);
  const open = Object.keys(place.versions).filter((name) => !(name in answers));
  byId("unanswered").textContent = open.length
    ? `Not answered yet: ${open.join(", ")}.`
    : "You have answered every question.";
  const name = byId("student", HTMLInputElement);
  name.value = load().student ?? "";
  byId("hand-in-form").onsubmit = (event) => {
    event.preventDefault();
    const student = name.value.trim();
    store({ ...load(), student });
    const head = {
      format: "mathviz hand-in",
      version: 1,
      assignment: place.title,
      student,
      saved: new Date().toISOString(),
    };
    const text = JSON.stringify({ ...head, questions: place.versions, answers }, null, 1);
    const download = `${`${place.title} ${student}`.replace(/[^\p{L}\p{N}]+/gu, "-").slice(-80)}.json`;
    make("a", { href: `data:application/json;charset=utf-8,${encodeURIComponent(text)}`, download }).click();
    byId("unanswered").textContent = `Saved as ${download}. Send it in the way that your course collects work.`;
  };
  byId("hand-in", HTMLDialogElement).showModal();
}
