// Turns off what BokehJS does for tools that no figure here has. These are private names.

export function tune() {
  const { BaseCoordinateSpec } = Bokeh.require("core/properties");
  const { Indices } = Bokeh.require("core/types");
  const { prototype: renderer } = Bokeh.require("models/renderers/glyph_renderer").GlyphRendererView;
  const base = Object.getPrototypeOf(renderer);

  // For selecting, muting, hovering and panning, a renderer keeps five more copies of its glyph, a
  // filter, a spatial index and a styled element. Without them it only paints.
  Object.assign(renderer, {
    async lazy_initialize() {
      const glyph = (this.glyph = await this.build_glyph_view(this.model.glyph));
      await glyph.set_data(this.model.data_source, new Indices(0));
      glyph.set_visuals(this.model.data_source, new Indices(0));
      this.columns = [...glyph.model].filter((property) => property.get_value()?.field);
      this.rows = [];
    },
    /** Styles that are the same for every row stay as they are. */
    refill(data) {
      const {
        glyph,
        model: { data_source: source },
      } = this;
      source.setv({ data }, { check_eq: false, silent: true });
      for (const column of this.columns) {
        glyph[column.attr] =
          column instanceof BaseCoordinateSpec
            ? glyph._transform_array(column, column.array(source))
            : column.uniform(source);
      }
      glyph._data_size = Object.values(data)[0].length;
      if (this.rows.length !== glyph._data_size) this.rows = [...Array(glyph._data_size).keys()];
      this.plot_view.invalidate_painters(this);
    },
    paint(ctx) {
      if (!this.rows.length) return;
      this.glyph.map_data();
      this.glyph.paint(ctx, this.rows);
    },
    connect_signals() {},
    render_to() {},
    r_after_render() {},
    has_finished: () => true,
    children_views() {
      return [this.glyph];
    },
    remove() {
      this.glyph.remove();
      base.remove.call(this);
    },
  });
  Object.assign(Bokeh.require("models/glyphs/glyph").GlyphView.prototype, {
    index_data() {},
    _define_attr(name, value) {
      this[name] = value;
    },
  });

  // Scenes set the ranges, so no glyph is asked for its bounds.
  Bokeh.require("models/plots/range_manager").RangeManager.prototype._update_dataranges = () => {};

  // Nothing is laid over an axis or sized in em, so neither needs the page's styles.
  Bokeh.require("models/renderers/renderer").RendererView.prototype.update_position = () => {};
  Object.defineProperty(Bokeh.require("models/plots/plot_canvas").PlotView.prototype, "base_font_size", {
    value: null,
  });

  // CSS variables, written at each paint and read for each stroke, make the browser recompute the page's styles.
  Bokeh.require("core/dom_view").DOMComponentView.prototype._update_css_variables = () => {};
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
}

/** Repaint only the frame's inside when only layers have changed: axes cost more than they do. */
export function paintInParts(view, layers, paintOnTop) {
  const paintLevel = (ctx, level) => {
    ctx.save();
    ctx.beginPath();
    ctx.rect_bbox(view.frame.bbox);
    ctx.clip();
    for (const layer of layers) if (layer.model.level === level) layer.paint(ctx);
    ctx.restore();
  };
  const [paint, paintPrimary] = [view.paint.bind(view), view._paint_primary.bind(view)];
  let layersOnly = false;
  view.canvas_view.primary.clear = () => {}; // Its background is opaque.
  view.paint = () => {
    layersOnly = !view._invalidate_all && [...view._invalidated_painters].every(({ model }) => model.level !== "guide");
    paint();
    layersOnly = false;
  };
  view._paint_primary = (ctx) => {
    if (!layersOnly) return paintPrimary(ctx);
    ctx.beginPath();
    ctx.rect_bbox(view.frame.bbox);
    view.visuals.background_fill.apply(ctx);
    view.visuals.outline_line.apply(ctx);
    paintLevel(ctx, "glyph");
  };
  view._paint_overlays = (ctx) => {
    paintLevel(ctx, "overlay");
    paintOnTop(ctx);
  };
}
