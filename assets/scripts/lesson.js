// A lesson's page: holds the scene that Python sent, and shows it at the player's step.
import { showAddress } from "address";
import { Connection } from "connection";
import { wireControls } from "controls";
import { currentLook } from "look";
import { clearNotices, notify } from "notices";
import { Player } from "player";
import { Plot } from "plot";
import { Predict } from "predict";
import { template } from "slots";
import { Table } from "table";
import { wireTabs } from "tabs";
import { unpack } from "wire";

const embedded = (id) => document.getElementById(id).textContent;
const config = JSON.parse(embedded("config"));
const stage = document.querySelector(".stage");
const plotGrid = document.getElementById("plots");
const status = document.getElementById("status");
const plots = new Map();
let scene = unpack(embedded("scene"));
let look = currentLook(config.colors);
let changed = false;

const player = new Player(() => {
  changed = true;
  showMoment();
});

const connection = new Connection({
  ...JSON.parse(embedded("session")),
  cursor: () => [scene.cursor, scene.cursor === "step" ? Math.floor(player.wanted) : cursorValue()],
  onScene(next, job) {
    changed = true;
    clearNotices();
    takeScene(next, job.moves);
  },
  async onState() {
    if (connection.state === "idle") await Promise.all([...plots.values()].map((plot) => plot.built));
    stage.dataset.state = connection.state;
  },
  onLost: () => notify("The connection is gone. The player still works; reload to change settings.", { lasting: true }),
});

/** What a pointer is doing to a handle or a slider. */
const hand = {
  holds: false,
  holdUntilRelease({ pointerId }, released) {
    hand.holds = true;
    const listening = new AbortController();
    const release = (event) => {
      if (event.pointerId !== pointerId) return;
      listening.abort();
      hand.holds = false;
      released?.();
      showScene();
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: listening.signal });
  },
  move: (kind, gesture, numbers) => predict.asking || connection.send({ kind, request: { gesture, numbers } }),
  // Unlike a move, no press may replace another.
  press: (gesture, numbers) => predict.asking || connection.send({ kind: Symbol(), request: { gesture, numbers }, moves: true }),
  scrub: (step) => predict.asking || player.go(step),
  awaits: (kind) => connection.awaits(kind),
  restart: () => predict.asking || player.go(0),
};

const showControls = wireControls(connection, hand);
const showStatus = template(status);
const showCard = template(document.getElementById("card") ?? document.createElement("p"));
const showTabs = wireTabs();
const predict = new Predict(config.predictions, connection, player, showMoment);

function readings() {
  const row = Object.entries(scene.frames).map(([name, column]) => [name, column[player.step]]);
  return { ...scene.settings, ...scene.values, ...Object.fromEntries(row) };
}

const cursorValue = () => scene.frames[scene.cursor]?.[player.step] ?? player.step;
const query = () => scene.query.replace(new RegExp(`(^|&)(${scene.cursor})=[^&]*`), `$1$2=${cursorValue()}`);

function takeScene(next, moves) {
  scene = next;
  scene.notices.forEach((text) => notify(text));
  player.load(scene);
  if (moves || scene.cursor !== "step") Object.assign(player, { playing: false, wanted: scene.row });
  showScene();
}

function showScene() {
  const { areas, columns, rows } = scene.layout;
  const tracks = (sizes) => (sizes || "1fr").replace(/[\d.]+fr/g, "minmax(0, $&)");
  plotGrid.style.cssText = `--areas: "${areas.join('" "')}"; --columns: ${tracks(columns)}; --rows: ${tracks(rows)}`;
  for (const [name, plot] of plots) {
    if (!scene.plots.some((spec) => spec.name === name) && plots.delete(name)) plot.remove();
  }
  scene.plots.forEach((spec, i) => {
    if (!plots.has(spec.name)) {
      plots.set(spec.name, new (spec.figure ? Plot : Table)(hand));
      plotGrid.insertBefore(plots.get(spec.name).element, plotGrid.children[i] ?? null);
    }
    plots.get(spec.name).update(spec, look, hand.holds);
  });
  showControls(scene, readings(), query());
  showMoment();
}

function showMoment() {
  const moment = { position: player.position, readings: readings(), asking: predict.asking };
  const streaming = hand.holds || Boolean(player.playing);
  status.ariaLive = streaming ? "off" : "polite";
  player.show();
  showStatus(moment.readings);
  if (scene.cursor !== "step") showControls(scene, moment.readings, query());
  showCard(moment.readings);
  showTabs(moment.readings);
  for (const plot of plots.values()) plot.show(moment);
  if (changed) showAddress(query(), streaming);
}

addEventListener("restyle", () => {
  look = currentLook(config.colors);
  showScene();
});

takeScene(scene, true);
stage.dataset.state = "offline";
connection.open(query()).catch(() => connection.lose());
