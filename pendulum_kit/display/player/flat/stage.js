import { FlatView } from "./view.js";
import { Instant } from "../instant.js";
import { gridLabel } from "../labels.js";
import { multiples, roundStep, widened } from "../numbers.js";
import { Pen } from "./pen.js";

/** @import {Frame, Rect, View} from "../types.js" */
/** @import {Projection} from "./pen.js" */

const STAGE_MARGIN = 24;

/** The 2D picture of the mechanism, to scale. */
export class StageView extends FlatView {
  /** @type {View["setScene"]} */
  setScene(scene, ghosts) {
    this.scene = scene;
    this.marks = scene.marks;
    this.picksAnywhere = scene.yDown;
    this.ghosts = ghosts.filter((ghost) => ghost.marks.length);
  }

  /** @type {View["draw"]} */
  draw(frame, rect) {
    // The picture must not rescale under a hand that is dragging part of it.
    if (!this.held) this.projection = this.fit(rect);
    this.now = new Instant(this.scene.t, frame.time);
    if (this.scene.t.length > 1 && !this.scene.yDown) this.drawGrid(frame, rect);
    const pen = new Pen(frame, this.projection, this.now);
    const isImage = (mark) => mark.kind === "image";
    pen.draw(this.marks.filter(isImage));
    for (const ghost of this.ghosts) {
      new Pen(frame, this.projection, new Instant(ghost.t, frame.time), true).draw(ghost.marks);
    }
    pen.draw(this.marks.filter((mark) => !isImage(mark)));
  }

  /**
   * @param {Rect} rect
   * @returns {Projection}
   */
  fit(rect) {
    const size = Math.max(...this.scene.bounds.map(([low, high]) => high - low)) || 1;
    const [[left, right], [bottom, top]] = this.scene.bounds.map((own, axis) => {
      const ghosts = this.ghosts.map((ghost) => ghost.bounds[axis]);
      return widened(own, ghosts, size);
    });
    const margins = this.scene.yDown ? 0 : 2 * STAGE_MARGIN;
    const scale = Math.min(
      (rect.width - margins) / Math.max(right - left, size / 100),
      (rect.height - margins) / Math.max(top - bottom, size / 100),
    );
    const originX = rect.x + rect.width / 2 - (scale * (left + right)) / 2;
    const scaleUp = this.scene.yDown ? -scale : scale;
    const originY = rect.y + rect.height / 2 + (scaleUp * (bottom + top)) / 2;
    return {
      rect,
      toPixels: (x, y) => [originX + scale * x, originY - scaleUp * y],
      fromPixels: (x, y) => [(x - originX) / scale, (originY - y) / scaleUp],
    };
  }

  /**
   * The picture zooms to fit, so the grid is what shows that a rod has become longer.
   * @param {Frame} frame
   * @param {Rect} rect
   */
  drawGrid({ context, theme, labels }, rect) {
    const { toPixels, fromPixels } = this.projection;
    const [left, top] = fromPixels(rect.x, rect.y);
    const [right, bottom] = fromPixels(rect.x + rect.width, rect.y + rect.height);
    const step = roundStep(((right - left) * 36) / rect.width);
    context.fillStyle = theme.grid;
    for (const x of multiples([left, right], step)) {
      context.fillRect(Math.round(toPixels(x, 0)[0]), rect.y, 1, rect.height);
    }
    for (const y of multiples([bottom, top], step)) {
      context.fillRect(rect.x, Math.round(toPixels(0, y)[1]), rect.width, 1);
    }
    labels.add(gridLabel(step, rect, theme));
  }
}
