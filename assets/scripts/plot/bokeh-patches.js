// Changes to BokehJS's internals, for speed alone. docs/performance.md gives what each one gains.

/**
 * Replace members of a class. If BokehJS lacks one of them, or one that the patch `uses`, the page
 * does without the patch and logs an error, which fails every browser test.
 * @param {string} module
 * @param {string} name
 * @param {(original: BokehObject) => object & ThisType<BokehObject>} members
 * @param {[string, string, ...string[]][]} uses each a module, a class of it, and members of that
 */
function patch(module, name, members, uses = []) {
  const target = Bokeh.require(module)?.[name]?.prototype ?? {};
  const original = Object.create(Object.getPrototypeOf(target), Object.getOwnPropertyDescriptors(target));
  const replacements = members(original);
  const missing = [[module, name, ...Object.keys(replacements)], ...uses].flatMap(([module, name, ...keys]) =>
    keys.filter((key) => !(key in (Bokeh.require(module)?.[name]?.prototype ?? {}))).map((key) => `${name}.${key}`),
  );
  if (missing.length) console.error(`BokehJS ${Bokeh.version} has no ${missing.join(", ")}.`);
  else Object.defineProperties(target, Object.getOwnPropertyDescriptors(replacements));
}

/** For selecting, muting and hovering, a renderer keeps five copies of its glyph, a filter and an index. */
function paintOnlyRenderers() {
  const { BaseCoordinateSpec } = Bokeh.require("core/properties");
  const { Indices } = Bokeh.require("core/types");
  /** @param {BokehObject} view */
  const refill = (view) => {
    const source = view.model.data_source;
    for (const column of view.columns) {
      view.glyph[column.attr] =
        column instanceof BaseCoordinateSpec
          ? view.glyph._transform_array(column, column.array(source))
          : column.uniform(source);
    }
    const count = Object.values(source.data)[0].length;
    view.glyph._data_size = count;
    if (view.rows?.length !== count) view.rows = [...Array(count).keys()];
  };
  patch(
    "models/renderers/glyph_renderer",
    "GlyphRendererView",
    () => ({
      async lazy_initialize() {
        const source = this.model.data_source;
        this.glyph = await this.build_glyph_view(this.model.glyph);
        this.glyph.index_data = () => {};
        this.glyph._define_attr = (/** @type {string} */ name, /** @type {unknown} */ value) => {
          this.glyph[name] = value;
        };
        const all = Indices.all_set(source.get_length() ?? 0);
        await this.glyph.set_data(source, all);
        this.glyph.set_visuals(source, all);
        this.columns = [...this.glyph.model].filter((property) => property.get_value()?.field);
        refill(this);
      },
      connect_signals() {
        this.model.data_source.change.connect(() => {
          refill(this);
          this.request_paint();
        });
      },
      /** @param {CanvasRenderingContext2D} context */
      paint(context) {
        if (!this.rows.length) return;
        this.glyph.map_data();
        this.glyph.paint(context, this.rows);
      },
      render_to() {},
      r_after_render() {},
      has_finished: () => true,
      children_views() {
        return [this.glyph];
      },
    }),
    [["models/glyphs/glyph", "GlyphView", "index_data", "_define_attr", "_transform_array", "set_data", "map_data"]],
  );
  // Automatic ranges would ask the index for each glyph's bounds.
  patch("models/plots/range_manager", "RangeManager", () => ({ _update_dataranges() {} }));
}

/** Styles that are written and read at each paint make the browser recompute the page's. */
function noStylesWhilePainting() {
  patch("core/dom_view", "DOMComponentView", () => ({ _update_css_variables() {} })); //V
  patch("core/visuals/visual", "VisualProperties", () => ({ _get_css_value: () => "" })); //G
  patch("models/renderers/renderer", "RendererView", () => ({ update_position() {} })); //U
  patch("models/plots/plot_canvas", "PlotView", () => ({ base_font_size: null })); //B
}

/** A `Figure` paints at once. BokehJS would go over it again a frame later. */
function noSecondPaint() {
  patch("models/plots/plot_canvas", "PlotView", () => ({ schedule_paint() {} }));
}

function paintInParts() {
  patch("models/plots/plot_canvas", "PlotView", (original) => ({
    paint() {
      this.canvas_view.primary.clear = () => {};
      this.layersOnly =
        !this._invalidate_all && [...this._invalidated_painters].every(({ model }) => model.level !== "guide");
      original.paint.call(this);
      this.layersOnly = false;
    },
    _paint_primary(ctx) {
      if (!this.layersOnly) return original._paint_primary.call(this, ctx);
      ctx.beginPath();
      ctx.rect_bbox(this.frame.bbox);
      this.visuals.background_fill.apply(ctx);
      this.visuals.outline_line.apply(ctx);
      this._paint_levels(ctx, "glyph", this.frame.bbox, true);
    },
  }));
}

export function applyPatches() {
  paintOnlyRenderers();
  noStylesWhilePainting();
  noSecondPaint();
  // paintInParts();
}
