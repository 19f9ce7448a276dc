// Draws the marks of scene/drawing.py.

import { imageOf } from "./images.js";
import { FAR_PIXELS, visiblePolylines } from "./polyline.js";

/** @import {Mark, Rect, Theme} from "../types.js" */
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
const LABEL_HEIGHT = 14;
/** Half the width of the stroke that ends an error bar. */
const CAP_PIXELS = 2.5;

/** Each kind of mark is drawn by the method of its name. */
export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Projection} projection
   * @param {Theme} theme
   * @param {Instant} now
   * @param {boolean} [ghost] Draw pale and dashed, without labels.
   */
  constructor(context, projection, theme, now, ghost = false) {
    this.context = context;
    this.toPixels = projection.toPixels;
    this.rect = projection.rect;
    this.theme = theme;
    this.now = now;
    this.ghost = ghost;
    /** @type {{left: number, top: number, half: number}[]} The labels written so far. */
    this.labels = [];
  }

  /** @param {Mark[]} marks */
  draw(marks) {
    const { context } = this;
    const solid = marks.filter((mark) => mark.kind !== "text");
    const labels = this.ghost ? [] : marks.filter((mark) => mark.kind === "text");
    context.save();
    for (const mark of [...solid, ...labels]) {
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

  /**
   * Adds points to the path, lifting the pen over gaps and skipping steps too small to see.
   * @param {number} count
   * @param {(index: number) => [number, number]} pointAt
   */
  trace(count, pointAt) {
    const { context } = this;
    for (const corners of visiblePolylines(count, (index) => this.toPixels(...pointAt(index)))) {
      context.moveTo(corners[0][0], corners[0][1]);
      for (let index = 1; index < corners.length; index++) {
        context.lineTo(corners[index][0], corners[index][1]);
      }
    }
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
      for (const sign of [-1, 1]) {
        if (across) this.errorBar(left, top, toPixels(x + sign * across, y)[0], top);
        if (up) this.errorBar(left, top, left, toPixels(x, y + sign * up)[1]);
      }
      context.beginPath();
      context.arc(left, top, mark.pixels, 0, FULL_TURN);
      context.fill();
    });
  }

  /**
   * Half of a level or upright error bar, in pixels.
   * @param {number} left
   * @param {number} top
   * @param {number} endLeft Not finite if the bar passes zero on a logarithmic axis.
   * @param {number} endTop Likewise.
   */
  errorBar(left, top, endLeft, endTop) {
    const { context } = this;
    if (!Number.isFinite(endLeft)) endLeft = -FAR_PIXELS;
    if (!Number.isFinite(endTop)) endTop = FAR_PIXELS;
    const [capX, capY] = endLeft === left ? [CAP_PIXELS, 0] : [0, CAP_PIXELS];
    context.beginPath();
    context.moveTo(left, top);
    context.lineTo(endLeft, endTop);
    context.moveTo(endLeft - capX, endTop - capY);
    context.lineTo(endLeft + capX, endTop + capY);
    context.stroke();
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
    this.context.fill();
  }

  /** @param {Mark} mark */
  arrow(mark) {
    const { context } = this;
    const { x, y, alongX, alongY, length } = this.tip(mark);
    if (!(length > 2)) return;
    const head = Math.min(11, length);
    const shaft = Math.min(length, FAR_PIXELS);
    const [tailX, tailY] = [x - alongX * length, y - alongY * length];
    context.lineWidth = 2.2;
    context.moveTo(tailX, tailY);
    context.lineTo(tailX + alongX * (shaft - head), tailY + alongY * (shaft - head));
    context.stroke();
    context.beginPath();
    context.moveTo(x, y);
    for (const side of [-0.42, 0.42]) {
      context.lineTo(x - head * (alongX + side * alongY), y - head * (alongY - side * alongX));
    }
    context.fill();
  }

  /** @param {Mark} mark */
  text(mark) {
    const { context, rect } = this;
    const { x, y, alongX, alongY } = this.tip(mark);
    if (!(x >= rect.x - 1 && x <= rect.x + rect.width + 1)) return;
    context.font = this.theme.font(14);
    context.textAlign = "center";
    context.textBaseline = "middle";
    const half = context.measureText(mark.text).width / 2 + 2;
    const centre = x + alongX * 4 + Math.max(-1, Math.min(1, alongX * 1.5)) * half;
    const left = Math.max(rect.x + half, Math.min(rect.x + rect.width - half, centre));
    let top = y + alongY * 12;
    // Moving labels would run into each other, so a later one steps above or below an earlier one.
    for (const other of this.labels) {
      const overlaps = Math.abs(left - other.left) < half + other.half - 3;
      if (overlaps && Math.abs(top - other.top) < LABEL_HEIGHT) {
        top = other.top + (top < other.top ? -LABEL_HEIGHT : LABEL_HEIGHT);
      }
    }
    this.labels.push({ left, top, half });
    // A halo keeps a label readable where it crosses a line.
    context.setLineDash([]);
    context.strokeStyle = this.theme.background;
    context.lineWidth = 3;
    context.strokeText(mark.text, left, top);
    context.fillText(mark.text, left, top);
  }

  /** @param {Mark} mark */
  floor(mark) {
    const { context, rect } = this;
    if (this.ghost) return;
    const top = this.toPixels(0, mark.y)[1];
    context.fillRect(rect.x, top, rect.width, 1.5);
    context.globalAlpha = 0.18;
    context.fillRect(rect.x, top, rect.width, Math.max(0, rect.y + rect.height - top));
  }

  /** @param {Mark} mark */
  image(mark) {
    if (this.ghost) return;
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
    if (this.ghost) return;
    context.arc(...this.toPixels(...this.now.point(mark.at)), 11, 0, FULL_TURN);
    for (const [color, width] of [
      [this.theme.background, 4],
      [this.theme.ink, 1.5],
    ]) {
      [context.strokeStyle, context.lineWidth] = [color, width];
      context.stroke();
    }
  }

  /**
   * @param {Mark} mark One with a point `at` and a vector `shift`.
   * @returns {{x: number, y: number, alongX: number, alongY: number, length: number}} In pixels.
   */
  tip(mark) {
    const [at, shift] = [this.now.point(mark.at), this.now.point(mark.shift)];
    const [tailX, tailY] = this.toPixels(...at);
    const [x, y] = this.toPixels(at[0] + shift[0], at[1] + shift[1]);
    const length = Math.hypot(x - tailX, y - tailY);
    return { x, y, length, alongX: (x - tailX) / length || 0, alongY: (y - tailY) / length || 0 };
  }
}
