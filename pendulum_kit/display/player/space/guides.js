// The lines and words of the 3D view: the ground grid, curves, arrows, axes and labels.

import { fillArrowhead } from "../flat/pen.js";
import { gridLabel } from "../labels.js";
import { roundStep } from "../numbers.js";
import { mapped, translation } from "./affine.js";
import { blendRows } from "./body.js";
import { parseColor, POINT, raster } from "./raster.js";

/** @import {Arrow, Frame, Rect} from "../types.js" */
/** @import {Instant} from "../instant.js" */
/** @import {SpaceBody} from "./body.js" */
/** @import {OrbitCamera} from "./camera.js" */

const WORLD_AXIS_COLOR = "#7a8087"; // shows on either page, and on a pale floor
const BODY_AXIS_COLORS = ["red", "green", "blue"];
/** How far the grid reaches, and the lengths of axes, in scene radii. */
const GRID_REACH = 1.5;
export const AXIS_LENGTH = 0.45;
/** A body's axes are shorter, so that both sets can be read where they coincide. */
export const BODY_AXIS = 0.32;
/** The lengths of arrowheads, in CSS pixels. */
const AXIS_HEAD = 9;
const ARROW_HEAD = 14;

/** The raster has the picture while the lines are drawn; arrowheads go on the canvas later. */
export class SpaceGuides {
  /** Where the two ends of the latest line are among the raster's points. */
  start = POINT.FIRST;
  end = POINT.FIRST + POINT.SIZE;
  /** @type {(() => void)[]} What to draw on the canvas once the raster has been copied there. */
  overlay = [];

  /** @param {Frame} frame @param {Rect} rect @param {OrbitCamera} camera */
  constructor(frame, rect, camera) {
    Object.assign(this, frame, { rect, camera, density: raster.width / rect.width });
  }

  setPen(color, width, hidden, { dashed, ghost } = {}) {
    const dash = dashed || ghost ? 6 * this.density : 0;
    raster.color = parseColor(color);
    Object.assign(raster.pen, { width: width * this.density, dash, travelled: 0, hidden });
    this.opacity = ghost ? 0.5 : 1;
  }

  /** Move the pen to a point of the world, and draw the line there if it is `down`. */
  penTo(point, down, opacity = this.opacity) {
    [this.start, this.end] = [this.end, this.start];
    const [x, y, depth] = mapped(this.camera.view, point);
    raster.points.set([x, y, depth, opacity], this.end);
    raster.project(this.end);
    if (down) raster.line(this.start, this.end);
  }

  /** Draw the grid, fading away from the middle of the scene. */
  grid(height) {
    const { target, radius, distance, home } = this.camera;
    const spacing = roundStep(radius / (6 * home.zoom));
    this.labels.add(gridLabel(spacing, this.rect, this.theme));
    const reach = (GRID_REACH * radius) / home.zoom;
    const cells = Math.ceil(reach / spacing);
    this.setPen(this.theme.muted, 1, 0);
    // Two pixels down, or the grid would show through a floor whose top is level with it.
    const point = [0, height - (2 * this.density * distance) / raster.focal - distance / 600, 0];
    for (const along of [0, 2]) {
      const across = 2 - along;
      for (let line = -cells; line <= cells; line++) {
        point[across] = (Math.round(target[across] / spacing) + line) * spacing;
        for (let step = -cells, before = 0; step <= cells; step++) {
          point[along] = (Math.round(target[along] / spacing) + step) * spacing;
          const out = ((point[0] - target[0]) ** 2 + (point[2] - target[2]) ** 2) / reach ** 2;
          const opacity = out < 1 ? 0.4 * (1 - out) : 0;
          this.penTo(point, step > -cells && opacity + before > 0, opacity);
          before = opacity;
        }
      }
    }
  }

