// One plot of the scene: its caption, its Bokeh figure, and the handles over it.

import { fill, setText } from "#page/slots";
import { Figure, loaded } from "#plot/bokeh";
import { Handles } from "#plot/handles";
import { paintLabels, placeLabels } from "#plot/labels";
import { Panel } from "#plot/panel";
import { reach, reveal } from "#plot/reveal";

const same = (a, b) => a && Object.keys(b).every((key) => a[key] === b[key] || equalLists(a[key], b[key]));
const equalLists = (a, b) => a?.every && a.length === b.length && a.every((value, i) => value === b[i]);

/** The axis ranges that show a frame in so many pixels. */
function ranges({ x, y, equal, keep }, width, height, log) {
  const fit = (x, y) => {
    const unit = Math.max((x[1] - x[0]) / width, (y[1] - y[0]) / height);
    const widen = ([low, high], pixels) => [(low + high - unit * pixels) / 2, (low + high + unit * pixels) / 2];
    return { x: equal ? widen(x, width) : x, y: equal ? widen(y, height) : y, width, height, equal, log };
  };
  const frame = fit(x, y);
  if (keep.every((point) => reach(...point, frame) <= 1.001)) return frame;
  const cover = (span, axis) => {
    const [to, back] = log[axis] ? [Math.log, Math.exp] : [Number, Number];
    const values = [...span, ...keep.map((point) => point[axis])].map(to);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return [low - 0.06 * (high - low), high + 0.06 * (high - low)].map(back);
  };
  return fit(cover(x, 0), cover(y, 1));
}

export class Plot extends Panel {
  constructor(hand) {
    super("plot-template");
    [this.facts, this.canvas] = [".facts", ".canvas"].map((name) => this.element.querySelector(name));
    this.handles = new Handles(this.canvas.parentNode, () => this.figure, hand);
  }

  /** Take a new scene's plot. While the hand `holds` something, the axes keep their frame. */
  update(spec, look, holds) {
    const rebuild = spec.figure !== this.spec?.figure || look !== this.look;
    super.update(spec);
    this.look = look;
    if (!holds || rebuild) this.wanted = spec.frame;
    this.element.classList.toggle("bare", !spec.y.visible);
    this.handles.update(spec.handles);
    if (rebuild) this.built = Promise.resolve(this.built ?? loaded).then(() => this.build());
    else if (this.frame) this.fit();
  }

  async build() {
    this.figure?.remove();
    this.source = this.spec.figure;
    this.shown = [];
    this.frame = this.labels = null;
    const { spec } = this;
    this.camera?.remove();
    this.camera = null;
    if (spec.solid) this.camera = new (await import("#plot/camera")).Camera(this.canvas, () => this.draw());
    this.figure = new Figure(JSON.parse(spec.figure, this.look.restyle));
    this.figure.setAxes(spec.x, spec.y);
    const laidOut = () => {
      this.fit();
      this.draw();
    };
    await this.figure.mount(this.canvas, laidOut, () => this.handles.place(this.moment.position));
  }

  async remove() {
    super.remove();
    await this.built;
    this.figure.remove();
  }

  fit() {
    const { width, height } = this.figure.box;
    if (width <= 0 || height <= 0) return;
    const frame = ranges(this.wanted, width, height, [this.spec.x.log, this.spec.y.log]);
    if (!same(this.frame, frame)) this.frame = frame;
    this.figure.setRanges(frame.x, frame.y);
    this.figure.setAxes(this.spec.x, this.spec.y);
  }

  show(moment) {
    super.show(moment);
    const { spec } = this;
    const filled = (text) => fill(text, moment.readings);
    const facts = Object.entries(spec.facts);
    if (this.facts.children.length !== facts.length)
      this.facts.innerHTML = "<span><span></span> <b></b></span>".repeat(facts.length);
    facts.forEach(([name, value], i) => {
      setText(this.facts.children[i].firstChild, filled(name));
      setText(this.facts.children[i].lastChild, moment.asking ? "?" : filled(value));
    });
    this.canvas.ariaLabel = filled(moment.asking ? spec.title : spec.description);
    this.built.then(() => this.draw());
  }

  /** Move the marks on, and leave the text. */
  glide(moment) {
    this.moment = moment;
    this.draw();
  }

  draw() {
    const { figure, frame, moment, spec } = this;
    if (!frame || this.source !== spec.figure) return;
    const put = (index, data) => {
      if (!same(this.shown[index], data)) figure.setData(index, (this.shown[index] = data));
    };
    const { layers, labels } = this.camera?.see(spec) ?? spec;
    layers.forEach((layer, index) => {
      const data = reveal[layer.reveal](layer.data, moment.position, frame, layer.glyph);
      const hidden = layer.spoiler && moment.asking;
      put(index, hidden ? Object.fromEntries(Object.keys(data).map((name) => [name, []])) : data);
    });
    const placed = placeLabels(
      labels.filter((label) => !(label.spoiler && moment.asking)),
      moment,
      frame,
      figure,
      this.look,
    );
    if (placed.length !== this.labels?.length || !placed.every((label, i) => same(this.labels[i], label))) {
      this.labels = placed;
      figure.setOnTop((ctx) => paintLabels(ctx, placed, this.look));
    }
    this.handles.place(moment.position);
  }
}
