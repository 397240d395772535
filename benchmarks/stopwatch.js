// Times a page from the inside, the same way for mathviz and for Dash.
// A change counts as painted once the browser has finished the frame that follows it.
// A frame writes into the record of the page around it, by that page's clock.
window.watch = top.watch ?? { input: 0, first: 0, frames: [] };
{
  const offset = performance.timeOrigin - top.performance.timeOrigin;
  let waiting = false;
  const changed = (plot) => {
    if (waiting) return;
    waiting = true;
    const afterFrame = () => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        waiting = false;
        watch.frames.push(offset + performance.now());
        if (plot) watch.first ||= offset + performance.now();
      };
      port2.postMessage(null);
    };
    if (inFrame) afterFrame();
    else nextFrame(afterFrame);
  };

  // A change made inside an animation frame is painted with that frame, not the next.
  let inFrame = false;
  const nextFrame = requestAnimationFrame.bind(window);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    inFrame = false;
  };
  window.requestAnimationFrame = (callback) =>
    nextFrame((time) => {
      inFrame = true;
      port2.postMessage(null);
      callback(time);
    });

  for (const type of ["click", "keydown", "pointermove"]) {
    addEventListener(
      type,
      (event) => {
        watch.input = offset + event.timeStamp;
      },
      true,
    );
  }

  const hookBokeh = () => {
    const { prototype } = Bokeh.require("models/plots/plot_canvas").PlotView;
    const paint = prototype._actual_paint;
    prototype._actual_paint = function () {
      paint.call(this);
      changed(true);
    };
  };
  let hooked = false;
  const look = (records) => {
    if (window.Bokeh && !hooked) {
      hooked = true;
      hookBokeh();
    }
    for (const plot of document.querySelectorAll(".js-plotly-plot:not([data-watched])")) {
      if (!plot.on) continue;
      plot.dataset.watched = "";
      plot.on("plotly_afterplot", () => changed(true));
    }
    const inText = ({ target }) => (target.parentElement ?? target).closest?.("#status, .sheet, .tabs");
    if (watch.first && Array.isArray(records) && records.some(inText)) changed(false);
  };
  new MutationObserver(look).observe(document, { childList: true, characterData: true, subtree: true });
  document.addEventListener("load", look, true);
}
