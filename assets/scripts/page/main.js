// Starts the lesson that the document holds, and each one that takes its place.
import { byId } from "#page/dom";
import { Page } from "#page/lesson";
import { attendRoom } from "#page/live";
import { navigateInPlace } from "#page/navigation";
import { Line } from "#transport/connection";

const line = new Line();
/** @type {Page | undefined} */
let shown;
function start() {
  const before = shown;
  shown = new Page(JSON.parse(byId("config").textContent), line);
  if (byId("room")) attendRoom(shown, before);
  return shown;
}

const isStatic = document.getElementById("site");
const adapt = isStatic ? (await import("#page/static")).adapt : undefined;
if (adapt) await adapt(document, location.href);

const first = start();
const { transport, root } = first.config;
if (transport) {
  import(`#transport/${transport}`).then(({ connect }) => line.start(connect, root));
  if (transport !== "frame") navigateInPlace(first, start, adapt);
}
