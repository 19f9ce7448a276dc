// Draws the marks of scene/drawing.py.

import { imageOf } from "./images.js";
import { FAR_PIXELS, traceCurve } from "./polyline.js";

/** @import {Frame, Mark, Rect} from "../types.js" */
/** @import {Instant} from "../instant.js" */

/**
 * Where a plane's coordinates fall on the board, and back.
 * @typedef {object} Projection
 * @property {(x: number, y: number) => [number, number]} toPixels
 * @property {(x: number, y: number) => [number, number]} fromPixels
 * @property {Rect} rect
 */

const GHOST_OPACITY = 0.5;
const FULL_TURN = 2 * Math.PI;
const TRAIL_FADES = 8;
/** Half the width, in pixels, of the stroke that ends an error bar. */
const CAP = 2.5;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number, alongX: number, alongY: number}} tip With its direction.
 * @param {number} size
 */
export function fillArrowhead(context, { x, y, alongX, alongY }, size) {
  context.beginPath();
  context.moveTo(x, y);
  for (const side of [-0.4, 0.4]) {
    context.lineTo(x - size * (alongX + side * alongY), y - size * (alongY - side * alongX));
  }
  context.fill();
}

/** Each kind of mark is drawn by the method of its name. */
export class Pen {
  /**
   * @param {Frame} frame
   * @param {Projection} projection
   * @param {Instant} now
   * @param {boolean} [ghost] Draw pale and dashed, without labels.
   */
  constructor({ context, theme, labels }, { toPixels, rect }, now, ghost = false) {
    Object.assign(this, { context, theme, labels, toPixels, rect, now, ghost });
  }

  /** @param {Mark[]} marks */
  draw(marks) {
    const { context } = this;
    context.save();
    for (const mark of marks) {
      if (this.ghost && ["text", "floor", "image", "handle"].includes(mark.kind)) continue;
      // Round joins are slow to stroke, and cannot be seen on a curve of hundreds of points.
      context.lineJoin = ["path", "trail"].includes(mark.kind) ? "bevel" : "round";
      context.strokeStyle = context.fillStyle = this.theme.color(mark.color);
      context.globalAlpha = this.ghost ? GHOST_OPACITY : 1;
      context.lineWidth = mark.width ?? 1.5;
      const dashed = mark.dashed || this.ghost;
      context.lineCap = dashed ? "butt" : "round";
      context.setLineDash(dashed ? [6, 4] : []);
      context.beginPath();
      this[mark.kind](mark);
    }
    context.restore();
  }

  /** @type {(count: number, pointAt: (index: number) => number[]) => void} Adds to the path. */
  trace(count, pointAt) {
    traceCurve(this.context, count, (index) => this.toPixels(...pointAt(index)));
  }

  /** @param {Mark} mark */
  outline(mark) {
    const { context } = this;
    if (mark.fill) context.closePath();
    if (mark.width !== 0) context.stroke();
    context.globalAlpha *= 0.2;
    if (mark.fill) context.fill();
  }

  /** @param {Mark} mark */
  line(mark) {
    this.trace(mark.points.length, (index) => this.now.point(mark.points[index]));
    this.outline(mark);
  }

  /** @param {Mark} mark */
  spring(mark) {
    const [[x, y], [endX, endY]] = mark.points.map((point) => this.now.point(point));
    const [dx, dy] = [endX - x, endY - y];
    const aside = this.now.value(mark.radius) / (Math.hypot(dx, dy) || 1);
    this.trace(mark.bends.length, (index) => {
      const [share, side] = mark.bends[index];
      return [x + share * dx - side * aside * dy, y + share * dy + side * aside * dx];
    });
    this.outline(mark);
  }

  /** @param {Mark} mark */
  path(mark) {
    this.trace(mark.x.length, (index) => [mark.x[index], mark.y[index]]);
    this.outline(mark);
  }

  /** @param {Mark} mark */
  markers(mark) {
    const { context, toPixels } = this;
    context.lineWidth = 1;
    context.setLineDash([]);
    mark.x.forEach((x, index) => {
      const y = mark.y[index];
      const [left, top] = toPixels(x, y);
      if (!Number.isFinite(left + top)) return;
      const [across, up] = mark.errors.map((error) => error[index] ?? error);
      context.beginPath();
      for (const sign of [-1, 1]) {
        // A bar that passes zero on a logarithmic axis has no end.
        const toX = Math.max(toPixels(x + sign * across, y)[0] || -FAR_PIXELS, -FAR_PIXELS);
        const toY = Math.min(toPixels(x, y + sign * up)[1] || FAR_PIXELS, FAR_PIXELS);
        if (across) context.stroke(new Path2D(`M${left},${top} H${toX} v-${CAP} v${2 * CAP}`));
        if (up) context.stroke(new Path2D(`M${left},${top} V${toY} h-${CAP} h${2 * CAP}`));
      }
      context.arc(left, top, mark.pixels, 0, FULL_TURN);
      context.fill();
    });
  }

  /** @param {Mark} mark */
  arc(mark) {
    const [at, a, b, span] = [mark.at, mark.a, mark.b, mark.span].map((p) => this.now.point(p));
    this.trace(73, (index) => {
      const angle = span[0] + ((span[1] - span[0]) * index) / 72;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      return [at[0] + a[0] * cos + b[0] * sin, at[1] + a[1] * cos + b[1] * sin];
    });
    this.outline(mark);
  }

