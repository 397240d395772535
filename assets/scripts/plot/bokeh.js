// The one place that turns marks into Bokeh figures.
import { applyPatches } from "#plot/bokeh-patches";
import { TICK_SIZE, TITLE_SIZE } from "#plot/frame";
import { FONT } from "#plot/look";

/** @import { Columns, Layout, Look, Plot } from "#plot/types" */
/** @typedef {(context: CanvasRenderingContext2D) => void} Painter */
/** @typedef {(context: CanvasRenderingContext2D, layout: Layout) => void} Ground paints under the layers */
/** @typedef {{layout: Layout, layers: Columns[], text: Painter, ground?: Ground, faded?: boolean[]}} Picture */

const FADED = 0.18;

/** @type {Promise<void> | undefined} */
let loading;
/** @type {ReturnType<typeof extensions>} */
let Extended;

/** A canvas keeps the font that it was painted in, so figures wait for that too. */
export function loadBokeh() {
  loading ??= Promise.all([
    window.Bokeh ?? new Promise((done) => document.getElementById("bokeh-script")?.addEventListener("load", done)),
    document.fonts.load("1em Inter").catch(() => {}),
  ]).then(() => {
    Bokeh.set_log_level("warn");
    applyPatches();
    Extended = extensions();
  });
  return loading;
}

/** Models of our own, made the way that Bokeh's guide to extensions shows. */
function extensions() {
  const { GlyphRenderer, GlyphRendererView } = Bokeh.require("models/renderers/glyph_renderer");
  const { Annotation, AnnotationView } = Bokeh.require("models/annotations/annotation");

  /** Stays inside the frame on the overlay canvas too. */
  class Layer extends GlyphRenderer {}
  Layer.prototype.default_view = class extends GlyphRendererView {
    get needs_clip() {
      return true;
    }
    /** @param {CanvasRenderingContext2D} context */
    paint(context) {
      if (this.model.faded) context.globalAlpha = FADED;
      super.paint(context);
      if (this.model.faded) context.globalAlpha = 1;
    }
  };

  /** What we paint ourselves: labels, and a surface in 3D. */
  class Painted extends Annotation {}
  Painted.prototype.default_view = class extends AnnotationView {
    get needs_clip() {
      return false;
    }
    /** @param {CanvasRenderingContext2D} context */
    _paint(context) {
      this.model.painter(context);
    }
  };

  class Ticks extends Bokeh.Models.BasicTickFormatter {
    /** @param {number[]} places */
    doFormat(places) {
      return places.map((place) => this.texts.get(place));
    }
  }
  return /** @type {Record<string, BokehObject>} */ ({ Layer, Painted, Ticks });
}

/**
 * A layer's style as the attributes of its glyph.
 * @param {Record<string, unknown>} style
 * @param {Look} look
 */
function attributes(style, { colors, zoom }) {
  /** @type {(key: string, value: unknown) => unknown} */
  const attribute = (key, value) => {
    if (typeof value === "number") return /^(line_width|size|hatch_scale)$/.test(key) ? value * zoom : value;
    if (typeof value !== "string") return value;
    if (key.endsWith("_color")) return colors[value];
    return /(alpha|size|width|height|radius|angle)$/.test(key) ? { field: value } : value;
  };
  return Object.fromEntries(Object.entries(style).map(([key, value]) => [key, attribute(key, value)]));
}

/**
 * @param {Plot["x"]} axis
 * @param {Look} look
 */
function axisModel({ log, visible }, { colors, zoom }) {
  const { FixedTicker, LinearAxis, LogAxis, PlainText } = Bokeh.Models;
  return new (log ? LogAxis : LinearAxis)({
    visible,
    ticker: new FixedTicker(),
    formatter: new Extended.Ticks(),
    axis_label: new PlainText({ text: "" }), // A string would be typeset if it looked like TeX.
    axis_line_color: null,
    major_tick_line_color: null,
    minor_tick_line_color: null,
    major_tick_out: 0,
    minor_tick_out: 0,
    major_label_standoff: 6,
    major_label_text_font: FONT,
    major_label_text_font_size: `${TICK_SIZE * zoom}px`,
    major_label_text_color: colors.muted,
    axis_label_standoff: 3,
    axis_label_text_font: FONT,
    axis_label_text_font_size: `${TITLE_SIZE * zoom}px`,
    axis_label_text_font_style: "normal",
    axis_label_text_color: colors.ink,
  });
}

/** A Bokeh figure for one set of glyphs and one look. It paints within the frame in which it is changed. */
export class Figure {
  /** @type {Picture | undefined} */
  #shown;
  /** @type {Promise<void> | null} */
  #painting = null;
  /** @type {BokehObject} */
  #view;
  /** @type {BokehObject[]} */
  #layerViews = [];
  /** @type {BokehObject} */
  #textView;
  /** @type {BokehObject} */
  #groundView;

