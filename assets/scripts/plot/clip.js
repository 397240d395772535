// A run as a video for slides: the plots as they stand on the page, with their titles and the status.
import { make } from "#page/dom";
import { printable } from "#page/format";
import { pace } from "#page/player";
import { FONT } from "#plot/look";
import { wrap } from "#plot/picture-file";
import { Plot } from "#plot/plot";
import { LARGEST, RATE, record } from "#plot/video";

/** @import { Page } from "#page/lesson" */
/** @import { Table } from "#plot/table" */

const MARGIN = 14;
const STILL = [0.7, 1.5]; // seconds before and after the run
const STATUS_LINES = 3;
const FRAMES_A_SENTENCE = 4;

/**
 * The player's position in each frame, at the pace of Play.
 * @param {number} end
 */
function positions(end) {
  const [before, after] = STILL.map((seconds) => Array(Math.round(seconds * RATE)));
  const moving = [];
  for (let position = 0; position < end; position += pace(position) / RATE) moving.push(position);
  return [...before.fill(0), ...moving, ...after.fill(end)];
}

/**
 * Where each panel stands in the clip. On a phone, the controls between them leave no gap.
 * @param {(Plot | Table)[]} panels
 */
function arrange(panels) {
  const boxes = panels.map((panel) => ({ panel, box: panel.element.getBoundingClientRect() }));
  const left = Math.min(...boxes.map(({ box }) => box.left));
  let [bottom, skipped] = [-Infinity, Math.min(...boxes.map(({ box }) => box.top))];
  const places = boxes
    .toSorted((a, b) => a.box.top - b.box.top)
    .map(({ panel, box }) => {
      if (bottom > -Infinity) skipped += Math.max(0, box.top - bottom - MARGIN);
      bottom = Math.max(bottom, box.bottom);
      return { panel, x: MARGIN + box.left - left, y: MARGIN + box.top - skipped };
    });
  const width = Math.max(...boxes.map(({ box }) => box.right)) - left + 2 * MARGIN;
  return { places, width, height: bottom - skipped + 2 * MARGIN };
}

/**
 * Paint an element's words where the page has set them, in its fonts and colors.
 * @type {(context: CanvasRenderingContext2D, element: Element) => void}
 */
function paintWords(context, element) {
  /** @type {(text: string, box: DOMRect, styled: Element) => void} */
  const write = (text, box, styled) => {
    const { fontWeight, fontSize, color } = getComputedStyle(styled);
    Object.assign(context, { font: `${fontWeight} ${fontSize} ${FONT}`, fillStyle: color, textBaseline: "middle" });
    context.fillText(printable(text), box.left, box.top + box.height / 2, box.width + 1);
  };
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const [box] = range.getClientRects();
      if (box && node.parentElement) write(word, box, node.parentElement);
    }
  }
  for (const input of element.querySelectorAll("input")) write(input.value, input.getBoundingClientRect(), input);
}

/**
 * Record the run from its start to its verdict, or to the step that is shown if that is later.
 * The player itself does not move, so the link and the tasks stay as they are.
 * @param {Page} page
 * @param {(share: number) => void} onProgress may throw, to stop
 */
export async function recordClip(page, onProgress) {
  const { player, scene, look, status } = page;
  if (player.playing) player.go(player.step);
  const panels = [...page.plots.values()].filter(({ element }) => element.checkVisibility());
  await Promise.all(panels.map((panel) => panel instanceof Plot && panel.built));
  const frames = positions(Math.min(player.last, Math.max(player.finalStep || player.last, player.step)));

  const { places, width, height } = arrange(panels);
  const type = 17 * look.zoom;
  const whole = [width, height + (width < 600 ? 2 : 1) * STATUS_LINES * 1.3 * type];
  const scale = Math.min(2, ...whole.map((length, i) => LARGEST[i] / length));
  const [wide, high] = whole.map((length) => 2 * Math.floor((scale * length) / 2)); // H.264 needs even sizes.
  const canvas = make("canvas", { width: wide, height: high });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

  /** @param {number} frame */
  const paint = (frame) => {
    onProgress(frame / frames.length);
    if (page.scene !== scene || page.signal.aborted) throw new Error("The lesson changed meanwhile.");
    const position = frames[frame];
    if (position === frames[frame - 1] && position === frames[frame - FRAMES_A_SENTENCE])
      return context.drawImage(canvas, 0, 0);
    const readings = page.readings(Math.floor(position));
    status.ariaLive = "off";
    if (frame % FRAMES_A_SENTENCE === 0) page.showStatus(readings);
    Object.assign(context, { fillStyle: look.colors.surface }).fillRect(0, 0, wide, high);
    for (const { panel, x, y } of places) {
      panel.show({ position, readings, asking: false, clip: true });
      const box = panel.element.getBoundingClientRect();
      context.save();
      context.setTransform(scale, 0, 0, scale, scale * (x - box.left), scale * (y - box.top));
      context.beginPath();
      context.rect(box.left, box.top, box.width, box.height);
      context.clip();
      const picture = panel instanceof Plot && panel.bitmap(scale);
      if (picture) {
        const { left, top } = panel.canvas.getBoundingClientRect();
        context.drawImage(picture, left, top, picture.width / scale, picture.height / scale);
      }
      paintWords(context, panel instanceof Plot ? panel.part("figcaption") : panel.element);
      context.restore();
    }
    context.save();
    context.scale(scale, scale);
    Object.assign(context, { font: `${type}px ${FONT}`, fillStyle: look.colors.ink, textBaseline: "top" });
    const fits = (/** @type {string} */ line) => context.measureText(line).width <= width - 4 * MARGIN;
    for (const [i, line] of wrap(printable(status.textContent), fits).entries())
      context.fillText(line, 2 * MARGIN, height + i * 1.3 * type);
    context.restore();
  };
  try {
    return await record(canvas, frames.length, paint);
  } finally {
    if (!page.signal.aborted) page.showTextAndPlots();
  }
}