  /** @param {Mark} mark */
  trail(mark) {
    const { context, now } = this;
    let first = mark.seconds === null ? 0 : now.index;
    while (first > 0 && now.times[first] > now.time - mark.seconds) first--;
    /** @param {number} index */
    const pointAt = (index) =>
      index > now.index ? now.point(mark.at) : mark.at.map((track) => track[index] ?? track);
    const pieces = mark.seconds === null ? 1 : TRAIL_FADES;
    const opacity = context.globalAlpha * 0.8;
    context.lineCap = "butt";
    for (let piece = 1, from = first; piece <= pieces; piece++) {
      const to = first + Math.round(((now.index + 1 - first) * piece) / pieces);
      context.globalAlpha = (opacity * piece) / pieces;
      context.beginPath();
      this.trace(to - from + 1, (index) => pointAt(from + index));
      context.stroke();
      from = to;
    }
  }

  /** @param {Mark} mark */
  disc(mark) {
    const [x, y] = this.now.point(mark.at);
    const [left, top] = this.toPixels(x, y);
    const radius = Math.abs(this.toPixels(x + this.now.value(mark.radius), y)[0] - left);
    this.context.arc(left, top, Math.max(radius, mark.pixels), 0, FULL_TURN);
    if (!this.ghost) this.labels.avoid(left, top, Math.max(radius, mark.pixels));
    this.context.fill();
  }

  /** @param {Mark} mark */
  arrow(mark) {
    const { context } = this;
    const tip = this.tip(mark);
    const { x, y, alongX, alongY, length } = tip;
    if (!(length > 2 && length < FAR_PIXELS)) return;
    const head = Math.min(11, length);
    context.lineWidth = 2.2;
    if (tip.isCut) context.setLineDash([1, 5]);
    context.moveTo(x - alongX * length, y - alongY * length);
    context.lineTo(x - alongX * head, y - alongY * head);
    context.stroke();
    fillArrowhead(context, tip, head);
    if (!this.ghost) this.labels.avoid(x - (alongX * head) / 2, y - (alongY * head) / 2, head / 3);
  }

  /** @param {Mark} mark */
  text(mark) {
    const { rect } = this;
    const { x, y, alongX, alongY } = this.tip(mark);
    const [left, top] = [x - rect.x, y - rect.y];
    if (!(Math.max(-left, left - rect.width, -top, top - rect.height) < 8)) return;
    const color = this.theme.color(mark.color);
    this.labels.add({ text: mark.text, x, y, side: [alongX, alongY], color, rect });
  }

  /** @param {Mark} mark */
  floor(mark) {
    const { context, rect } = this;
    const top = this.toPixels(0, mark.y)[1];
    context.fillRect(rect.x, top, rect.width, 1.5);
    context.globalAlpha = 0.18;
    context.fillRect(rect.x, top, rect.width, Math.max(0, rect.y + rect.height - top));
  }

  /** @param {Mark} mark */
  image(mark) {
    const [x0, y0] = this.toPixels(mark.x[0], mark.y[0]);
    const [x1, y1] = this.toPixels(mark.x[1], mark.y[1]);
    const [width, height] = [x1 - x0, Math.abs(y1 - y0)];
    // A picture is smoothed where it shrinks, and shows its pixels where it is enlarged.
    this.context.imageSmoothingEnabled = width < mark.columns;
    this.context.drawImage(imageOf(mark), x0, Math.min(y0, y1), width, height);
  }

  /** @param {Mark} mark */
  handle(mark) {
    const { context } = this;
    const centre = this.toPixels(...this.now.point(mark.at));
    context.arc(...centre, 11, 0, FULL_TURN);
    this.labels.avoid(...centre, 11);
    Object.assign(context, { strokeStyle: this.theme.background, lineWidth: 4 }).stroke();
    Object.assign(context, { strokeStyle: this.theme.ink, lineWidth: 1.5 }).stroke();
  }

  /**
   * @param {Mark} mark One with a point `at` and a vector `shift`, which is cut at the view's edge.
   * @returns {{x: number, y: number, alongX: number, alongY: number, length: number,
   *   isCut: boolean}} In pixels.
   */
  tip(mark) {
    const [at, shift, { rect }] = [this.now.point(mark.at), this.now.point(mark.shift), this];
    const [tailX, tailY] = this.toPixels(...at);
    const [tipX, tipY] = this.toPixels(at[0] + shift[0], at[1] + shift[1]);
    const whole = Math.hypot(tipX - tailX, tipY - tailY);
    const [alongX, alongY] = [(tipX - tailX) / whole || 0, (tipY - tailY) / whole || 0];
    const room = Math.min(
      (alongX > 0 ? rect.x + rect.width - tailX : tailX - rect.x) / Math.abs(alongX),
      (alongY > 0 ? rect.y + rect.height - tailY : tailY - rect.y) / Math.abs(alongY),
    );
    const length = room > 0 ? Math.min(room, whole) : whole;
    const [x, y] = [tailX + alongX * length, tailY + alongY * length];
    return { x, y, length, alongX, alongY, isCut: length < whole - 1 };
  }
}
