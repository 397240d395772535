// One plot of the scene: its caption, its Bokeh figure, and the handles over it.
import { fill, setText } from "#page/slots";
import { Figure, loadBokeh } from "#plot/bokeh";
import { Camera } from "#plot/camera";
import { layOut } from "#plot/frame";
import { Handles } from "#plot/handles";
import { paintLabels, placeLabels } from "#plot/labels";
import { textMeasure } from "#plot/look";
import { Panel } from "#plot/panel";
import { Readout } from "#plot/readout";
import { spotsOf, wordsOf } from "#plot/readout-points";
import { revealed } from "#plot/reveal";
import { fadedBy, watchTerms } from "#plot/terms";

/** @import { Picture } from "#plot/bokeh" */
/** @import { Column, Columns, Input, Layout, Look, Moment, Plot as Spec, Point } from "#plot/types" */

/** @type {(a: Column, b: Column) => boolean} */
function sameColumn(a, b) {
  if (a === b) return true;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return a.length === b.length;
}

/** @type {(a: Columns | undefined, b: Columns) => Columns} The old columns, if the new ones equal them. */
const kept = (a, b) => (a && Object.keys(b).every((name) => a[name] && sameColumn(a[name], b[name])) ? a : b);

/** @extends {Panel<Spec>} */
export class Plot extends Panel {
  /** Settles once the figure shows the latest scene. */
  built = Promise.resolve();
  /** How many builds are under way or waiting. */
  #builds = 0;
  #identity = "";
  #measure = textMeasure();
  #placed = "";
  /** The role of the term that is pointed at. */
  #lit = "";
  #listening = new AbortController();
  /** @type {unknown[]} All that the readout depends on. */
  #read = [];
  /** @type {Point} */
  #size = [0, 0];
  /** @type {Spec["frame"] | undefined} */
  #wanted;
  /** @type {Figure | undefined} */
  #figure;
  /** @type {Camera | undefined} */
  #camera;
  /** @type {Layout | undefined} */
  #layout;
  /** @type {Picture | undefined} */
  picture;
  /** @type {Spec["labels"]} Those that are shown, as the camera sees them. */
  labels = [];
  /** @type {Look} */
  look = { name: "", zoom: 1, colors: {} };

