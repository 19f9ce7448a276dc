// The frame of a plot: its title, legend, grid and tick labels.

import { multiples, roundStep, shortNumber, timeUnit, widened, withUnit } from "../numbers.js";

/** @import {Plot, Range, Rect, Theme} from "../types.js" */
/** @import {Projection} from "./pen.js" */

const LEGEND_ROW = 16;

/**
 * @param {Plot} plot
 * @param {Plot[]} ghosts
 * @param {0 | 1} axis
 * @returns {Range} What the axis spans; in decades if it is logarithmic.
 */
function axisRange(plot, ghosts, axis) {
  const log = axis ? plot.log : plot.logX;
  const [own, ...others] = [plot, ...ghosts].map(({ bounds }) => {
    const [least, most] = bounds[axis];
    return log ? [least > 0 ? least : most * 1e-6, most].map(Math.log10) : [least, most];
  });
  // A level line has no size of its own by which to judge a ghost.
  const isLevel = own[1] - own[0] <= 1e-5 * Math.abs(own[1]) + 1e-9;
  const reach = isLevel ? Infinity : 3 * Math.max(own[1] - own[0], ...own.map(Math.abs));
  const [low, high] = plot.fixed[axis] ? own : widened(own, others, reach);
  const size = Math.max(Math.abs(low), Math.abs(high));
  // Tracks have seven digits: show a constant as a level line, not as its rounding.
  if (!(high - low > size * 1e-5)) return [low - (size / 10 || 1), high + (size / 10 || 1)];
  const margin = plot.fixed[axis] || (!axis && plot.timed) ? 0 : (high - low) * 0.06;
  return [low - margin, high + margin];
}

/**
 * @param {Range} range
 * @param {number} room How many ticks fit.
 * @param {boolean} [log] Whether the range is in decades.
 * @returns {number[]} At least two round values.
 */
function axisTicks([low, high], room, log) {
  if (log && high - low < 1) return axisTicks([10 ** low, 10 ** high], room / 1.5);
  if (log && (high - low < 2 || room > 3 * (high - low))) {
    const decades = multiples([low - 1, high], 1);
    const ticks = decades.flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
    return ticks.filter((tick) => tick >= 0.999 * 10 ** low && tick <= 1.001 * 10 ** high);
  }
  const ticksFor = (count) =>
    multiples([low, high], Math.max(log ? 1 : 0, roundStep((high - low) / count)));
  const ticks = [Math.max(room, 2), 3, 4, 5].map(ticksFor).find((each) => each.length > 1) ?? [];
  return ticks.map((tick) => (log ? 10 ** tick : tick));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Rect} rect
 * @param {Plot} plot
 * @param {Theme} theme
 * @returns {number} The height that the title and legend took.
 */
function drawHeading(context, rect, plot, theme) {
  const title = withUnit(plot.title, plot.unit);
  context.textAlign = "left";
  context.textBaseline = "middle";
  context.font = `600 ${theme.font(12)}`;
  context.fillStyle = theme.ink;
  context.fillText(title, rect.x + 8, rect.y + 10);
  let x = rect.x + 24 + context.measureText(title).width;
  let y = rect.y + 10;
  context.font = theme.font(12);
  const named = plot.series.filter((series) => series.name !== plot.title);
  const markers = plot.marks
    .filter((mark) => mark.kind === "markers" && mark.label)
    .map(({ label, color }) => ({ name: label, color, round: true }));
  for (const entry of [...named, ...markers, ...plot.key]) {
    const width = 28 + context.measureText(entry.name).width;
    if (x + width > rect.x + rect.width + 8) [x, y] = [rect.x + 8, y + LEGEND_ROW];
    context.fillStyle = theme.color(entry.color);
    if (entry.round) {
      context.beginPath();
      context.arc(x + 9, y, 3.5, 0, 2 * Math.PI);
      context.fill();
    } else if (!entry.y) context.fillRect(x + 3, y - 5, 11, 11);
    else if (entry.dashed) [0, 9].forEach((shift) => context.fillRect(x + shift, y - 1, 5, 2));
    else context.fillRect(x, y - 1, 14, 3);
    context.fillStyle = theme.ink;
    context.fillText(entry.name, x + 18, y);
    x += width;
  }
  return y - rect.y + 13;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Rect} rect
 * @param {Plot} plot
 * @param {Plot[]} ghosts
 * @param {Theme} theme
 * @returns {Projection} Onto the area inside the axes.
 */
export function drawAxes(context, rect, plot, ghosts, theme) {
  const heading = drawHeading(context, rect, plot, theme);
  const area = {
    x: rect.x + 54,
    y: rect.y + heading,
    width: rect.width - 68,
    height: Math.max(10, rect.height - heading - (plot.xLabel ? 32 : 17)),
  };
  const [across, up] = [axisRange(plot, ghosts, 0), axisRange(plot, ghosts, 1)];
  const [scaleX, scaleY] = [area.width / (across[1] - across[0]), area.height / (up[1] - up[0])];
  const bottom = area.y + area.height;
  const pixelX = (x) => area.x + ((plot.logX ? Math.log10(x) : x) - across[0]) * scaleX;
  const pixelY = (y) => bottom - ((plot.log ? Math.log10(y) : y) - up[0]) * scaleY;

  context.font = theme.font(11);
  context.textAlign = "right";
  for (const y of axisTicks(up, area.height / 22, plot.log)) {
    context.fillStyle = theme.grid;
    context.fillRect(area.x, Math.round(pixelY(y)), area.width, 1);
    context.fillStyle = theme.muted;
    context.fillText(shortNumber(y, 7), area.x - 5, pixelY(y), 48);
  }
  context.textAlign = "center";
  const unit = plot.timed ? timeUnit(plot.x) : { name: "", perSecond: 1 };
  for (const x of axisTicks(across, area.width / 55, plot.logX)) {
    context.fillStyle = theme.grid;
    context.fillRect(Math.round(pixelX(x)), area.y, 1, area.height);
    context.fillStyle = theme.muted;
    const label = `${shortNumber(x * unit.perSecond, 7)} ${unit.name}`.trim();
    const furthest = rect.x + rect.width - context.measureText(label).width / 2 - 1;
    context.fillText(label, Math.min(pixelX(x), furthest), bottom + 9);
  }
  context.fillText(plot.xLabel, area.x + area.width / 2, bottom + 23);
  context.fillRect(area.x, Math.round(bottom), area.width, 1);
  context.fillRect(area.x, area.y, 1, area.height);
  return {
    rect: area,
    toPixels: (x, y) => [pixelX(x), pixelY(y)],
    fromPixels(left, top) {
      const [x, y] = [across[0] + (left - area.x) / scaleX, up[0] + (bottom - top) / scaleY];
      return [plot.logX ? 10 ** x : x, plot.log ? 10 ** y : y];
    },
  };
}
