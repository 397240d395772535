// Every use of BokehJS, its private names included. tests/browser fails if an upgrade moves one.

import { logTicks, ticks } from "#page/format";
import { paintInParts, tune } from "#plot/bokeh-tuning";

export const loaded = new Promise((resolve) => {
  if (window.Bokeh) resolve();
  else document.getElementById("bokeh-script").addEventListener("load", resolve);
}).then(() => {
  Bokeh.set_log_level("warn");
  tune();
});

/** A websocket to Python, and the models of its document by name. */
export class Session {
  static async open(url, token, query, patience) {
    await loaded;
    const line = new (Bokeh.require("client/connection").ClientConnection)(url, token, query);
    let timer;
    const silence = new Promise((_, reject) => {
      timer = setTimeout(reject, patience, new Error("No answer"));
    });
    try {
      return new Session(line, await Promise.race([line.connect(), silence]));
    } catch (error) {
      if (line.socket) hangUp(line.socket);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  constructor(line, session) {
    Object.assign(this, {
      line,
      session,
      models: new Map(session.document.roots().map((model) => [model.name, model])),
    });
    const { socket } = line;
    this.closed = new Promise((resolve) => {
      this.close =
        socket.onclose =
        socket.onerror =
          () => {
            hangUp(socket);
            line.close();
            forget(session.document);
            resolve();
          };
    });
  }

  expectAnswer(patience) {
    const timer = setTimeout(this.close, patience);
    this.session.force_roundtrip().then(() => clearTimeout(timer));
  }
}

/** A dead line never finishes closing, so nothing waits for that. */
function hangUp(socket) {
  socket.onopen = socket.onmessage = socket.onclose = socket.onerror = null;
  socket.close(1000);
}

function forget(document) {
  const place = Bokeh.documents.indexOf(document);
  if (place >= 0) Bokeh.documents.splice(place, 1);
}

/** A Bokeh figure that paints when it is told to, within the same animation frame. */
export class Figure {
  constructor(json) {
    this.document = Bokeh.require("document").Document.from_json(json);
    [this.model] = this.document.roots();
    this.axes = [this.model.below[0], this.model.left[0]];
    this.axes.forEach((axis, i) => {
      const log = axis.type === "LogAxis";
      const linear = axis.ticker.get_ticks_no_defaults.bind(axis.ticker);
      axis.ticker.get_ticks_no_defaults = (low, high, cross) => {
        const room = this.view?.frame.bbox[i ? "height" : "width"] / parseFloat(axis.major_label_text_font_size);
        const count = Math.min(5, Math.max(3, Math.floor(room / (i ? 2 : 4)))) || 5;
        const named = this.specs[i].ticks?.map(([place]) => place).filter((place) => low <= place && place <= high);
        if (named || log) return { major: named ?? logTicks(low, high), minor: [] };
        const crowded = ({ major }) =>
          !i && major.length * (0.55 * Math.max(...ticks(major).map((text) => text.length)) + 0.5) > room;
        let choice = linear(low, high, cross, count);
        for (let fewer = count - 1; fewer >= 2 && crowded(choice); fewer--) choice = linear(low, high, cross, fewer);
        return choice;
      };
      axis.formatter = new (Bokeh.require("models/formatters/basic_tick_formatter").BasicTickFormatter)();
      axis.formatter.doFormat = (places) => {
        const names = this.specs[i].ticks && new Map(this.specs[i].ticks);
        return names ? places.map((place) => names.get(place)) : ticks(places, log);
      };
    });
  }

  /** `fit` runs whenever the frame changes size, before the paint that follows. */
  async mount(element, fit, painted) {
    const views = new (Bokeh.require("core/view_manager").ViewManager)([], Bokeh.index);
    this.document.views_manager = views;
    const view = await views.build_view(this.model);
    Bokeh.index.add(view);
    this.layers = this.model.renderers.map((renderer) => view.renderer_views.get(renderer));
    paintInParts(view, this.layers, (ctx) => this.paintOnTop?.(ctx));
    this.view = view;
    // Bokeh's own scheduler waits for a timer and then a frame, which halves the frame rate.
    view.throttled_paint = async () => this.paintSoon();
    const afterLayout = view._after_layout.bind(view);
    view._after_layout = () => {
      this.model.setv({ hold_render: true }, { silent: true });
      afterLayout();
      this.model.setv({ hold_render: false }, { silent: true });
      fit();
      this.paintSoon();
    };
    view.repainted.connect(painted);
    view.build(element);
  }

  paintSoon() {
    this.painting ??= (async () => {
      await null; // for the rest of this change
      if (this.view._invalidate_all) this.view._invalidate_layout_if_needed();
      if (this.view._invalidate_all || this.view._invalidated_painters.size) this.view.paint();
      this.painting = null;
    })();
  }

  remove() {
    this.view?.remove();
    Bokeh.index.delete(this.view);
    forget(this.document);
  }

  svg() {
    return this.view.export("svg").to_blob();
  }

  /** Painted afresh with `scale` pixels to each of the screen's. */
  png(scale) {
    const real = Object.getOwnPropertyDescriptor(window, "devicePixelRatio");
    Object.defineProperty(window, "devicePixelRatio", { value: scale, configurable: true });
    try {
      return this.view.export("png").to_blob();
    } finally {
      Object.defineProperty(window, "devicePixelRatio", real);
    }
  }

  /** The frame's place on the canvas, in pixels. */
  get box() {
    return this.view.frame.bbox;
  }
  get xScale() {
    return this.view.frame.x_scale;
  }
  get yScale() {
    return this.view.frame.y_scale;
  }

  setRanges(x, y) {
    this.model.x_range.setv({ start: x[0], end: x[1] });
    this.model.y_range.setv({ start: y[0], end: y[1] });
  }

  /** Bokeh would typeset what looks like TeX, so a zero-width space breaks up its delimiters. */
  setAxes(...specs) {
    if (JSON.stringify(specs) === JSON.stringify(this.specs)) return;
    this.specs = specs;
    this.view?.request_repaint();
    specs.forEach((spec, i) => {
      this.axes[i].axis_label = spec.label.replace(/\$(?=\$)|\\(?=[[(])/g, "$&\u200b") || null;
    });
  }

  /** Give a layer its columns. */
  setData(index, data) {
    this.layers[index].refill(data);
    this.paintSoon();
  }

  /** `paint` gets the context of the overlay canvas, or of an export, after every layer. */
  setOnTop(paint) {
    this.paintOnTop = paint;
    this.view._invalidated_painters.add({ model: { level: "overlay" } });
    this.paintSoon();
  }
}
