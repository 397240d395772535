// The numbers behind a plot, a table or a run, as CSV.
import { fill } from "#page/slots";

const KINDS = {
  Line: "line",
  Scatter: "points",
  Patch: "area",
  Patches: "contours",
  Quad: "bars",
  trail: "path",
  line: "fitted line",
};
const DERIVED = ["current", "next", "edge", "gaps"]; // They only show another layer's numbers again.

function field(value) {
  if (typeof value === "number") return Number.isFinite(value) ? value : "";
  // The apostrophe keeps a spreadsheet from running a name as a formula.
  const text = String(value ?? "")
    .replaceAll("\u200b", "")
    .replace(/^[=+\-@\t\r]/, "'$&");
  return /[",\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const csv = (rows) => `\ufeff${rows.map((row) => row.map(field).join(",")).join("\n")}\n`;
const isList = (value) => typeof value === "object";

/** One row for each point of each mark. `part` counts a mark's steps or contours. */
export function plotCsv(spec) {
  const names = { x: spec.x.label || "x", y: spec.y.label || "y", w0: "intercept", w1: "slope" };
  const records = [];
  const seen = [];
  for (const { data, glyph, reveal, role } of spec.layers) {
    const columns = Object.values(data);
    if (DERIVED.includes(reveal) || seen.some((other) => columns.every((column, i) => column === other[i]))) continue;
    seen.push(columns);
    const mark = `${seen.length} ${KINDS[reveal] ?? KINDS[glyph] ?? glyph} (${role})`;
    const parts = columns.find((column) => isList(column[0]));
    for (let part = 0; part < (parts?.length ?? 1); part++) {
      const shown = Object.entries(data)
        .filter(([name]) => name !== "alpha")
        .map(([name, column]) => [name.replace(/^(.)s$/, "$1"), isList(column[0]) ? column[part] : column]);
      shown[0][1].forEach((_, point) => {
        if (shown.some(([, column]) => Number.isNaN(column[point]))) return;
        records.push({
          mark,
          part,
          point,
          ...Object.fromEntries(shown.map(([name, column]) => [name, column[point]])),
        });
      });
    }
  }
  const keys = [...new Set(records.flatMap(Object.keys))];
  return csv([keys.map((key) => names[key] ?? key), ...records.map((record) => keys.map((key) => record[key]))]);
}

export function tableCsv({ header, rows }, readings) {
  const value = (cell) => {
    const content = isList(cell) ? cell.value : cell;
    if (typeof content === "number") return content;
    const exact = fill(content.replace(/^\[\[([^=\]]+)\]\]$/, "[[=$1]]"), readings).replace(/^−/, "-");
    return exact !== "" && Number.isFinite(Number(exact)) ? Number(exact) : exact;
  };
  return csv([header, ...rows].map((row) => row.map(value)));
}

export function framesCsv(frames) {
  const columns = Object.entries(frames)
    .flatMap(([name, column]) =>
      isList(column[0])
        ? Array.from(column[0], (_, i) => [`${name} ${i + 1}`, column.map((row) => row[i])])
        : [[name, column]],
    )
    .filter(([, column]) => typeof column[0] === "number");
  return csv([
    columns.map(([name]) => name),
    ...Array.from(columns[0][1], (_, row) => columns.map(([, column]) => column[row])),
  ]);
}
