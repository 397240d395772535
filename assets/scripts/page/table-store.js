// What this browser remembers: the learner's own table, and the lecturer's table that a tab is on.
/** @import { Choice } from "#page/table-link" */

/**
 * @typedef {Choice & { bytes: ArrayBuffer, sheet?: string }} Stored
 * Version 1 had no `reading`, and a Blob as `file`, which Safari's private mode cannot store.
 */
const VERSION = 2;
const FOLLOWED = "mathviz-table-1";
const tabs = new BroadcastChannel("mathviz-table-forgotten");

/** A table that the browser refused to store lasts as long as the document. @type {Stored | undefined} */
let unsaved;
tabs.addEventListener("message", () => {
  unsaved = undefined;
});

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  const opening = indexedDB.open("mathviz", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("tables");
  return (await settled(opening)).transaction("tables", mode).objectStore("tables");
}

/** A change is safe from a reload only once its transaction is complete. @param {Stored} [record] */
async function write(record) {
  const tables = await store("readwrite");
  if (record) tables.put({ ...record, version: VERSION }, "own");
  else tables.delete("own");
  await new Promise((oncomplete, onabort) => Object.assign(tables.transaction, { oncomplete, onabort }));
}

/** @returns {Promise<Stored | undefined>} */
export async function loadTable() {
  try {
    const { file, ...record } = unsaved ?? (await settled((await store("readonly")).get("own")));
    return file ? { ...record, reading: "", bytes: await file.arrayBuffer() } : record;
  } catch {} // There is none, or no storage.
}

/** @param {Stored} record */
export async function saveTable(record) {
  unsaved = record;
  await write(record);
  unsaved = undefined;
}

export async function forgetTable() {
  unsaved = undefined;
  await write().catch(() => {});
  tabs.postMessage(null);
}

/** @param {() => void} listener is called when another tab forgets the table @param {AbortSignal} signal */
export const onForgotten = (listener, signal) => tabs.addEventListener("message", listener, { signal });

/** The lecturer's table that this tab takes to the next lesson. @returns {Partial<Choice> | null} */
export function followedTable() {
  try {
    return JSON.parse(sessionStorage.getItem(FOLLOWED) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Partial<Choice> | null} choice */
export function followTable(choice) {
  try {
    sessionStorage.setItem(FOLLOWED, JSON.stringify(choice));
  } catch {} // An embedded page may have no storage.
}
