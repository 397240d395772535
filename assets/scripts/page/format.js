// Numbers and names as the page shows them.
const SUPERSCRIPTS = Object.fromEntries([..."-0123456789"].map((c, i) => [c, "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"[i]]));
/** @type {[number, string][]} */
const UNITS = [
  [1e9, "B"],
  [1e6, "M"],
  [1e3, "k"],
];

// Intl takes a slow phone a tenth of a second to start, so small numbers do without it.
/** @param {number} whole */
const grouped = (whole) => (whole < 1000 ? String(whole) : whole.toLocaleString("en-US"));
/** @type {(value: number, text: string) => string} */
const signed = (value, text) => (value < 0 ? "−" : "") + text;
/** @param {string} exponent */
const power = (exponent) => `10${[...String(+exponent)].map((c) => SUPERSCRIPTS[c]).join("")}`;

/**
 * So many significant digits; whole numbers stay whole.
 * @param {unknown} value
 * @returns {string}
 */
export function short(value, digits = 3) {
  if (typeof value !== "number") return String(value ?? "");
  if (!Number.isFinite(value)) return "undefined";
  const size = Math.abs(value);
  if (Number.isInteger(size) && size < 1e7) return signed(value, grouped(size));
  const rounded = Number(size.toPrecision(digits));
  // 9,996 of 10,000 is not 100%.
  if (rounded === 100 && size < 99.9995) return short(value, digits + 1);
  if (rounded >= 1e7 || rounded < 1e-4) {
    const [mantissa, exponent] = size.toExponential(digits - 1).split("e");
    return signed(value, `${mantissa}×${power(exponent)}`);
  }
  return signed(value, rounded >= 10 ** digits ? grouped(rounded) : size.toPrecision(digits));
}

/**
 * For a column that is added up by eye. Ties go away from 0, and large numbers lose their decimals.
 * @param {unknown} value
 */
export function twoDecimals(value) {
  if (typeof value !== "number" || !Number.isFinite(value)) return short(value);
  const size = Math.round(Math.abs(value) * 100 + 1e-7) / 100;
  return signed(size && value, size < 100 ? size.toFixed(2) : grouped(Math.round(size)));
}

/**
 * Every digit, as Python reads it.
 * @param {unknown} value
 * @returns {string}
 */
export function exact(value) {
  if (typeof value !== "object") return String(value);
  const list = /** @type {ArrayLike<unknown>} */ (value);
  const items = Array.from(list, (item) => (typeof item === "string" ? JSON.stringify(item) : exact(item)));
  if (typeof list[0] === "object") return `[\n    ${items.join(",\n    ")},\n]`;
  const line = items.join(", ");
  if (line.length <= 72) return `[${line}]`;
  const lines = `${line}, `.match(/.{1,80}, |.+?, /g) ?? [];
  return `[\n    ${lines.map((part) => part.trim()).join("\n    ")}\n]`;
}

/**
 * Text for a file. XML allows no control characters, and zero-width spaces only served to break up slots.
 * @param {string} text
 */
export const printable = (text) => text.replaceAll("\u200b", "").replace(/[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu, "\ufffd");

/**
 * A setting in its box: as typed, unless that is longer than the box.
 * @param {number} value
 */
export const typed = (value) => String(Number(value.toPrecision(6))).replace("-", "−");

/**
 * The number that a learner typed, or NaN. A comma is a decimal point, unless it may group thousands.
 * @param {string} text
 */
export function parseTyped(text) {
  const [, digits, percent] = /^(.*?)\s*(%?)$/s.exec(text.trim().replaceAll("−", "-")) ?? [];
  const plain = /^[-+]?[1-9]\d{0,2},\d{3}$/.test(digits) ? "" : digits.replace(",", ".");
  const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  if (!Number.isFinite(value)) return NaN;
  return percent ? Number((value / 100).toPrecision(15)) : value;
}

/**
 * About `count` places on an axis, a round distance apart.
 * @type {(low: number, high: number, count: number) => number[]}
 */
export function linearTicks(low, high, count) {
  const decade = 10 ** Math.floor(Math.log10((high - low) / count));
  /** @param {number} stride */
  const miss = (stride) => Math.abs((high - low) / stride - count);
  const stride = [1, 2, 5, 10].map((digit) => digit * decade).reduce((a, b) => (miss(b) < miss(a) ? b : a));
  const first = Math.floor(low / stride);
  const places = Array.from({ length: Math.ceil(high / stride) - first + 1 }, (_, i) => (first + i) * stride);
  return places.map((place) => Number(place.toPrecision(15))).filter((place) => low <= place && place <= high);
}

/**
 * A few round places on a log axis.
 * @type {(low: number, high: number) => number[]}
 */
export function logTicks(low, high) {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const decades = Math.log10(high / low);
  const stride = Math.max(1, Math.ceil(decades / 5.2));
  const within = decades > 2.2 ? [1] : decades > 1.5 ? [1, 3] : decades > 0.7 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const places = [];
  for (let exponent = Math.floor(first / stride) * stride; exponent <= last; exponent += stride) {
    places.push(...within.map((digit) => Number(`${digit}e${exponent}`)));
  }
  return places.filter((place) => low <= place && place <= high);
}

/**
 * The labels of an axis, short enough for its margin.
 * @param {number[]} values
 */
export function tickLabels(values, log = false) {
  const largest = Math.max(...values.map(Math.abs));
  return values.map((value) => {
    const size = Math.abs(value) < 1e-12 * largest && !log ? 0 : Number(Math.abs(value).toPrecision(12));
    if (size === 0) return "0";
    const scale = log ? size : largest;
    if (scale >= 1e12 || scale < 1e-3) {
      const [digits, exponent] = size.toExponential().split("e");
      return signed(value, (digits === "1" ? "" : `${digits}×`) + power(exponent));
    }
    const [unit, suffix] = UNITS.find(([unit]) => scale >= Math.max(unit, 1e4)) ?? [1, ""];
    return signed(value, Number((size / unit).toPrecision(12)) + suffix);
  });
}