  /** @param {Input} input */
  constructor(input) {
    super("plot-template");
    this.facts = this.part(".facts");
    this.canvas = this.part(".canvas");
    this.handles = new Handles(this.part(".stack"), input);
    this.readout = new Readout(
      this.part(".stack"),
      input,
      () => {
        const layout = this.picture?.layout;
        if (!layout) return [];
        return spotsOf(this.spec, this.moment, layout, this.#camera?.see(this.spec, layout, this.look)?.point);
      },
      (spot) => wordsOf(spot, this.spec, this.moment.readings),
    );
    watchTerms((role) => {
      if (role === this.#lit) return;
      this.#lit = role;
      this.#draw();
    }, this.#listening.signal);
    this.resizing = new ResizeObserver(([{ contentRect }]) => {
      this.#resize(contentRect);
      if (this.#figure) this.#draw();
      else if (!this.#builds) this.#rebuild();
    });
    this.resizing.observe(this.canvas);
  }

  /**
   * Take a new scene's plot. While the learner `holds` something, the axes keep their frame.
   * @param {Spec} spec
   * @param {Look} look
   * @param {boolean} holds
   */
  update(spec, look, holds) {
    this.caption(spec);
    const { figure, layers, solid, x, y } = spec;
    const axes = [x.log, x.visible, y.log, y.visible];
    const identity = [look.name, Boolean(solid), axes, layers.map((layer) => layer.reveal), figure].join();
    const another = identity !== this.#identity;
    this.#identity = identity;
    this.look = look;
    if (!holds || another) this.#wanted = spec.frame;
    this.element.classList.toggle("bare", !y.visible);
    this.handles.update(spec.handles);
    this.readout.button.hidden = !spec.series.length;
    if (another) this.#rebuild();
    else this.#fit();
  }

  remove() {
    super.remove();
    this.resizing.disconnect();
    this.#listening.abort();
    this.#builds++; // Any build under way gives up.
    this.#clear();
  }

  #clear() {
    this.#figure?.remove();
    this.#camera?.remove();
    this.#figure = this.#camera = this.#layout = this.picture = undefined;
  }

  #rebuild() {
    this.#builds++;
    this.built = this.built.then(() =>
      this.#build()
        .catch(reportError)
        .finally(() => this.#builds--),
    );
  }

  /** Each wait may end with another figure wanted, or none. Its own build then follows. */
  async #build() {
    await loadBokeh();
    if (this.#builds > 1) return;
    this.#clear();
    if (this.spec.solid) this.#camera = new Camera(this.canvas, () => this.#draw());
    this.#size = [0, 0];
    this.#resize(this.canvas.getBoundingClientRect(), true);
    const layout = this.#layout;
    if (!layout) return;
    const figure = new Figure(this.spec, this.look, this.#compose(layout));
    await figure.mount(this.canvas);
    if (this.#builds > 1) return figure.remove();
    this.#figure = figure;
    this.#fit(true);
    this.#draw(true);
  }

  /** @param {DOMRectReadOnly} box */
  #resize({ width, height }, now = false) {
    if (width < 1 || height < 1) return;
    this.#size = [Math.floor(width + 0.01), Math.floor(height + 0.01)];
    this.#fit(now);
  }

  /** Unless it is `now`, this waits for a figure that is being built. */
  #fit(now = false) {
    if (!this.#wanted || !this.#size[0] || (!now && (this.#builds || !this.#figure))) return;
    const layout = layOut({ ...this.spec, frame: this.#wanted }, this.#size, this.look.zoom, this.#measure);
    if (JSON.stringify(layout) !== JSON.stringify(this.#layout)) this.#layout = layout;
  }

  /** @param {Moment} moment */
  show(moment) {
    super.show(moment);
    const { spec } = this;
    const facts = Object.entries(spec.facts);
    if (this.facts.children.length !== facts.length)
      this.facts.innerHTML = "<span><span></span> <b></b></span>".repeat(facts.length);
    facts.forEach(([name, value], i) => {
      const [nameElement, valueElement] = this.facts.children[i].children;
      setText(nameElement, fill(name, moment.readings));
      setText(valueElement, moment.asking ? "?" : fill(value, moment.readings));
    });
    this.canvas.ariaLabel = fill(moment.asking ? spec.title : spec.description, moment.readings);
    this.readout.describe(this.title.textContent);
    this.#draw();
  }

  /**
   * Move the marks on, and leave the text.
   * @param {Moment} moment
   */
  glide(moment) {
    this.moment = moment;
    this.#draw();
  }

  /**
   * The picture as it stands, painted anew.
   * @param {number} scale pixels to each of the page's
   */
  bitmap(scale) {
    return this.#figure?.bitmap(scale).canvas;
  }

  #draw(now = false) {
    if (!this.#figure || !this.#layout || (this.#builds && !now)) return;
    this.#figure.show(this.#compose(this.#layout));
    this.handles.place(this.moment.position, this.#layout);
  }

  /**
   * The picture of this scene and moment. What has not changed stays the same object.
   * @param {Layout} layout
   */
  #compose(layout) {
    const { moment, spec, look, picture: before } = this;
    const turned = this.#camera?.see(spec, layout, look);
    const seen = turned ?? spec;
    const read = [seen, layout, moment.position, moment.asking];
    if (read.some((part, i) => part !== this.#read[i])) this.readout.forget();
    this.#read = read;
    const layers = seen.layers.map((layer, i) => kept(before?.layers[i], revealed(layer, moment, layout)));
    this.labels = seen.labels.filter((label) => !(label.spoiler && moment.asking));
    const labels = this.labels.map((label) => ({ ...label, text: this.words(label.text) }));
    const placed = placeLabels(labels, spec.handles, moment.position, layout, look.zoom, this.#measure);
    const summary = JSON.stringify(placed);
    /** @type {Picture["text"]} */
    const text = before && summary === this.#placed ? before.text : (context) => paintLabels(context, placed, look);
    this.#placed = summary;
    this.picture = {
      layout,
      layers,
      text,
      ground: turned?.ground,
      faded: fadedBy(spec.figure, moment.clip ? "" : this.#lit),
    };
    return this.picture;
  }
}
