// The learner's table, kept in this browser: {version, file, sheet, table, target, features, single}.
const VERSION = 1;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function store(mode) {
  const opening = indexedDB.open("mathviz", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("tables");
  return (await settled(opening)).transaction("tables", mode).objectStore("tables");
}

/** A change is safe from a reload only once its transaction is complete. */
async function change(edit) {
  const { transaction } = edit(await store("readwrite"));
  await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
}

export const loadTable = async () => settled((await store("readonly")).get("own"));
export const saveTable = (record) => change((tables) => tables.put({ ...record, version: VERSION }, "own"));
export const forgetTable = () => change((tables) => tables.delete("own"));
