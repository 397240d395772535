// Keeps one whole build of a static site, for use with no network.
// A page comes from the network if it can. All else is named by its content, so builds cannot mix.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const FAMILY = `mathviz ${scope} `; // Other sites may share the origin.
const cacheName = FAMILY + OFFLINE.build;
const PATIENCE = 2500; // ms, before a kept page stands in for one that is slow to come

/** @param {string} path */
const kept = (path) => caches.match(scope + path, { cacheName, ignoreVary: true });

/** While a site is being published, some of it may be missing or old. Then the next visit tries again. */
async function keepAll() {
  const cache = await caches.open(cacheName);
  const files = OFFLINE.files.map(async (path) => {
    const reply = (await caches.match(scope + path)) ?? (await fetch(scope + path, { cache: "force-cache" }));
    if (!reply.ok) throw new Error(`${path} is missing`);
    await cache.put(scope + path, reply);
  });
  const pages = OFFLINE.pages.map(async (path) => {
    const page = await (await fetch(scope + path, { cache: "no-cache" })).text();
    if (!page.includes(OFFLINE.build)) throw new Error(`${path} is of another build`);
    await cache.put(scope + path, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  });
  await Promise.all([...files, ...pages]);
  await worker.skipWaiting();
}

async function dropOthers() {
  for (const name of await caches.keys()) if (name.startsWith(FAMILY) && name !== cacheName) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {string} path */
async function page(path) {
  const fresh = fetch(scope + path, { cache: "no-cache", redirect: "manual" });
  const late = new Promise((_, reject) => setTimeout(reject, PATIENCE));
  const reply = await /** @type {Promise<Response>} */ (Promise.race([fresh, late])).catch(() => undefined);
  return reply && reply.status < 500 ? reply : ((await kept(path)) ?? fresh);
}

worker.addEventListener("install", (event) => event.waitUntil(keepAll()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  const address = url.origin + url.pathname;
  if (request.method !== "GET" || !address.startsWith(scope)) return;
  const path = address.slice(scope.length).replace(/(^|\/)index\.html$/, "$1");
  if (OFFLINE.pages.includes(path)) event.respondWith(page(path));
  else if (OFFLINE.pages.includes(`${path}/`)) event.respondWith(Response.redirect(`${address}/${url.search}`));
  else if (OFFLINE.files.includes(path)) event.respondWith(kept(path).then((reply) => reply ?? fetch(request)));
});
