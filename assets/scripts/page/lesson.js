// A lesson's page: holds the scene that Python sent, and shows it at the player's step.
import { showAddress } from "#page/address";
import { wireControls } from "#page/controls";
import { Hand } from "#page/input";
import { clearNotices, notify, showTrouble } from "#page/notices";
import { Player } from "#page/player";
import { Predict } from "#page/predict";
import { wireHall } from "#page/present";
import { setText, template } from "#page/slots";
import { wireTabs } from "#page/tabs";
import { currentLook } from "#plot/look";
import { Plot } from "#plot/plot";
import { Table } from "#plot/table";
import { Connection } from "#transport/connection";
import { unpack } from "#transport/wire";

const byId = (id) => document.getElementById(id);
const root = document.documentElement;
const stage = document.querySelector(".stage");
const status = byId("status");
const READING = 120; // ms
const NOTHING = { values: {}, frames: {}, plots: [], hints: {}, layout: { areas: ["."] }, row: 0 };

class Page {
  plots = new Map();
  saved = root.classList.contains("saved");
  changed = false;

  constructor(config) {
    Object.assign(this, config);
    this.look = currentLook(this.colors);
    this.player = new Player((gliding) => {
      this.changed = true;
      if (gliding) this.glide();
      else this.showMoment();
    });
    this.connection = new Connection(JSON.parse(byId("session").textContent), this);
    this.hand = new Hand(this);
    this.predict = new Predict(this);
    this.showControls = wireControls(this);
    this.texts = [template(status), ...(byId("card") ? [template(byId("card"))] : []), wireTabs()];
    wireHall({ ...this, place: JSON.parse(byId("place").textContent) });
    for (const name of ["share", "export"]) {
      byId(`open-${name}`)?.addEventListener("click", async () => (await import(`#page/${name}`)).open(this));
    }
    if (byId("data")) this.ownTable = import("#page/own-table").then(({ OwnTable }) => new OwnTable(this));
    for (const type of ["restyle", "resize"]) addEventListener(type, () => this.restyle());

    this.take(unpack(byId("scene").textContent), true);
    stage.dataset.state = "offline";
    if (this.saved) this.onState();
    else this.connection.start();
  }

  /** The value of the setting that the player moves, at the row that it shows. */
  get cursorValue() {
    return this.scene.frames[this.scene.cursor]?.[this.player.step] ?? this.scene.settings[this.scene.cursor];
  }

  cursor() {
    const { cursor, needs } = this.scene;
    return [cursor, cursor === "step" && !needs ? Math.floor(this.player.wanted) : this.cursorValue];
  }

  query() {
    return this.scene.query.replace(
      new RegExp(`(^|&)(${this.scene.cursor})=[^&]*`),
      `$1$2=${this.cursorValue}`.replace("+", ""),
    );
  }

  readings() {
    const row = Object.entries(this.scene.frames).map(([name, column]) => [name, column[this.player.step]]);
    return { ...this.scene.settings, ...this.scene.values, ...Object.fromEntries(row) };
  }

  onTable() {
    return Boolean(this.scene.settings.table);
  }

  onOpen() {
    showTrouble();
    if (this.ownTable) this.connection.exclusively(async () => (await this.ownTable).restore());
  }

  onLost(cause) {
    showTrouble(cause);
  }

  onScene(scene, job) {
    this.changed = true;
    clearNotices();
    this.take(scene, job.moves);
  }

  /** Tests and benchmarks wait for the stage to be idle. */
  async onState() {
    const state = () => (this.saved ? "idle" : this.connection.state);
    if (state() === "idle") await Promise.all([...this.plots.values()].map((plot) => plot.built));
    stage.dataset.state = state();
  }

  take(scene, moves) {
    this.scene = { ...NOTHING, ...scene };
    scene.notices.forEach((text) => notify(text));
    this.player.load(this.scene);
    if (moves || scene.cursor !== "step") Object.assign(this.player, { playing: false, wanted: this.scene.row });
    root.classList.toggle("waiting", Boolean(scene.needs));
    root.classList.toggle("on-table", this.onTable());
    root.classList.toggle("on-own-table", Boolean(scene.settings.table?.startsWith("mine:")));
    if (byId("lead") && scene.lead) setText(byId("lead"), scene.lead);
    if (byId("need")) {
      byId("need").textContent = scene.needs ?? "";
      Object.assign(byId("table-note"), { textContent: scene.table ?? "", hidden: !scene.table });
    }
    this.showScene();
  }

  restyle() {
    const look = currentLook(this.colors);
    if (look.name === this.look.name) return;
    this.look = look;
    this.showScene();
  }

  showScene() {
    const { scene, plots, hand } = this;
    const grid = byId("plots");
    const { areas, columns, rows } = scene.layout;
    const tracks = (sizes) => (sizes || "1fr").replace(/[\d.]+fr/g, "minmax(0, $&)");
    grid.style.cssText = `--areas: "${areas.join('" "')}"; --columns: ${tracks(columns)}; --rows: ${tracks(rows)}`;
    const kindOf = (spec) => (spec.figure ? Plot : Table);
    for (const [name, plot] of plots) {
      if (!scene.plots.some((spec) => spec.name === name && plot instanceof kindOf(spec)) && plots.delete(name))
        plot.remove();
    }
    scene.plots.forEach((spec, i) => {
      if (!plots.has(spec.name)) plots.set(spec.name, new (kindOf(spec))(hand));
      const plot = plots.get(spec.name);
      if (grid.children[i] !== plot.element) grid.insertBefore(plot.element, grid.children[i] ?? null);
      plot.update(spec, this.look, hand.holds);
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
    for (const plot of this.plots.values()) plot.glide?.(moment);
  }

  showMoment() {
    if (this.scene.needs) return;
    this.showTextAndPlots();
    if (this.changed) showAddress(this.query(), this.streaming);
  }

  get streaming() {
    return this.hand.holds || Boolean(this.player.playing);
  }

  showTextAndPlots() {
    const moment = this.moment();
    this.worded = { step: this.player.step, time: performance.now() };
    const { streaming } = this;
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

new Page(JSON.parse(byId("config").textContent));
