// Inlined in a static site's home page and guide. Python loads, or stays loaded, while they are read.
addEventListener("load", () => {
  const { root, worker } = JSON.parse(document.getElementById("site")?.textContent ?? "");
  const keepOffline = () => navigator.serviceWorker?.register(`${root}service-worker.js`).catch(() => {});
  if (!window.SharedWorker) return keepOffline();
  const options = { type: /** @type {const} */ ("module"), extendedLifetime: true };
  new SharedWorker(root + worker, options).port.onmessage = ({ data }) => data.type === "ready" && keepOffline();
});
