// The lines and words of the 3D view: the ground grid, curves, arrows, axes and labels.

import { POINT } from "./raster.js";

/** @import {Arrow, Rect, Theme} from "../types.js" */
/** @import {Instant} from "../instant.js" */
/** @import {OrbitCamera} from "./camera.js" */
/** @import {Raster} from "./raster.js" */

/** @typedef {{x: number, y: number, dx: number, dy: number}} Tip A line's end and its span. */

const WORLD_AXES = new Float64Array([1, 0, 0, 0, 1, 0, 0, 0, 1]);
const WORLD_ORIGIN = new Float64Array(3);
const WORLD_AXIS_NAMES = ["x", "y", "z"];
const WORLD_AXIS_COLOR = "#7a8087"; // shows on either page, and on a pale floor
const BODY_AXIS_NAMES = ["x′", "y′", "z′"];
const BODY_AXIS_COLORS = ["red", "green", "blue"];
/** How far the grid reaches, and the lengths of axes, in scene radii. */
const GRID_REACH = 1.5;
export const AXIS_LENGTH = 0.45;
/** The lengths of arrowheads, in CSS pixels. */
const AXIS_HEAD = 9;
const ARROW_HEAD = 14;

/** The raster has the picture while the lines are drawn; the words go on the canvas afterwards. */
export class SpaceGuides {
  /** @param {Raster} raster @param {OrbitCamera} camera */
  constructor(raster, camera) {
    this.raster = raster;
    this.camera = camera;
    this.point = new Float64Array(3);
    this.start = POINT.FIRST;
    this.end = POINT.FIRST + POINT.SIZE;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Rect} rect
   * @param {Theme} theme
   */
  begin(context, rect, theme) {
    this.context = context;
    this.rect = rect;
    this.theme = theme;
    this.density = this.raster.width / rect.width;
  }

  /** A round number of metres between grid lines. */
  get spacing() {
    const wanted = this.camera.radius / (4 * this.camera.home.zoom);
    const decade = 10 ** Math.floor(Math.log10(wanted));
    return (
      decade *
      (wanted < 1.5 * decade ? 1 : wanted < 3.5 * decade ? 2 : wanted < 7.5 * decade ? 5 : 10)
    );
  }