  /** Draw a curve; a trail stops at the fractional `sample`. */
  curve({ points, color, width, dashed, trail }, sample, ghost) {
    const until = Math.min(trail ? sample : Infinity, points.length / 3 - 1);
    this.setPen(this.theme.color(color), width, 0, { dashed, ghost });
    for (let index = 0; index < until + 1; index++) {
      this.penTo(blendRows(points, 3, Math.min(index, until)), index > 0);
    }
  }

  /** @type {(arrow: Arrow, now: Instant, ghost: boolean) => void} */
  arrow({ at, shift, color, label }, now, ghost) {
    const shade = this.theme.color(color);
    this.setPen(shade, 2.6, 0.5, { ghost });
    this.head(this.shaft(now.point(at), now.point(shift)), ARROW_HEAD, shade, ghost ? "" : label);
  }

  worldAxes() {
    this.setPen(WORLD_AXIS_COLOR, 1.3, 0.4);
    const origin = translation([0, 0, 0]);
    const shafts = [0, 1, 2].map((axis) => this.axisShaft(origin, axis, AXIS_LENGTH));
    const { context, rect, camera, theme } = this;
    const [x, y] = [rect.x + 42, rect.y + rect.height - 42];
    shafts.forEach((shaft, axis) => {
      // If any axis is out of sight, the three directions are named in a corner instead.
      if (!shafts.every(Boolean)) {
        shaft = [[x, y], [x + 24 * camera.view[3 * axis], y - 24 * camera.view[3 * axis + 1]]];
        Object.assign(context, { strokeStyle: WORLD_AXIS_COLOR, lineWidth: 1.3 });
        this.overlay.push(() => context.stroke(new Path2D(`M${shaft}`)));
      }
      this.head(shaft, AXIS_HEAD, WORLD_AXIS_COLOR, "xyz"[axis], theme.ink);
    });
  }

  /** @param {SpaceBody} body It gets its label, above a pixel, and its axes, if it has them. */
  annotate(body, pixel) {
    const { theme, rect } = this;
    const [x, y] = this.onCanvas(...pixel) ?? [];
    const label = { text: body.shape.label, x, y, side: [0, -1], color: theme.ink, rect, size: 13 };
    if (label.text && x !== undefined) this.labels.add(label);
    if (!body.shape.axes) return;
    BODY_AXIS_COLORS.map(theme.color).forEach((color, axis) => {
      this.setPen(theme.background, 4, 0.45); // An outline, for a blue axis on a blue body.
      const shaft = this.axisShaft(body.pose, axis, BODY_AXIS);
      this.setPen(color, 2, 0.7);
      raster.line(this.start, this.end);
      this.head(shaft, AXIS_HEAD, color, `${"xyz"[axis]}′`);
    });
  }

  /** Draw the shaft of one axis, so many scene radii long, and return it if it is in view. */
  axisShaft(pose, axis, radii) {
    const length = (radii * this.camera.radius) / Math.max(this.camera.zoom, 1);
    const vector = pose.slice(3 * axis, 3 * axis + 3).map((part) => length * part);
    return this.shaft(pose.slice(9), vector);
  }

  /**
   * Draw a line from a point of the world along a vector. It shows faintly through solids.
   * @returns {number[][] | undefined} Its ends on the canvas, if its tip is in view.
   */
  shaft(tail, vector) {
    const beyond = vector.map((part, axis) => tail[axis] + part);
    this.penTo(tail, false);
    this.penTo(beyond, true);
    const { start, end, density } = this;
    const { points, near } = raster;
    const tip = this.onCanvas(points[end + POINT.COLUMN], points[end + POINT.ROW]);
    const ahead = Math.min(points[start + POINT.DEPTH], points[end + POINT.DEPTH]) > near;
    if (!ahead || !tip) return undefined;
    const span = [POINT.COLUMN, POINT.ROW].map((at) => points[end + at] - points[start + at]);
    return [tip.map((place, axis) => place - span[axis] / density), tip];
  }

  /** @returns {number[] | undefined} Where a pixel of the raster is, unless it is out of sight. */
  onCanvas(column, row) {
    const { rect, density } = this;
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
