// The numbers behind a plot, a table or a run, as CSV.
import { printable } from "#page/format";
import { fill } from "#page/slots";

/** @import { Cell, Series, Table } from "#messages" */
/** @import { Moment, Plot, Readings } from "#plot/types" */
/** @typedef {number | string | undefined} Value */
/** @typedef {ArrayLike<number | string>} Row */

const NUMBER = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/;

/** @param {Value} value */
function field(value) {
  if (typeof value === "number") return Number.isNaN(value) ? "" : String(value).replace("Infinity", "inf");
  let text = printable(value ?? "");
  // The apostrophe keeps a spreadsheet from running a name as a formula.
  if (/^(\s*[=+\-@]|[\t\r\n])/.test(text) && !NUMBER.test(text)) text = `'${text}`;
  return /[",;\t\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * Excel reads UTF-8 only after a byte order mark.
 * @param {Value[][]} rows
 */
export const csv = (rows) => `\ufeff${rows.map((row) => row.map(field).join(",")).join("\n")}\n`;

/**
 * A series' points at a step, in pieces. A point is its x, its y and its further columns.
 * The columns broadcast as in NumPy.
 * @param {Series} series
 * @param {number} step
 * @returns {Value[][][]}
 */
export function piecesOf({ x, y, more, by_step, shape }, step) {
  const columns = /** @type {(string | Row | Row[])[]} */ ([x, y, ...Object.values(more)]);
  /** @param {string | Row | Row[]} column @returns {column is Row[]} */
  const hasRows = (column) => typeof column[0] === "object";
  /** @param {ArrayLike<unknown>[]} lists */
  const common = (lists) => lists.find((list) => list.length !== 1)?.length ?? 1;
  /** @type {<Item>(list: ArrayLike<Item>, i: number) => Item} */
  const item = (list, i) => list[Math.min(i, list.length - 1)];

  const flat = !columns.some(hasRows);
  const grids = columns.map((column) => {
    if (typeof column === "string") return [[column]];
    if (hasRows(column)) return column;
    return by_step && flat ? Array.from(column, (value) => [value]) : [column];
  });
  if (!common(grids)) return [];
  /** @type {Value[][][]} */
  const pieces = [];
  for (const row of by_step ? [step] : Array(common(grids)).keys()) {
    const lists = grids.map((grid) => item(grid, row));
    pieces.push([]);
    for (let i = 0, count = common(lists); i < count; i++) {
      const point = lists.map((list) => item(list, i));
      if (!point.slice(0, 2).some(Number.isNaN)) pieces.at(-1)?.push(point);
      else if (shape !== "points" && shape !== "bars") pieces.push([]);
    }
  }
  return pieces.filter((piece) => piece.length);
}

/**
 * One row for each point of each series. A last column numbers the pieces, if a series has several.
 * @param {Pick<Plot, "x" | "y" | "series">} plot
 * @param {Pick<Moment, "position" | "readings">} moment
 */
export function plotCsv({ x, y, series }, { position, readings }) {
  const pieces = series.map((one) => piecesOf(one, Math.floor(position)));
  const further = [...new Set(series.flatMap(({ more }) => Object.keys(more)))];
  const inPieces = pieces.some(({ length }) => length > 1);
  const rows = series.flatMap(({ name, more }, i) => {
    const places = further.map((header) => Object.keys(more).indexOf(header));
    const filled = fill(name, readings);
    return pieces[i].flatMap((points, piece) =>
      points.map(([across, up, ...rest]) => [
        filled,
        x.categories[Number(across)] ?? across,
        y.categories[Number(up)] ?? up,
        ...places.map((place) => rest[place]),
        ...(inPieces ? [piece + 1] : []),
      ]),
    );
  });
  const titles = ["series", x.title || x.label || "x", y.title || y.label || "y", ...further];
  const header = [...titles, ...(inPieces ? ["piece"] : [])].map((title) => fill(title, readings));
  return csv([distinct(header), ...rows]);
}

/** @param {string[]} names */
const distinct = (names) =>
  names.map((name, i) => {
    const earlier = names.slice(0, i).filter((other) => other === name).length;
    return earlier ? `${name} (${earlier + 1})` : name;
  });

/**
 * @param {Pick<Table, "header" | "rows">} table
 * @param {Readings} readings
 */
export function tableCsv({ header, rows }, readings) {
  /** @param {Cell | string | number} cell */
  const value = (cell) => {
    const content = typeof cell === "object" ? (cell.exact ?? cell.value) : cell;
    if (typeof content === "number") return content;
    const exact = fill(content, readings, String).replace(/^−/, "-");
    return NUMBER.test(exact) ? exact : fill(content, readings);
  };
  return csv([header, ...rows].map((row) => row.map(value)));
}

/**
 * The run's numbers, with a row for each step.
 * @param {Record<string, ArrayLike<unknown>>} frames
 * @param {Record<string, any>} values A list `w_names` here names the items of the frames' `w`.
 */
export function framesCsv(frames, values = {}) {
  const columns = Object.entries(frames)
    .flatMap(([name, column]) => {
      if (typeof column[0] !== "object") return [{ name, values: /** @type {Row} */ (column) }];
      const rows = /** @type {Row[]} */ (column);
      const item = (/** @type {number} */ i) => values[`${name}_names`]?.[i] ?? i + 1;
      return Array.from(rows[0], (_, i) => ({ name: `${name} ${item(i)}`, values: rows.map((row) => row[i]) }));
    })
    .filter(({ values }) => typeof values[0] === "number");
  return csv([
    columns.map(({ name }) => name),
    ...Array.from(columns[0].values, (_, row) => columns.map(({ values }) => values[row])),
  ]);
}