  /**
   * @param {Plot} plot
   * @param {Look} look
   * @param {Picture} picture
   */
  constructor(plot, look, picture) {
    const { Models } = Bokeh;
    /** @type {[string, Record<string, unknown>][]} */
    const glyphs = JSON.parse(plot.figure);
    // What the player moves is on the overlay canvas, which repaints without the rest. So is
    // whatever follows it, to keep the order.
    const firstMoving = plot.layers.findIndex((layer) => layer.reveal !== "all");
    const renderers = glyphs.map(
      ([glyph, style], i) =>
        new Extended.Layer({
          glyph: new Models[glyph](attributes(style, look)),
          data_source: new Models.ColumnDataSource(),
          level: firstMoving >= 0 && i >= firstMoving ? "overlay" : "glyph",
        }),
    );
    const [x_scale, y_scale] = [plot.x, plot.y].map(({ log }) => new (log ? Models.LogScale : Models.LinearScale)());
    this.model = new Models.Plot({
      renderers,
      center: ["overlay", "underlay"].map((level) => new Extended.Painted({ level })),
      below: [axisModel(plot.x, look)],
      left: [axisModel(plot.y, look)],
      x_scale,
      y_scale,
      x_range: new Models.Range1d(),
      y_range: new Models.Range1d(),
      sizing_mode: "fixed",
      title: null,
      toolbar_location: null,
      background_fill_color: look.colors.surface,
      border_fill_color: look.colors.surface,
      outline_line_color: look.colors.rule,
    });
    this.#set(picture);
  }

  /** @param {HTMLElement} element */
  async mount(element) {
    const view = await Bokeh.index.build_view(this.model);
    this.#layerViews = this.model.renderers.map((/** @type {BokehObject} */ model) => view.renderer_views.get(model));
    this.#textView = view.renderer_views.get(this.model.center[0]);
    this.#groundView = view.renderer_views.get(this.model.center[1]);
    this.#view = view;
    view.build(element);
  }

  /**
   * Parts that are the same objects as in the last picture are left as they are.
   * @param {Picture} picture
   */
  show(picture) {
    // BokehJS's own scheduler waits for a timer and then a frame, which halves the frame rate.
    this.#view.pause();
    const changed = this.#set(picture);
    this.#view.unpause(true);
    if (!changed) return;
    this.#painting ??= Promise.all(this.#layerViews.map((layer) => layer.ready)).then(() => {
      this.#painting = null;
      if (!this.#view.is_destroyed) this.#view.paint();
    });
  }

  /** @param {Picture} picture */
  #set(picture) {
    const { model } = this;
    const { layout, layers, text, ground, faded } = picture;
    const before = this.#shown;
    this.#shown = picture;
    let changed = layout !== before?.layout || text !== before.text || ground !== before.ground;
    if (layout !== before?.layout) this.#layOut(layout);
    layers.forEach((data, i) => {
      if (data === before?.layers[i] && faded?.[i] === before.faded?.[i]) return;
      model.renderers[i].faded = faded?.[i];
      model.renderers[i].data_source.setv({ data }, { check_eq: false });
      changed = true;
    });
    model.center[0].painter = text;
    if (text !== before?.text) this.#textView?.request_paint();
    model.center[1].painter = (/** @type {CanvasRenderingContext2D} */ context) => ground?.(context, layout);
    if (ground !== before?.ground) this.#groundView?.request_paint();
    return changed;
  }

  /** @param {Layout} layout */
  #layOut({ x, y, size, left, top, width, height, ticks, titles }) {
    const { model } = this;
    model.hold_render = true;
    model.x_range.setv({ start: x[0], end: x[1] });
    model.y_range.setv({ start: y[0], end: y[1] });
    [model.below[0], model.left[0]].forEach((axis, i) => {
      axis.formatter.texts = new Map(ticks[i]);
      axis.ticker.ticks = ticks[i].map(([place]) => place);
      axis.axis_label.text = titles[i];
    });
    model.setv({
      width: size[0],
      height: size[1],
      min_border_left: left,
      min_border_top: top,
      min_border_right: size[0] - left - width,
      min_border_bottom: size[1] - top - height,
    });
    model.hold_render = false;
  }

  remove() {
    this.#view?.remove();
  }

  /** @returns {Promise<Blob>} */
  svg() {
    return this.#view.export("svg").to_blob();
  }

  /**
   * @param {number} scale pixels to each of the page's
   * @returns {{canvas: HTMLCanvasElement, to_blob: () => Promise<Blob>}}
   */
  bitmap(scale) {
    const real = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(window, "devicePixelRatio"));
    Object.defineProperty(window, "devicePixelRatio", { value: scale, configurable: true });
    try {
      return this.#view.export("png");
    } finally {
      Object.defineProperty(window, "devicePixelRatio", real);
    }
  }
}
