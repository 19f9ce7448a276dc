// Round numbers for axes, and short ways to write them.

/** @import {Range} from "./types.js" */

/** @type {(value: number, low: number, high: number) => number} */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * @param {number} least
 * @returns {number} The first of 1, 2, 5, 10, 20... times a power of ten that is at least this.
 */
export function roundStep(least) {
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * ([1, 2, 5].find((digit) => digit * decade >= least) ?? 10);
}

/**
 * @param {Range} range
 * @param {number} step
 * @returns {number[]} The multiples of the step within the range.
 */
export function multiples([low, high], step) {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: Math.min(count, 200) }, (_, index) => (first + index) * step);
}

/**
 * @param {number} value
 * @param {number} [digits] Significant digits at most.
 * @returns {string}
 */
export function shortNumber(value, digits = 3) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "−∞";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const text = size && (size < 1e-3 || size >= 1e5) ? rounded.toExponential() : String(rounded);
  return text.replace("e+", "e").replaceAll("-", "−");
}

/**
 * @param {Float64Array} times
 * @returns {{name: string, perSecond: number, decimals: number}} How to write a time in this run.
 */
export function timeUnit(times) {
  const span = times[times.length - 1] - times[0] || 1;
  const [name, perSecond] = span < 0.2 ? ["ms", 1000] : ["s", 1];
  const decimals = Math.max(2, 2 - Math.floor(Math.log10(span * perSecond)));
  return { name, perSecond, decimals: Math.min(decimals, 8) };
}

/**
 * @param {string} name
 * @param {string} unit
 * @returns {string}
 */
export function withUnit(name, unit) {
  return unit ? `${name} (${unit})` : name;
}

/**
 * Makes room for ghosts, but one that flies off must not shrink the real motion to a speck.
 * @param {Range} own
 * @param {Range[]} ghosts
 * @param {number} reach How far each end may move.
 * @returns {Range}
 */
export function widened([low, high], ghosts, reach) {
  const ends = ghosts.flat().filter((end) => !Number.isNaN(end));
  const [least, most] = [Math.min(low, ...ends), Math.max(high, ...ends)];
  return [Math.max(least, low - reach), Math.min(most, high + reach)];
}
