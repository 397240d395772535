// A static site has one file for all links to a lesson. This does to it what a server does with a link.
/** @import { Config } from "#page/lesson" */
import { pageKeys, withValues } from "#page/address";

/**
 * What app/static/pages.py puts in the page. Paths start at `root`.
 * @typedef {object} Site
 * @property {string} root
 * @property {string} build
 * @property {string} worker
 * @property {string} saved the saved page, without its scripts and fonts
 * @property {Record<string, string>} prepared the scenes that the build made, by their queries
 * @property {Record<string, string>} stops the files of the lectures that stop at this lesson, by "lecture/entry"
 * @property {string[]} keys those of a link that concern the page
 */

/** @type {(page: Document, id: string) => any} */
const read = (page, id) => JSON.parse(page.getElementById(id)?.textContent ?? "null");

/** @type {(page: Document, id: string, value: object) => void} */
const write = (page, id, value) =>
  page.getElementById(id)?.replaceChildren(JSON.stringify(value).replaceAll("<", "\\u003c"));

/** Undefined if the file is out of reach. @param {string} url */
const fetchJson = (url) =>
  fetch(url)
    .then((reply) => reply.json())
    .catch(() => undefined);

/** @returns {Site} */
export const site = (page = document) => read(page, "site");

/** The keys of a query that are among `names`, read as Python reads them. @param {string} query @param {string[]} names */
function only(query, names) {
  const given = Object.fromEntries(new URLSearchParams(query.replaceAll("?", "&")));
  return Object.fromEntries(names.flatMap((name) => (Object.hasOwn(given, name) ? [[name, given[name]]] : [])));
}

/**
 * The packed scene of a link, if the build made it. One scene holds every step of its run.
 * @param {string} query
 * @param {{ settings: object }} lesson any scene of the lesson
 */
export async function preparedScene(query, { settings }, page = document) {
  const { root, prepared } = site(page);
  /** @param {string} link */
  const state = (link) =>
    JSON.stringify(only(link, Object.keys(settings)), (key, value) => (key === "step" ? "any" : value));
  const [, path] = Object.entries(prepared).find(([other]) => state(other) === state(query)) ?? [];
  if (!path) return;
  const packed = await fetchJson(root + path);
  const { step } = only(query, ["step"]);
  if (!packed || step === undefined || !("step" in settings)) return packed;
  const { reply, blobs } = packed;
  const rows = blobs[reply.frames.step?.$]?.shape[0] ?? 0;
  if (step === String(reply.settings.step)) return packed;
  if (reply.cursor !== "step" || !/^\d+$/.test(step) || Number(step) >= rows) return;
  reply.row = reply.settings.step = Number(step);
  reply.query = withValues(reply.query, { step: reply.row });
  return packed;
}

/** @param {Document} page @param {Record<string, string>} keys @param {Partial<Config>} more */
function configure(page, keys, more = {}) {
  for (const mode of ["present", "embed"]) page.documentElement.classList.toggle(mode, keys[mode] === "1");
  write(page, "config", { ...read(page, "config"), pageKeys: keys, ...more });
}

/** @type {Map<string, { lines: string[], pages: Record<string, number[]>, build: string }>} */
const lectures = new Map();

/** If the link is to a lecture's stop, put that in the page. @param {Document} page @param {Record<string, string>} keys */
async function takeStop(page, keys) {
  const { lecture: name, entry, present } = keys;
  const { root, build, stops } = site(page);
  const path = stops[`${name}/${entry}`];
  const lecture = path && (lectures.get(path) ?? (await fetchJson(root + path)));
  if (!lecture) return false;
  lectures.set(path, lecture);
  const lines = lecture.pages[present === "1" ? `${entry}/present` : entry].map(
    (/** @type {number} */ i) => lecture.lines[i],
  );
  const stop = new DOMParser().parseFromString(lines.join("\n").replaceAll(lecture.build, build), "text/html");
  page.documentElement.className = stop.documentElement.className;
  page.body = stop.body;
  const { place } = read(page, "config");
  for (const side of ["previous", "next"]) place[side] &&= root + place[side].replace("?", "/?");
  configure(page, keys, { place });
  if (page === document) dispatchEvent(new Event("lessonshown"));
  return true;
}

/** Make a lesson's page that of a link. @param {Document} page @param {string} url */
export async function adapt(page, url) {
  if (!site(page)?.prepared) return;
  const query = new URL(url).search.slice(1);
  const keys = only(query, site(page).keys);
  const { settings, layout } = read(page, "scene").reply;
  const isStop = await takeStop(page, keys);
  page.documentElement.hidden = false;
  configure(page, keys);
  if (!isStop && !Object.keys(only(query, Object.keys(settings))).length) return;

  const scene = await preparedScene(query, { settings }, page);
  const empty = { notices: [], plots: [], frames: {}, values: {}, goals: {}, hints: {}, row: 0, final_step: 0 };
  const awaited = { ...empty, type: "Scene", query, settings, layout, cursor: "", needs: "Python" };
  write(page, "scene", scene ?? { blobs: {}, reply: awaited });
  if (!scene) configure(page, keys, { awaited: query });
}

/** @param {string} path */
async function fetchFile(path) {
  const reply = await fetch(site().root + path).catch(() => null);
  if (!reply?.ok) throw new Error("A file of this site is out of reach. Reload the page, and try again.");
  return reply;
}

/** @param {Blob} blob @returns {Promise<string>} */
const base64 = (blob) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.readAsDataURL(blob);
  });

/** The lesson as one file, still without a scene. */
export async function savedPage() {
  const page = new DOMParser().parseFromString(await (await fetchFile(site().saved)).text(), "text/html");
  configure(page, Object.fromEntries(pageKeys));
  let html = `<!doctype html>\n${page.documentElement.outerHTML}`;
  for (const [slot, form, path] of html.matchAll(/@@(gzip|plain),(static\/[^@]+)@@/g)) {
    const { body } = await fetchFile(path);
    const content = new Response(form === "gzip" ? body?.pipeThrough(new CompressionStream("gzip")) : body);
    html = html.replace(slot, await base64(await content.blob()));
  }
  return html;
}
