// A choice of table and columns, and the keys that name it in a link.
/** @import { Preview } from "#messages" */

/**
 * @typedef {object} Choice
 * @property {string} table
 * @property {string} reading corrections, as mathviz/data/tables/corrections.py writes them
 * @property {string} target
 * @property {string[]} features
 * @property {string} single the feature for lessons that plot against one
 */

// Longer names, and longer lists of them, would not leave a link short enough for every proxy.
const LONGEST_NAME = 120;
const LONGEST_LIST = 4000;

/** @param {string[]} names */
const csvRow = (names) =>
  names.map((name) => (/[",\n\r]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join(",");

/** @param {string} row */
const csvNames = (row) =>
  (row.match(/"(?:[^"]|"")*"|[^,]+/g) ?? []).map((name) =>
    name.replace(/^"(.*)"$/s, (_, text) => text.replaceAll('""', '"')),
  );

/** @param {Preview} preview @param {string} name */
const place = (preview, name) => `#${preview.columns.findIndex((column) => column.name === name) + 1}`;

/** @param {string} table */
export const isOwn = (table) => table.startsWith("mine:");

/** A column's name, or its place, such as #3, if the name is long. @param {Preview} preview @param {string} name */
export const reference = (preview, name) =>
  encodeURIComponent(name).length > LONGEST_NAME ? place(preview, name) : name;

/** The column that a link means. @param {Preview} preview @param {string} text */
const columnFor = ({ columns }, text) =>
  columns.find(({ name }) => name === text) ??
  columns.find(({ name }) => name.toLowerCase() === text.toLowerCase()) ??
  columns[Number(text.match(/^#(\d+)$/)?.[1]) - 1];

/**
 * What a scene's settings say. For a lesson of one feature, they do not say which the others are.
 * @param {Record<string, any>} settings
 * @param {boolean} oneFeature
 * @returns {Partial<Choice>}
 */
export function linkedChoice({ table, reading, target, features }, oneFeature) {
  const names = features ? csvNames(features) : undefined;
  return {
    table,
    reading,
    target,
    ...(oneFeature && names?.length === 1 ? { single: names[0] } : { features: names }),
  };
}

/** The columns that a lesson can predict. @param {Preview} preview @param {boolean} twoLevels */
export const targetsOf = ({ columns }, twoLevels) =>
  columns.filter((c) => (twoLevels ? c.two_levels : c.kind === "number" && (c.usable || c.choices.length)));

/**
 * Fill in what was not chosen. A column of numbers that awaits a reading counts, so that it is not lost unseen.
 * @param {Preview} preview
 * @param {Partial<Choice>} wanted
 * @param {boolean} twoLevels whether the lesson predicts one of two classes
 * @returns {Choice}
 */
export function completeChoice(preview, wanted, twoLevels) {
  const { table, reading, columns } = preview;
  /** @param {(string | undefined)[]} texts */
  const found = (texts) =>
    texts.flatMap((text) => (text && columnFor(preview, text)) || []).filter((c) => c.usable || c.choices.length);
  const [numbers, targets] = [targetsOf(preview, false), targetsOf(preview, twoLevels)];
  const target = (found([wanted.target]).find((c) => targets.includes(c)) ?? targets.at(-1))?.name ?? "";
  const usual = columns.filter((c) => c.suggested || (c.kind === "number" && c.choices.length));
  const features = (wanted.features ? found(wanted.features) : usual).filter((c) => c.name !== target);
  // Numbers make a better x than categories.
  const singles = [...found([wanted.single]), ...features.filter((c) => numbers.includes(c)), ...features];
  const single = singles.find((c) => c.name !== target)?.name ?? "";
  return { table, reading, target, features: features.map((c) => c.name), single };
}

/** @param {Preview} preview @param {Choice} choice @param {boolean} oneFeature */
export function queryFor(preview, { table, reading, target, features, single }, oneFeature) {
  const used = oneFeature ? [single] : features;
  const fits = encodeURIComponent(csvRow(used)).length <= LONGEST_LIST;
  const row = csvRow(used.map((name) => (fits ? name : place(preview, name))));
  const goal = target.length > LONGEST_NAME ? place(preview, target) : target;
  return String(new URLSearchParams({ table, target: goal, features: row, reading }));
}
