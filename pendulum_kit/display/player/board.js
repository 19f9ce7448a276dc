import { element } from "./controls.js";
import { imageOf } from "./flat/images.js";
import { Instant } from "./instant.js";
import { Labels } from "./labels.js";
import { shortNumber, timeUnit } from "./numbers.js";
import { clipTo, PlotView } from "./flat/plot.js";
import { StageView } from "./flat/stage.js";
import { SpaceView } from "./space/view.js";

/** @import {Drag, Frame, Rect, Scene, Size, Theme, View} from "./types.js" */

const LEAST_PLOT_HEIGHT = 85;
/** The board's height for an upright photograph, and for a wide one with no plots beside it. */
const IMAGE_HEIGHTS = { upright: 520, wide: 420 };
const NARROW_WIDTH = 560;
/** The 3D view's width, against that of another column. */
const SPACE_SHARE = 1.4;

/** The one canvas on which all the views are laid out, and the pointer that goes to them. */
export class Board {
  canvas = element("canvas", { tabIndex: 0, role: "img" });
  /** @type {{view: View, rect: Rect}[]} */
  placed = [];
  /** @type {PlotView[]} */
  plots = [];
  /** @type {View | undefined} The view that has the pointer. */
  active = undefined;
  /** Whether the last press was a finger's, away from any handle. */
  swiping = false;

  /**
   * @param {() => void} requestDraw
   * @param {((drag: Drag) => void) | undefined} onDrag
   */
  constructor(requestDraw, onDrag) {
    this.requestDraw = requestDraw;
    this.onDrag = onDrag;
    this.stage = new StageView(onDrag);
    this.listen();
  }

  /**
   * @param {Scene} scene
   * @param {Scene} [pinned]
   */
  setScene(scene, pinned) {
    const ghosts = [...scene.ghosts, ...(pinned ? [{ ...pinned, label: "pinned run" }] : [])];
    this.scene = scene;
    this.ghosts = ghosts;
    this.solid = scene.shapes.length + scene.curves.length + scene.arrows.length > 0;
    if (scene.yDown) imageOf(scene.marks[0]).decoded.then(this.requestDraw);
    if (this.solid) this.space ??= new SpaceView(this.requestDraw);
    this.pictures = [scene.marks.length && this.stage, this.solid && this.space].filter(Boolean);
    for (const view of this.pictures) view.setScene(scene, ghosts);
    this.plots = scene.plots.map((_, index) => this.plots[index] ?? new PlotView(this.onDrag));
    this.plots.forEach((view, index) => view.setScene(scene, ghosts, scene.plots[index]));
    this.canvas.setAttribute("aria-label", scene.description);
    // In 3D a swipe up or down scrolls the page, and one that starts sideways turns the camera.
    this.canvas.style.touchAction = this.solid ? "pan-y" : "auto";
  }

  /**
   * Columns side by side, or one under another on a phone; the plots share the last one.
   * @param {Size} size
   * @returns {number} The height needed.
   */
  layOut({ width, height, fills }) {
    const columns = [...this.pictures.map((view) => [view]), this.plots].filter((c) => c.length);
    const stacked = width < NARROW_WIDTH;
    const image = this.scene.yDown && !stacked && this.scene.marks[0];
    if (fills) height /= stacked ? columns.length || 1 : 1;
    else if (image && image.rows > image.columns) height = IMAGE_HEIGHTS.upright;
    else if (image && !this.plots.length) height = IMAGE_HEIGHTS.wide;
    else height = Math.max(height, LEAST_PLOT_HEIGHT * this.plots.length);
    const shares = columns.map(([view]) => (view === this.space ? SPACE_SHARE : 1));
    const shareWidth = width / shares.reduce((sum, share) => sum + share, 0);
    let [x, y] = [0, 0];
    this.placed = columns.flatMap((views, column) => {
      const size = {
        width: Math.floor(stacked ? width : shareWidth * shares[column]),
        height: Math.floor(height / views.length),
      };
      const rectOf = (row) => ({ x, y: y + row * size.height, ...size });
      const placed = views.map((view, row) => ({ view, rect: rectOf(row) }));
      [x, y] = stacked ? [0, y + height] : [x + size.width, 0];
      return placed;
    });
    return Math.round(height * (stacked ? columns.length || 1 : 1));
  }

