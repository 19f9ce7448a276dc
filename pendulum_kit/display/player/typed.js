// What a reader means by the text in a slider's box, or by an arrow key on the slider.

import { shortNumber } from "./numbers.js";

/**
 * @typedef {object} Scale A slider's range, in the units that it shows.
 * @property {string} label With any unit in brackets.
 * @property {number} value
 * @property {number} min
 * @property {number} max
 * @property {number | null} step
 * @property {boolean} log
 */

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const THOUSANDS = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;

/**
 * @param {string} text
 * @param {string} unit Which may follow the number.
 * @returns {number[]} Each number that it could be: 1,500 is either 1.5 or 1500.
 */
function readings(text, unit) {
  const tidy = (each) =>
    each
      .replace(/[⁻⁰¹²³⁴-⁹]+/g, "^$&") // Or the next line would read 10³ as 103.
      .normalize("NFKC") // Full-width digits, as Chinese and Japanese keyboards type them.
      .replace(/[−–—ー]/g, "-")
      .replaceAll("。", ".")
      .replaceAll("、", ",")
      .replace(/\s/g, "");
  const [whole, suffix] = [tidy(text), tidy(unit)];
  const bare = whole.endsWith(suffix) ? whole.slice(0, whole.length - suffix.length) : whole;
  const written = bare.replace(/[x×*]10(\^|\*\*)/, "e").replace(/^10(\^|\*\*)/, "1e");
  const spellings = [written.replace(",", ".")];
  if (THOUSANDS.test(written)) spellings.push(written.replaceAll(",", ""));
  return spellings.filter((each) => DECIMAL.test(each)).map(Number);
}

/**
 * @param {string} text
 * @param {Scale} scale
 * @returns {{value: number, remark: string}} The remark says why, if the value is not as typed.
 */
export function readTyped(text, { label, value, min, max, step }) {
  const [, name, unit = ""] = /^(.*?)(?: \((.*)\))?$/s.exec(label);
  const show = (number) => shortNumber(number, 6);
  const numbers = readings(text, unit);
  const inRange = numbers.filter((number) => min <= number && number <= max);
  if (!text.trim()) return { value, remark: "" };
  const refuse = (reason) => ({ value, remark: `${reason}, so ${name} stays at ${show(value)}.` });
  const quoted = `“${text.trim().slice(0, 40)}”`;
  if (!numbers.length) return refuse(`${quoted} is not a number${unit && ` in ${unit}`}`);
  if (inRange.length > 1) return refuse(`${quoted} could be ${inRange.map(show).join(" or ")}`);

  const typed = inRange[0] ?? numbers[0];
  const stepped = step ? min + Math.round((typed - min) / step) * step : typed;
  const taken = Number(Math.max(min, Math.min(max, stepped)).toPrecision(12));
  const tolerance = 1e-9 * (step || Math.abs(taken));
  if (Math.abs(taken - typed) <= tolerance) return { value: typed, remark: "" };
  const limit = inRange.length
    ? `moves in steps of ${show(step)}`
    : `goes from ${show(min)} to ${show(max)}`;
  return { value: taken, remark: `${name} ${limit}, so ${show(typed)} became ${show(taken)}.` };
}

/**
 * @param {Scale} scale
 * @param {number} direction 1 or -1.
 * @returns {number} One step further on, or a round value at most a hundredth of the slider on.
 */
export function nudged({ value, min, max, step, log }, direction) {
  const hundredth = log ? value * (1 - (min / max) ** 0.01) : (max - min) / 100;
  const [origin, unit] = step ? [min, step] : [0, 10 ** Math.floor(Math.log10(hundredth))];
  const stride = direction * (log ? Math.floor(hundredth / unit) : 1);
  const next = (origin / unit + Math.round((value - origin) / unit) + stride) * unit;
  return Number(Math.max(min, Math.min(max, next)).toPrecision(12));
}
