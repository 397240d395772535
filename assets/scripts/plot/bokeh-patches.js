// Changes to BokehJS's internals, for speed alone. docs/performance.md gives what each one gains.

/** @type {(module: string, name: string) => object} */
const prototypeOf = (module, name) => Bokeh.require(module)?.[name]?.prototype ?? {};

/**
 * Replace members of a class. If BokehJS lacks one of them, or one that the patch `uses`, the page
 * does without the patch and logs an error, which fails every browser test.
 * @param {string} module
 * @param {string} name
 * @param {object & ThisType<BokehObject>} members
 * @param {[string, string, ...string[]][]} uses each a module, a class of it, and members of that
 */
function patch(module, name, members, uses = []) {
  const missing = [[module, name, ...Object.keys(members)], ...uses].flatMap(([module, name, ...keys]) =>
    keys.filter((key) => !(key in prototypeOf(module, name))).map((key) => `${name}.${key}`),
  );
  if (missing.length) console.error(`BokehJS ${Bokeh.version} has no ${missing.join(", ")}.`);
  else Object.assign(prototypeOf(module, name), members);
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
    {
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
    },
    [["models/glyphs/glyph", "GlyphView", "index_data", "_define_attr", "_transform_array", "set_data", "map_data"]],
  );
  // Automatic ranges would ask the index for each glyph's bounds.
  patch("models/plots/range_manager", "RangeManager", { _update_dataranges() {} });
}

/** Each paint writes styles for elements laid over the plot. There are none, yet the browser restyles the page. */
function noStylesWhilePainting() {
  patch("core/dom_view", "DOMComponentView", { _update_css_variables() {} });
  patch("models/renderers/renderer", "RendererView", { update_position() {} });
}

export function applyPatches() {
  paintOnlyRenderers();
  noStylesWhilePainting();
}
