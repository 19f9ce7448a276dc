import { drawAxes } from "./axes.js";
import { FlatView } from "./view.js";
import { Instant } from "../instant.js";
import { Pen } from "./pen.js";

/** @import {Frame, Plot, Rect, Scene, View} from "../types.js" */

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Rect} rect
 * @param {number} [margin]
 */
export function clipTo(context, { x, y, width, height }, margin = 0) {
  context.beginPath();
  context.rect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
  context.clip();
}

/** One graph. Its axes and curves are drawn once for each run; a frame adds only the cursor. */
export class PlotView extends FlatView {
  backdrop = document.createElement("canvas");

  /** @type {(scene: Scene, ghosts: Scene[], plot: Plot) => void} */
  setScene(scene, ghosts, plot) {
    Object.assign(this, { scene, plot });
    const fixed = (mark) => ["image", "path", "markers"].includes(mark.kind);
    this.fixedMarks = this.plot.marks.filter(fixed);
    this.marks = this.plot.marks.filter((mark) => !fixed(mark));
    const twinIn = (ghost) => ghost.plots.find((plot) => plot.title === this.plot.title) ?? [];
    this.ghosts = ghosts.flatMap(twinIn);
    this.backdropKey = "";
  }

  /** @type {View["draw"]} */
  draw(frame, rect) {
    const { context, time, theme } = frame;
    const { plot, backdrop } = this;
    const ratio = context.getTransform().a;
    this.now = new Instant(this.scene.t, time);
    const key = [Object.values(rect), ratio, theme.dark].join();
    if (key !== this.backdropKey) this.drawBackdrop(frame, rect, ratio);
    this.backdropKey = key;
    context.drawImage(backdrop, rect.x, rect.y, backdrop.width / ratio, backdrop.height / ratio);

    const area = this.projection.rect;
    clipTo(context, area, 4);
    const moving = this.scene.t.length > 1 && plot.x.length === this.scene.t.length;
    if (moving && plot.timed) {
      context.fillStyle = theme.muted;
      context.fillRect(this.projection.toPixels(time, 1)[0] - 0.5, area.y, 1, area.height);
    }
    const dot = { kind: "disc", radius: 0, pixels: 3.5 };
    const dotOn = ({ color, y }) => ({ ...dot, color, at: [plot.x, y] });
    const dots = moving ? plot.series.map(dotOn) : [];
    new Pen(frame, this.projection, this.now).draw([...this.marks, ...dots]);
  }

  /**
   * @param {Frame} frame
   * @param {Rect} rect
   * @param {number} ratio Device pixels for each CSS pixel.
   */
  drawBackdrop({ theme, labels }, rect, ratio) {
    const { backdrop } = this;
    [backdrop.width, backdrop.height] = [rect.width * ratio, rect.height * ratio].map(Math.ceil);
    const context = backdrop.getContext("2d");
    context.scale(ratio, ratio);
    context.translate(-rect.x, -rect.y);
    this.projection = drawAxes(context, rect, this.plot, this.ghosts, theme);
    clipTo(context, this.projection.rect);
    const pen = new Pen({ context, theme, labels }, this.projection, this.now);
    const curvesOf = ({ x, series }) =>
      series.map((each) => ({ ...each, kind: "path", x, width: 1.6 }));
    const markersOf = ({ marks }) => marks.filter((mark) => mark.kind === "markers");
    pen.draw([...this.fixedMarks, ...curvesOf(this.plot)]);
    pen.ghost = true;
    pen.draw(this.ghosts.flatMap((ghost) => [...markersOf(ghost), ...curvesOf(ghost)]));
  }
}
