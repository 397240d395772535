// Turns off what BokehJS does for tools that no figure here has. These are private names.

export function tune() {
  const { build_view } = Bokeh.require("core/build_views");
  const { prototype: renderer } = Bokeh.require("models/renderers/glyph_renderer").GlyphRendererView;
  const base = Object.getPrototypeOf(renderer);

  // A renderer keeps four more copies of its glyph, for selecting, muting and panning.
  Object.assign(renderer, {
    async lazy_initialize() {
      await base.lazy_initialize.call(this);
      this.cds_view = await build_view(this.model.view, { parent: this });
      this.glyph = await this.build_glyph_view(this.model.glyph);
      this.selection_glyph = this.nonselection_glyph = this.muted_glyph = this.decimated_glyph = this.glyph;
      await this.set_data();
    },
    async set_data() {
      this.all_indices = this.model.view.indices;
      await this.glyph.set_data(this.model.data_source, this.all_indices);
      await this.set_visuals();
    },
    async set_visuals() {
      this.glyph.set_visuals(this.model.data_source, this.all_indices);
      this.glyph.after_visuals();
    },
    update_position() {}, // It would rewrite a stylesheet at every paint.
    map_data() { this.glyph.map_data(); },
    _update_masked_indices() { return this.all_indices; },
    children_views() { return [...base.children_views.call(this), this.cds_view, this.glyph]; },
    remove() {
      this.cds_view.remove();
      this.glyph.remove();
      base.remove.call(this);
    },
  });

  // Marks on the overlay canvas would spill over the axes.
  Object.defineProperty(renderer, "needs_clip", { value: true });

  // Reading a CSS variable for each stroke makes the browser recompute the page's styles.
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
}
