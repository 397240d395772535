// A lesson's page: holds the scene that Python sent, and shows it at the player's step.
/** @import { Scene } from "#messages" */
/** @import { Phone } from "#page/phone" */
/** @import { Projector } from "#page/projector" */
/** @import { Readings } from "#page/slots" */
/** @import { Line, Trouble } from "#transport/connection" */
import { cancelAddress, readAddress, showAddress, withValues } from "#page/address";
import { wireControls } from "#page/controls";
import { all, byId } from "#page/dom";
import { Input } from "#page/input";
import { clearNotices, notify, showTrouble } from "#page/notices";
import { Player } from "#page/player";
import { Predict } from "#page/predict";
import { wirePresent } from "#page/present";
import { adaptSavedText } from "#page/saved";
import { setText, template } from "#page/slots";
import { renamed, renameWithin, useSymbols } from "#page/symbols";
import { showTableNote } from "#page/table-note";
import { wireIdeas, wireTabs } from "#page/tabs";
import { Tasks } from "#page/tasks";
import { currentLook } from "#plot/look";
import { Plot } from "#plot/plot";
import { Table } from "#plot/table";
import { Connection } from "#transport/connection";
import { unpack } from "#transport/wire";

/**
 * A stop of a lecture. `question` names the lecturer's own on it, and `versions` has those of all stops.
 * @typedef {object} Place
 * @property {string} title
 * @property {number} first
 * @property {number} last
 * @property {string | null} previous
 * @property {string | null} next
 * @property {Record<string, string>} symbols
 * @property {string | null} question
 * @property {[string, string] | null} goal
 * @property {Record<string, string>} versions
 */

/**
 * What app/pages/pages.py puts in the page. A saved page has no `transport`.
 * @typedef {object} Config
 * @property {string} slug
 * @property {string} root
 * @property {string} version
 * @property {string} transport
 * @property {string[]} lessons
 * @property {string[]} display
 * @property {boolean} takesCrowd
 * @property {Record<string, string>} pageKeys
 * @property {Place | null} place
 * @property {{ before: string, after: string, answer: string, values: Readings }[]} predictions
 * @property {Record<string, [string, string]>} colors
 * @property {number} maxBytes
 * @property {string} [awaited] the query of a link whose scene Python has yet to make
 */

const root = document.documentElement;
const READING = 120; // ms

export class Page {
  /** @type {Map<string, Plot | Table>} */
  plots = new Map();
  stage = all(document, ".stage")[0];
  status = byId("status");
  changed = false;
  /** @type {Projector | Phone | undefined} */
  room;
  worded = { step: 0, time: 0 };
  closing = new AbortController();
  /** For listeners outside the body, which must end with this lesson. */
  signal = this.closing.signal;
  onSettled = () => {};
  /** Resolves when the first picture stands and Python has answered. @type {Promise<void>} */
  settled = new Promise((resolve) => {
    this.onSettled = resolve;
  });

  /** @param {Config} config @param {Line} line */
  constructor(config, line) {
    this.config = config;
    this.saved = !config.transport;
    this.scene = /** @type {Scene} */ (unpack(byId("scene").textContent));
    readAddress(config.pageKeys);
    useSymbols(config.place?.symbols ?? {});
    renameWithin(document.body);
    if (this.saved) adaptSavedText(document);
    this.look = currentLook(config.colors);
    this.player = new Player((gliding) => {
      this.changed = true;
      line.transport?.moved?.(() => this.cursor());
      if (gliding) this.glide();
      else this.showMoment();
    });
    this.connection = new Connection(line, this);
    this.input = new Input(this);
    this.predict = new Predict(this);
    this.tasks = new Tasks(this);
    this.showControls = wireControls(this);
    this.showStatus = template(this.status);
    this.texts = [
      this.showStatus,
      ...all(document, "#card").map(template),
      wireTabs(),
      wireIdeas(this),
      (/** @type {Readings} */ readings) => this.tasks.show(readings),
    ];
    wirePresent(this);
    for (const name of ["share", "export"]) {
      byId(`open-${name}`)?.addEventListener("click", async () => (await import(`#page/${name}`)).open(this));
    }
    if (byId("data")) this.ownTable = import("#page/own-table").then(({ OwnTable }) => new OwnTable(this));
    for (const type of ["restyle", "resize"]) addEventListener(type, () => this.restyle(), { signal: this.signal });

    this.take(this.scene, true);
    this.connection.start();
    const { awaited: query } = config;
    if (query) this.connection.send({ kind: "query", request: { type: "Load", query }, moves: true });
    if (config.place?.question && !this.predict.begin(config.place.question)) this.tasks.begin();
  }

  /** Make way for another lesson. */
  close() {
    this.closing.abort();
    this.player.playing = false;
    this.connection.line.user = undefined;
    cancelAddress();
    for (const plot of this.plots.values()) plot.remove();
    this.plots.clear();
  }

  /** The value of the setting that the player moves, at the row that it shows. */
  get cursorValue() {
    return this.scene.frames[this.scene.cursor]?.[this.player.step] ?? this.scene.settings[this.scene.cursor];
  }