  /**
   * @param {Size} size
   * @param {number} time
   * @param {Theme} theme
   */
  draw(size, time, theme) {
    const { canvas } = this;
    const [width, height] = [size.width, this.layOut(size)];
    const ratio = (window.devicePixelRatio || 1) * size.zoom;
    const [columns, rows] = [Math.round(width * ratio), Math.round(height * ratio)];
    if (canvas.width !== columns || canvas.height !== rows || ratio !== this.ratio) {
      this.ratio = ratio;
      [canvas.width, canvas.height, canvas.style.height] = [columns, rows, `${height}px`];
    }
    const context = canvas.getContext("2d");
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.fillStyle = theme.background;
    context.fillRect(0, 0, width + 1, height + 1);
    const frame = { context, time, theme, labels: new Labels() };
    this.addCaptions(frame, { x: 0, y: 0, width, height });
    for (const { view, rect } of this.placed) {
      context.save();
      clipTo(context, rect);
      view.draw(frame, rect);
      context.restore();
    }
    frame.labels.write(context, theme);
  }

  /**
   * The timer, the readouts, the ghosts' names and the limit of trust, which a video must show too.
   * @param {Frame} frame
   * @param {Rect} rect
   */
  addCaptions({ time, theme, labels }, rect) {
    const { t, readouts, trust } = this.scene;
    const now = new Instant(t, time);
    const { name, perSecond, decimals } = timeUnit(t);
    const lines = [
      ...(t.length > 1 ? [`t = ${(time * perSecond).toFixed(decimals)} ${name}`] : []),
      ...readouts.map(({ name, value, unit }) =>
        `${name} = ${shortNumber(now.value(value))} ${unit}`.replace(/ °$/, "°"),
      ),
      ...this.ghosts.map((ghost) => `pale: ${ghost.label}`),
    ];
    const until = trust?.until ?? Infinity;
    const verdict = time > until ? "NOT TRUSTED after" : "trusted until";
    if (until < Infinity) lines.push(`${verdict} t = ${shortNumber(until)} s`);
    // Without a picture the corner on the left holds the first plot's title.
    const [x, side] = this.pictures.length ? [3, [1, 0]] : [rect.width - 12, [-1, 0]];
    lines.forEach((text, row) => {
      const color = time > until && row === lines.length - 1 ? theme.color("red") : theme.ink;
      labels.add({ text, x, y: 12 + 17 * row, side, color, rect, size: 13, fixed: true });
    });
  }

  listen() {
    const { canvas } = this;
    /** A listener gets the view under the pointer, and returns true if the board must be drawn. */
    const on = (type, listener) => {
      const onEvent = (event) => {
        const { offsetX: x, offsetY: y } = event;
        const under = ({ rect }) => x < rect.x + rect.width && y < rect.y + rect.height;
        if (listener(event, this.placed.find(under)?.view, x, y)) this.requestDraw();
      };
      canvas.addEventListener(type, onEvent, { passive: false });
    };
    on("pointerdown", (event, view, x, y) => {
      if (event.button || !event.isPrimary) return false;
      // A finger on a flat view scrolls the page, unless it is on a handle.
      const touch = event.pointerType === "touch" && view !== this.space;
      this.swiping = touch && !view?.handleAt(x, y, false);
      if (this.swiping || !view?.pointerDown(x, y)) return false;
      canvas.setPointerCapture(event.pointerId);
      return (this.active = view);
    });
    // A finger that did not swipe after all has tapped, which picks a point as a click does.
    on("click", (_, view, x, y) => this.swiping && view?.pointerDown(x, y) && view.pointerUp());
    on("pointermove", (event, view, x, y) => {
      const grabs = view && (view === this.space || view.handleAt(x, y));
      canvas.style.cursor = this.active ? "grabbing" : grabs ? "grab" : "";
      if (event.isPrimary) this.active?.pointerMove(x, y);
      return this.active;
    });
    on("pointercancel", () => this.active?.cancelDrag?.());
    on("lostpointercapture", () => {
      this.active?.pointerUp();
      this.active = undefined;
      return true;
    });
    const onTouch = (event) => {
      const pinched = this.solid && this.space.pinch(event);
      if ((pinched || this.active?.held) && event.cancelable) event.preventDefault();
      return pinched;
    };
    for (const type of ["touchstart", "touchmove"]) on(type, onTouch);
    on("dblclick", (_, view) => view?.reset?.() ?? true);
    on("wheel", (event, view) => {
      // Only after a click, or scrolling down a lesson would stop at every 3D view.
      if (!canvas.matches(":focus") || !view?.wheel) return false;
      event.preventDefault();
      view.wheel(event.deltaY);
      return true;
    });
  }
}