  setPen(color, width, dashed, hiddenOpacity) {
    const { raster } = this;
    raster.color = raster.parseColor(color);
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
    const { point, spacing, camera } = this;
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
      if (index <= until) {
        this.extendLine(points, 3 * index);
      } else {
        for (let i = 0, at = 3 * index; i < 3; i++, at++) {
          this.point[i] = points[at] + (index - until) * (points[at - 3] - points[at]);
        }
        this.extendLine(this.point, 0);
      }
      if (index) this.raster.line(this.start, this.end);
    }
  }

  /** Draw the shafts of a body's axes, or the world's. They show faintly through solids. */
  axisLines(body) {
    for (let axis = 0; axis < 3; axis++) {
      this.placeAxis(body, axis);
      if (body) {
        // An outline keeps a blue axis in sight on a blue body.
        this.setPen(this.theme.background, 4, false, 0.45);
        this.raster.line(this.start, this.end);
      }
      this.setPen(this.axisColor(body, axis), body ? 2 : 1.3, false, body ? 0.7 : 0.4);
      this.raster.line(this.start, this.end);
    }
  }

  /** Draw the heads and names of those axes. */
  axisHeads(body) {
    let allShown = true;
    for (let axis = 0; axis < 3; axis++) {
      this.placeAxis(body, axis);
      const tip = this.tipInView();
      if (tip) this.axisHead(tip, body, axis);
      else allShown = false;
    }
    if (!body && !allShown) this.compass();
  }

  /**
   * Draw an arrow's shaft, which shows faintly through solids.
   * @param {Arrow} arrow
   * @param {Instant} now
   * @param {boolean} ghost
   */
  arrowShaft(arrow, now, ghost) {
    this.setPen(this.theme.color(arrow.color), 2.6, ghost, 0.5);
    if (ghost) this.opacity = 0.5;
    this.placeArrow(arrow, now);
    this.raster.line(this.start, this.end);
  }

  /**
   * @param {Arrow} arrow
   * @param {Instant} now
   * @param {boolean} ghost
   */
  arrowHead(arrow, now, ghost) {
    this.placeArrow(arrow, now);
    const tip = this.tipInView();
    if (!tip) return;
    const color = this.theme.color(arrow.color);
    this.context.globalAlpha = ghost ? 0.5 : 1;
    const [alongX, alongY] = this.head(tip, ARROW_HEAD, color);
    this.context.globalAlpha = 1;
    if (ghost || !arrow.label) return;
    const reach = 11 + this.context.measureText(arrow.label).width / 2;
    this.write(arrow.label, tip.x + reach * alongX, tip.y + 15 * alongY, color);
  }

  /**
   * @param {Arrow} arrow
   * @param {Instant} now
   */
  placeArrow({ at, shift }, now) {
    const tail = at.map((track) => now.value(track));
    const tip = shift.map((track, axis) => tail[axis] + now.value(track));
    this.extendLine(tail, 0);
    this.extendLine(tip, 0);
  }

  /** @returns {Tip | undefined} The end of the latest line, unless it is out of sight. */
  tipInView() {
    const { start, end, density, rect } = this;
    const { points, near } = this.raster;
    const x = points[end + POINT.COLUMN] / density;
    const y = points[end + POINT.ROW] / density;
    const ahead = Math.min(points[start + POINT.DEPTH], points[end + POINT.DEPTH]) > near;
    if (!ahead || !this.inView(x, y)) return undefined;
    const dx = x - points[start + POINT.COLUMN] / density;
    const dy = y - points[start + POINT.ROW] / density;
    return { x: rect.x + x, y: rect.y + y, dx, dy };
  }

  /** Draw the world's directions in a corner, for when its origin is out of sight. */
  compass() {
    const { context, rect } = this;
    const { view } = this.camera;
    const x = rect.x + 42;
    const y = rect.y + rect.height - 42;
    for (let axis = 0; axis < 3; axis++) {
      const dx = 24 * view[axis];
      const dy = -24 * view[4 + axis];
      context.strokeStyle = WORLD_AXIS_COLOR;
      context.lineWidth = 1.3;
      context.beginPath();
      context.moveTo(x, y);
      context.lineTo(x + dx, y + dy);
      context.stroke();
      this.axisHead({ x: x + dx, y: y + dy, dx, dy }, undefined, axis);
    }
  }

  /** Write a body's label above it. */
  label(body) {
    const x = body.labelAt[0] / this.density;
    const y = body.labelAt[1] / this.density;
    if (!this.inView(x, y)) return;
    this.write(body.shape.label, this.rect.x + x, this.rect.y + y - 10, this.theme.ink);
  }

  /** Say in the bottom right corner how large the grid's squares are. */
  caption() {
    const { rect, spacing } = this;
    if (spacing !== this.captioned) this.captionText = `grid ${Number(spacing.toPrecision(1))} m`;
    this.captioned = spacing;
    this.write(this.captionText, rect.x + rect.width, rect.y + rect.height, this.theme.muted);
  }

  placeAxis(body, axis) {
    const origin = body?.position ?? WORLD_ORIGIN;
    const axes = body?.axes ?? WORLD_AXES;
    // A body's axes are shorter, so that both sets can be read where they coincide.
    const length =
      ((body ? 0.72 : 1) * AXIS_LENGTH * this.camera.radius) / Math.max(this.camera.zoom, 1);
    for (let i = 0; i < 3; i++) this.point[i] = origin[i] + length * axes[3 * axis + i];
    this.extendLine(origin, 0);
    this.extendLine(this.point, 0);
  }

  axisColor(body, axis) {
    return body ? this.theme.color(BODY_AXIS_COLORS[axis]) : WORLD_AXIS_COLOR;
  }

  inView(x, y) {
    return x >= 0 && x <= this.rect.width && y >= 0 && y <= this.rect.height;
  }

  /**
   * Draw an arrowhead, which shrinks as its line turns to face the eye.
   * @param {Tip} tip
   * @param {number} size
   * @param {string} color
   * @returns {[number, number]} The direction in which it points.
   */
  head({ x, y, dx, dy }, size, color) {
    const { context } = this;
    const length = Math.max(Math.hypot(dx, dy), size);
    const alongX = dx / length;
    const alongY = dy / length;
    const back = size - 3;
    const side = 0.39 * size;
    context.fillStyle = color;
    context.beginPath();
    context.moveTo(x + 3 * alongX, y + 3 * alongY);
    context.lineTo(x - back * alongX - side * alongY, y - back * alongY + side * alongX);
    context.lineTo(x - back * alongX + side * alongY, y - back * alongY - side * alongX);
    context.fill();
    return [alongX, alongY];
  }

  axisHead(tip, body, axis) {
    const { x, y } = tip;
    const color = this.axisColor(body, axis);
    const [alongX, alongY] = this.head(tip, AXIS_HEAD, color);
    // A body's names stand to one side, clear of a world axis along the same line.
    if (body)
      this.write(
        BODY_AXIS_NAMES[axis],
        x + 4 * alongX + 12 * alongY,
        y + 4 * alongY - 12 * alongX,
        color,
      );
    else this.write(WORLD_AXIS_NAMES[axis], x + 11 * alongX, y + 11 * alongY, this.theme.ink);
  }

  /** Write text centred on a point but kept inside the view, with a halo against the solids. */
  write(text, x, y, color) {
    const { context, rect } = this;
    const half = text.length > 2 ? context.measureText(text).width / 2 + 6 : 8;
    const left = Math.max(rect.x + half, Math.min(rect.x + rect.width - half, x));
    const top = Math.max(rect.y + 9, Math.min(rect.y + rect.height - 11, y));
    context.lineWidth = 3;
    context.strokeStyle = this.theme.background;
    context.fillStyle = color;
    context.strokeText(text, left, top);
    context.fillText(text, left, top);
  }
}