  /** A shorter run hides the wanted step, but does not forget it. */
  cursor() {
    const { cursor, needs } = this.scene;
    return cursor === "step" && !needs ? Math.floor(this.player.wanted) : this.cursorValue;
  }

  query() {
    return withValues(this.scene.query, { [this.scene.cursor]: this.cursorValue });
  }

  /** @returns {Readings} */
  readings(step = this.player.step) {
    const row = Object.entries(this.scene.frames).map(([name, column]) => [name, column[step]]);
    return { ...this.scene.settings, ...this.scene.values, ...Object.fromEntries(row) };
  }

  onOpen() {
    showTrouble();
    const { ownTable } = this;
    if (ownTable) this.connection.exclusively(async () => (await ownTable).restore());
  }

  /** @param {Trouble} [cause] */
  onLost(cause) {
    showTrouble(cause);
  }

  /** @param {Scene} scene @param {boolean} [moves] */
  onScene(scene, moves) {
    this.changed = true;
    clearNotices();
    this.take(scene, moves);
  }

  /** Tests and benchmarks wait for the stage to be idle. */
  async onState() {
    const state = () => (this.saved ? "idle" : this.connection.state);
    if (state() === "idle") await Promise.all([...this.plots.values()].map((plot) => "built" in plot && plot.built));
    this.stage.dataset.state = state();
    if (state() === "idle") this.onSettled();
  }

  /** @param {Scene} scene @param {boolean} [moves] */
  take(scene, moves) {
    this.scene = scene;
    for (const axis of scene.plots.flatMap(({ x, y }) => (x ? [x, y] : []))) {
      Object.assign(axis, { label: renamed(axis.label), title: renamed(axis.title) });
    }
    for (const text of scene.notices) notify(text);
    this.player.load(this.scene);
    if (moves || scene.cursor !== "step") Object.assign(this.player, { playing: false, wanted: this.scene.row });
    root.classList.toggle("waiting", Boolean(scene.needs));
    root.classList.toggle("awaiting-python", !scene.cursor);
    root.classList.toggle("on-table", Boolean(scene.settings.table));
    root.classList.toggle("on-own-table", Boolean(scene.settings.table?.startsWith("mine:")));
    if (byId("lead") && scene.lead) setText(byId("lead"), renamed(scene.lead));
    if (byId("need")) {
      byId("need").textContent = scene.needs;
      showTableNote(scene.table);
    }
    this.showScene();
  }

  restyle() {
    const look = currentLook(this.config.colors);
    if (look.name === this.look.name) return;
    this.look = look;
    this.showScene();
  }

  showScene() {
    const { scene, plots, input } = this;
    const grid = byId("plots");
    const { areas, columns, rows } = scene.layout;
    grid.style.cssText = `--areas: "${areas.join('" "')}"; --columns: ${columns || "1fr"}; --rows: ${rows || "1fr"}`;
    /** @param {object} spec */
    const kindOf = (spec) => ("figure" in spec ? Plot : Table);
    for (const [name, plot] of plots) {
      if (!scene.plots.some((spec) => spec.name === name && plot instanceof kindOf(spec)) && plots.delete(name))
        plot.remove();
    }
    scene.plots.forEach((spec, i) => {
      const plot = plots.get(spec.name) ?? new (kindOf(spec))(input);
      plots.set(spec.name, plot);
      if (grid.children[i] !== plot.element) grid.insertBefore(plot.element, grid.children[i] ?? null);
      plot.update(spec, this.look, input.holds);
    });
    if (scene.needs) return;
    this.showControls(this.readings());
    this.showMoment();
  }

  moment() {
    return { position: this.player.position, readings: this.readings(), asking: this.predict.asking };
  }

  /** A frame of Play. Text costs more than the plots do, and changes no faster than it can be read. */
  glide() {
    if (this.scene.needs) return;
    const { step, time } = this.worded;
    if (step !== this.player.step && performance.now() - time > READING) return this.showTextAndPlots();
    const moment = this.moment();
    for (const plot of this.plots.values()) if (plot instanceof Plot) plot.glide(moment);
  }

  showMoment() {
    if (this.scene.needs) return;
    this.showTextAndPlots();
    if (this.changed) showAddress(this.query(), this.streaming);
    if (!this.streaming) this.room?.changed();
  }

  get streaming() {
    return this.input.holds || Boolean(this.player.playing);
  }

  showTextAndPlots() {
    const moment = this.moment();
    this.worded = { step: this.player.step, time: performance.now() };
    const { streaming, status } = this;
    // A screen reader hears the status when a drag or Play has ended, not at every frame.
    const resumes = status.ariaLive === "off" && !streaming;
    status.ariaLive = streaming ? "off" : "polite";
    if (resumes) status.append(...status.childNodes);
    this.player.show();
    if (this.scene.cursor !== "step") this.showControls(moment.readings);
    for (const show of this.texts) show(moment.readings);
    for (const plot of this.plots.values()) plot.show(moment);
  }
}
