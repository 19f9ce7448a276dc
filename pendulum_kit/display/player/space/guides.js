// The lines and words of the 3D view: the ground grid, curves, arrows, axes and labels.

import { fillArrowhead } from "../flat/pen.js";
import { gridLabel } from "../labels.js";
import { roundStep } from "../numbers.js";
import { blendRows } from "./body.js";
import { parseColor, POINT } from "./raster.js";

/** @import {Arrow, Frame, Rect} from "../types.js" */
/** @import {Instant} from "../instant.js" */
/** @import {SpaceBody} from "./body.js" */
/** @import {OrbitCamera} from "./camera.js" */
/** @import {Raster} from "./raster.js" */

const WORLD = { position: [0, 0, 0], axes: [1, 0, 0, 0, 1, 0, 0, 0, 1] };
const WORLD_AXIS_COLOR = "#7a8087"; // shows on either page, and on a pale floor
const BODY_AXIS_COLORS = ["red", "green", "blue"];
/** How far the grid reaches, and the lengths of axes, in scene radii. */
const GRID_REACH = 1.5;
export const AXIS_LENGTH = 0.45;
/** The lengths of arrowheads, in CSS pixels. */
const AXIS_HEAD = 9;
const ARROW_HEAD = 14;

/** The raster has the picture while the lines are drawn; arrowheads go on the canvas later. */
export class SpaceGuides {
  /** @param {Raster} raster @param {OrbitCamera} camera */
  constructor(raster, camera) {
    this.raster = raster;
    this.camera = camera;
    this.point = new Float64Array(3);
    this.start = POINT.FIRST;
    this.end = POINT.FIRST + POINT.SIZE;
  }

  /** @param {Frame} frame @param {Rect} rect */
  begin({ context, theme, labels }, rect) {
    Object.assign(this, { context, theme, labels, rect, density: this.raster.width / rect.width });
    /** @type {(() => void)[]} What to draw on the canvas once the raster has been copied there. */
    this.overlay = [];
  }

  setPen(color, width, dashed, hiddenOpacity) {
    const { raster } = this;
    raster.color = parseColor(color);
    raster.lineWidth = width * this.density;
    raster.dash = dashed ? 6 * this.density : 0;
    raster.travelled = 0;
    this.opacity = 1;
    raster.hiddenOpacity = hiddenOpacity;
  }

  /** Make the point at `world[from]` the end of a line whose start is the last such point. */
  extendLine(world, from) {
    const { start, end } = this;
    this.start = end;
    this.end = start;
    this.camera.place(this.raster, this.end, world, from);
    this.raster.points[this.end + POINT.TONE] = this.opacity;
  }

  /** Draw the grid, fading away from the middle of the scene. */
  grid(height) {
    const { point, camera } = this;
    const spacing = roundStep(camera.radius / (6 * camera.home.zoom));
    this.labels.add(gridLabel(spacing, this.rect, this.theme));
    const { target } = camera;
    const reach = (GRID_REACH * camera.radius) / camera.home.zoom;
    const cells = Math.ceil(reach / spacing);
    this.setPen(this.theme.muted, 1, false, 0);
    // Two pixels down, or the grid would show through a floor whose top is level with it.
    point[1] =
      height - (2 * this.density * camera.distance) / this.raster.focal - camera.distance / 600;
    for (let along = 0; along <= 2; along += 2) {
      const across = 2 - along;
      for (let line = -cells; line <= cells; line++) {
        point[across] = (Math.round(target[across] / spacing) + line) * spacing;
        for (let step = -cells, before = 0; step <= cells; step++) {
          point[along] = (Math.round(target[along] / spacing) + step) * spacing;
          const out = ((point[0] - target[0]) ** 2 + (point[2] - target[2]) ** 2) / reach ** 2;
          const opacity = out < 1 ? 0.4 * (1 - out) : 0;
          this.extendLine(point, 0);
          this.raster.points[this.end + POINT.TONE] = opacity;
          if (step > -cells && opacity + before > 0) this.raster.line(this.start, this.end);
          before = opacity;
        }
      }
    }
  }

  /** Draw a curve; a trail stops at the fractional `sample`. */
  curve(curve, sample, ghost) {
    const { points } = curve;
    const last = points.length / 3 - 1;
    const until = curve.trail ? Math.min(sample, last) : last;
    this.setPen(this.theme.color(curve.color), curve.width, curve.dashed || ghost, 0);
    if (ghost) this.opacity = 0.5;
    for (let index = 0; index < until + 1; index++) {
      if (index <= until) this.extendLine(points, 3 * index);
      else this.extendLine(blendRows(points, until, this.point), 0);
      if (index) this.raster.line(this.start, this.end);
    }
  }

