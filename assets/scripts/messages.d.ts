// Written by `python -m tools.script_types`. Do not edit.
export type Column = Float64Array;
export type Request = Open | Load | Change | Gesture | Crowd | Refresh | TablePiece | ReadTable | PreviewTable | ExportTable | ForgetTable;
export type Reply = Scene | Opened | Preview | Csv | Done | Problem;
export type RoomRequest = Claim | Show | End | Join | Cast;
export type RoomReply = Show | Cast | Tally | Refusal;
export interface Open {
  type: "Open";
  lesson: string;
  query?: string;
  has?: Array<string>;
  goal?: [string, string] | null;
  history?: Array<number>;
}
export interface Load {
  type: "Load";
  query: string;
  gesture?: string;
}
export interface Change {
  type: "Change";
  name: string;
  text: string;
  cursor?: number | null;
}
export interface Gesture {
  type: "Gesture";
  name: string;
  numbers?: Array<number>;
  cursor?: number | null;
}
export interface Crowd {
  type: "Crowd";
  starts: Array<[number, number]>;
  cursor?: number | null;
}
export interface Refresh {
  type: "Refresh";
  cursor?: number | null;
}
export interface TablePiece {
  type: "TablePiece";
  offset: number;
  piece: string;
}
export interface ReadTable {
  type: "ReadTable";
  sheet?: string | null;
  reading?: string;
  name?: string;
}
export interface PreviewTable {
  type: "PreviewTable";
  name: string;
  reading?: string;
}
export interface ExportTable {
  type: "ExportTable";
}
export interface ForgetTable {
  type: "ForgetTable";
}
export interface Scene {
  type: "Scene";
  query: string;
  settings: Record<string, any>;
  cursor: string;
  notices: Array<string>;
  needs: string;
  table: string;
  lead: string;
  idea: string;
  goals: Record<string, Column>;
  values: Record<string, any>;
  frames: Record<string, Column>;
  history: Column | null;
  row: number;
  final_step: number;
  plots: Array<any>;
  layout: Layout;
  hints: Record<string, Hint>;
}
export interface Layout {
  areas: Array<string>;
  columns: string;
  rows: string;
}
export interface Hint {
  hidden: boolean;
  note: string;
  limit: number | null;
  low: number | null;
}
export interface Opened {
  type: "Opened";
  version: string;
}
export interface Preview {
  type: "Preview";
  table: string;
  reading: string;
  rows: number;
  sheets: Array<string>;
  sheet: string;
  columns: Array<ColumnPreview>;
  extra_rows: Array<ExtraRow>;
  notes: Array<string>;
}
export interface ColumnPreview {
  name: string;
  kind: string;
  decimal: string;
  order: string;
  gaps: Array<string>;
  usable: boolean;
  suggested: boolean;
  two_levels: boolean;
  choices: Array<[string, string]>;
  note: string;
  examples: Array<string>;
}
export interface ExtraRow {
  number: number;
  text: string;
  kept: boolean;
}
export interface Csv {
  type: "Csv";
  text: string;
}
export interface Done {
  type: "Done";
}
export interface Problem {
  type: "Problem";
  message: string;
}
export interface Claim {
  type: "Claim";
  secret: string;
  show: Show;
  votes: Record<string, Array<number>>;
}
export interface Show {
  type: "Show";
  link: string;
  poll: Poll | null;
}
export interface Poll {
  id: number;
  kind: "choice" | "number" | "start" | "goal";
  question: string;
  options: number;
  stage: "open" | "closed" | "revealed";
}
export interface End {
  type: "End";
}
export interface Join {
  type: "Join";
  voter: string;
}
export interface Cast {
  type: "Cast";
  poll: number;
  vote: Array<number>;
}
export interface Tally {
  type: "Tally";
  members: number;
  poll: number;
  votes: Record<string, Array<number>>;
}
export interface Refusal {
  type: "Refusal";
  reason: "unknown" | "full" | "ended";
}
export interface Plot {
  name: string;
  title: string;
  description: string;
  x: Axis;
  y: Axis;
  frame: Frame;
  marks: Array<Array<Series | Layer | Label | Handle>>;
  note: string;
  role: string;
  facts: Record<string, string>;
  lead: boolean;
  half: boolean;
  spoiler: boolean;
  solid: Solid | null;
}
export interface Axis {
  label: string;
  log: boolean;
  ticks: Array<[number, string]> | null;
  visible: boolean;
  symlog: boolean;
  categories: Array<string>;
  title: string;
}
export interface Frame {
  x: [number, number];
  y: [number, number];
  equal: boolean;
  keep: Array<[number, number]>;
}
export interface Series {
  name: string;
  shape: "line" | "points" | "bars" | "area" | "contours" | "surface";
  x: Column;
  y: Column;
  role: string;
  dash: string;
  more: Record<string, Column>;
  by_step: boolean;
}
export interface Layer {
  glyph: string;
  style: Array<[string, any]>;
  data: Record<string, any>;
  reveal: "all" | "trail" | "current" | "row" | "next" | "edge" | "line" | "gaps";
  spoiler: boolean;
}
export interface Label {
  text: string;
  x: Column;
  y: Column;
  role: string;
  sides: Array<string>;
  gap: number;
  fixed: boolean;
  spoiler: boolean;
  z: Column | null;
  scale: number;
}
export interface Handle {
  gesture: string;
  name: string;
  x: Column;
  y: Column;
  first_number: number | null;
  subtle: boolean;
  drops: boolean;
  snaps_to: Array<[number, number]>;
  along: "x" | "y" | "both";
  settled: string;
}
export interface Solid {
  x: [number, number];
  y: [number, number];
  z: [number, number];
  reach: number;
  mesh: Array<Column>;
  levels: Array<Level>;
  stretch: number;
}
export interface Level {
  height: number;
  outline: Array<Column>;
  contour: Array<Column>;
}
export interface Table {
  name: string;
  title: string;
  header: Array<string | Cell>;
  rows: Array<Array<string | number | Cell>>;
  note: string;
  role: string;
  lit: number | string | null;
  lead: boolean;
  spoiler: boolean;
}
export interface Cell {
  value: string | number;
  role: string;
  strong: boolean;
  edit: [string, number] | null;
  press: [string, number] | null;
  spoiler: boolean;
  form: "short" | "six digits" | "two decimals";
  exact: string | number | null;
}
