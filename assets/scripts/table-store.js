// The learner's table, kept in this browser: {version, file, sheet, table, target, features, single}.
const VERSION = 1;

const settled = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function store(mode) {
  const opening = indexedDB.open("mathviz", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("tables");
  return (await settled(opening)).transaction("tables", mode).objectStore("tables");
}

export const loadTable = async () => settled((await store("readonly")).get("own"));
export const saveTable = async (record) => settled((await store("readwrite")).put({ ...record, version: VERSION }, "own"));
export const forgetTable = async () => settled((await store("readwrite")).delete("own"));