  /** @type {(arrow: Arrow, now: Instant, ghost: boolean) => void} */
  arrow({ at, shift, color, label }, now, ghost) {
    const [tail, shade] = [now.point(at), this.theme.color(color)];
    this.setPen(shade, 2.6, ghost, 0.5);
    if (ghost) this.opacity = 0.5;
    this.head(this.shaft(tail, now.point(shift)), ARROW_HEAD, shade, ghost ? "" : label);
  }

  worldAxes() {
    this.setPen(WORLD_AXIS_COLOR, 1.3, false, 0.4);
    const shafts = [0, 1, 2].map((axis) => this.axisShaft(WORLD, axis, 1));
    const { context, rect, camera, theme } = this;
    const [x, y] = [rect.x + 42, rect.y + rect.height - 42];
    shafts.forEach((shaft, axis) => {
      // If any axis is out of sight, the three directions are named in a corner instead.
      if (!shafts.every(Boolean)) {
        shaft = [[x, y], [x + 24 * camera.view[axis], y - 24 * camera.view[4 + axis]]];
        Object.assign(context, { strokeStyle: WORLD_AXIS_COLOR, lineWidth: 1.3 });
        this.overlay.push(() => context.stroke(new Path2D(`M${shaft}`)));
      }
      this.head(shaft, AXIS_HEAD, WORLD_AXIS_COLOR, "xyz"[axis], theme.ink);
    });
  }

  /** @param {SpaceBody} body Drawn already; it gets its label and its axes, if it has them. */
  annotate(body) {
    const { theme, rect } = this;
    const [x, y] = this.onCanvas(...body.labelAt) ?? [];
    const label = { text: body.shape.label, x, y, side: [0, -1], color: theme.ink, rect, size: 13 };
    if (label.text && x !== undefined) this.labels.add(label);
    if (!body.shape.axes) return;
    BODY_AXIS_COLORS.map(theme.color).forEach((color, axis) => {
      // A body's axes are shorter, so that both sets can be read where they coincide.
      this.setPen(theme.background, 4, false, 0.45); // An outline, for a blue axis on a blue body.
      const shaft = this.axisShaft(body, axis, 0.72);
      this.setPen(color, 2, false, 0.7);
      this.raster.line(this.start, this.end);
      this.head(shaft, AXIS_HEAD, color, `${"xyz"[axis]}′`);
    });
  }

  /** Draw the shaft of one axis, at a share of the usual length, and return it if it is in view. */
  axisShaft({ position, axes }, axis, share) {
    const length = (share * AXIS_LENGTH * this.camera.radius) / Math.max(this.camera.zoom, 1);
    const vector = axes.slice(3 * axis, 3 * axis + 3).map((part) => length * part);
    return this.shaft(position, vector);
  }

  /**
   * Draw a line from a point of the world along a vector. It shows faintly through solids.
   * @returns {number[][] | undefined} Its ends on the canvas, if its tip is in view.
   */
  shaft(tail, vector) {
    const beyond = vector.map((part, axis) => tail[axis] + part);
    for (const point of [tail, beyond]) this.extendLine(point, 0);
    this.raster.line(this.start, this.end);
    const { start, end, density } = this;
    const { points, near } = this.raster;
    const tip = this.onCanvas(points[end + POINT.COLUMN], points[end + POINT.ROW]);
    const ahead = Math.min(points[start + POINT.DEPTH], points[end + POINT.DEPTH]) > near;
    if (!ahead || !tip) return undefined;
    const span = [POINT.COLUMN, POINT.ROW].map((at) => points[end + at] - points[start + at]);
    return [tip.map((place, axis) => place - span[axis] / density), tip];
  }

  /** @returns {number[] | undefined} Where a pixel of the raster is, unless it is out of sight. */
  onCanvas(column, row) {
    const { rect, density, raster } = this;
    const inView = column >= 0 && column <= raster.width && row >= 0 && row <= raster.height;
    return inView ? [rect.x + column / density, rect.y + row / density] : undefined;
  }

  /** Give a shaft its label and its arrowhead, which shrinks as the shaft turns to face the eye. */
  head(shaft, size, color, text, textColor = color) {
    if (!shaft) return;
    const { context, opacity, rect } = this;
    const [[tailX, tailY], [x, y]] = shaft;
    const length = Math.max(Math.hypot(x - tailX, y - tailY), size);
    const [alongX, alongY] = [(x - tailX) / length, (y - tailY) / length];
    this.overlay.push(() => {
      Object.assign(context, { fillStyle: color, globalAlpha: opacity });
      fillArrowhead(context, { x: x + 3 * alongX, y: y + 3 * alongY, alongX, alongY }, size);
    });
    if (text) this.labels.add({ text, x, y, side: [alongX, alongY], color: textColor, rect });
  }
}
