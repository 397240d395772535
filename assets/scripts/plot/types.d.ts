// What the plots' scripts pass to each other.
import type * as marks from "#messages";

/** Marks as `_plot` in app/engine/scene.py sends them. `figure` lists each layer's glyph and style. */
export interface Plot extends Omit<marks.Plot, "marks"> {
  figure: string;
  series: Series[];
  layers: Layer[];
  labels: marks.Label[];
  handles: marks.Handle[];
}

/** `layer` is the number of the first layer that draws it. */
export interface Series extends marks.Series {
  layer: number;
}

export interface Layer extends Omit<marks.Layer, "style" | "data"> {
  data: Columns;
}

export type Point = [number, number];
export type Numbers = Float64Array | number[];
export type Column = Numbers | Numbers[];
export type Columns = Record<string, Column>;
export type Readings = Record<string, unknown>;

/** A position in the run, its readings, and whether Predict is asking. In a `clip`, nothing can be dragged. */
export interface Moment {
  position: number;
  readings: Readings;
  asking: boolean;
  clip?: boolean;
}

/** The theme's colors by role, and the size of type and lines. */
export interface Look {
  name: string;
  zoom: number;
  colors: Record<string, string>;
}

/** The ranges that a plot shows, and the pixels in which it shows them. */
export interface Frame {
  x: Point;
  y: Point;
  log: [boolean, boolean];
  equal: boolean;
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A frame on a canvas of this `size`, with the ticks and the title of each axis. */
export interface Layout extends Frame {
  size: Point;
  ticks: [number, string][][];
  titles: string[];
}

/** The width of a text in pixels. */
export type Measure = (text: string, font: string) => number;

/** What plots and tables tell of the learner's input, and ask about it. */
export interface Input {
  free: boolean;
  streaming: boolean;
  holdUntilRelease(event: PointerEvent, released?: () => void): void;
  move(kind: string, gesture: string, numbers: number[]): void;
  press(gesture: string, numbers: number[]): void;
  scrub(step: number): void;
  awaits(kind: string): boolean;
}

declare global {
  /** A model, a view or a module of BokehJS, whose own types come with its npm package only. */
  // biome-ignore lint/suspicious/noExplicitAny: see above
  type BokehObject = any;
  var Bokeh: BokehObject;
}
