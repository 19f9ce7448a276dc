// The 3D view: shapes and curves over a ground grid, seen through a camera that the reader moves.

import { Instant } from "../instant.js";
import { clamp } from "../numbers.js";
import { SpaceBody } from "./body.js";
import { boundsOfPoints, HOME, OrbitCamera } from "./camera.js";
import { AXIS_LENGTH, SpaceGuides } from "./guides.js";
import { outlineOfScenes } from "./outline.js";
import { castShadows, paintBody } from "./painter.js";
import { mixPixels, PAINT, parseColor, raster } from "./raster.js";

/** @import {Rect, View} from "../types.js" */

/** Raster pixels along one CSS pixel. A slow computer uses fewer while the picture moves. */
const FULL_DENSITY = 2;
/** The frame that answers a slider gets less time, so that it comes sooner. */
const BUDGET_MS = { playing: 7, answering: 2 };
const AT_REST_MS = 200;
/** Each floor costs one more pass over every mesh. */
const MOST_FLOORS = 3;
const RADIANS_PER_PIXEL = 0.008;
/** Changes of azimuth and elevation, and a factor on the zoom. The scene follows the arrow. */
const CAMERA_KEYS = {
  ArrowLeft: [0.1, 0, 1],
  ArrowRight: [-0.1, 0, 1],
  ArrowUp: [0, -0.1, 1],
  ArrowDown: [0, 0.1, 1],
  "+": [0, 0, 1.2],
  "=": [0, 0, 1.2],
  "-": [0, 0, 1 / 1.2],
};

/** @implements {View} */
export class SpaceView {
  camera = new OrbitCamera();
  /** How long the next frame may take. A picture that has been at rest gets all that it needs. */
  budget = Infinity;
  /** The milliseconds that recent frames took, scaled to a density of 1. */
  cost = 2;

  /** @param {() => void} requestDraw */
  constructor(requestDraw) {
    this.requestDraw = requestDraw;
  }

  /** @type {View["setScene"]} */
  setScene(scene, ghosts) {
    const { camera } = this;
    const restart = JSON.stringify(scene.camera) !== JSON.stringify(this.scenes?.[0].camera);
    this.scenes = [scene, ...ghosts];
    this.floors = floorsAmong(scene.shapes);
    if (restart) camera.home = { ...HOME, ...scene.camera };
    if (restart || !this.rect) return this.reset();

    this.budget = BUDGET_MS.answering;
    // A slider leaves the camera and the ground alone unless the new motion needs more room.
    const { points, ground } = outlineOfScenes(this.scenes);
    this.ground = camera.home.grid ?? Math.min(this.ground, ground);
    const zoomedByReader = camera.zoom !== camera.home.zoom;
    if (!zoomedByReader && !camera.contains(points, this.rect)) this.frame(points);
  }

  reset() {
    const { points, ground } = outlineOfScenes(this.scenes);
    this.ground = this.camera.home.grid ?? ground;
    Object.assign(this.camera, this.camera.home);
    this.frame(points);
  }

  /** Frame the points, with the ground under them and the world's axes if those are near. */
  frame(points) {
    const { centre, radius } = boundsOfPoints(points);
    if (Math.abs(centre[1] - this.ground) < 4 * radius)
      points.push(centre[0], this.ground, centre[2]);
    const originIsNear = Math.hypot(...centre) < 2.5 * radius;
    if (originIsNear) points.push(0, 0, 0);
    const bounds = boundsOfPoints(points);
    const tip = (AXIS_LENGTH * bounds.radius) / Math.max(this.camera.home.zoom, 1);
    if (originIsNear) points.push(tip, 0, 0, 0, tip, 0, 0, 0, tip);
    this.camera.frame(points, bounds);
  }

  /** @type {View["draw"]} */
  draw(frame, rect) {
    const { context, time, theme } = frame;
    if (rect.width < 1 || rect.height < 1) return;
    const { camera } = this;
    const started = performance.now();
    const density = clamp(Math.round(2 * Math.sqrt(this.budget / this.cost)) / 2, 1, FULL_DENSITY);
    // On a dark page the view is a little lighter, or shadows could not show.
    const backdrop = mixPixels(parseColor(theme.background), 0xffffff, theme.dark ? 24 : 0);
    this.rect = rect;
    camera.aim();
    const [columns, rows] = [rect.width, rect.height].map((side) => Math.round(side * density));
    const focal = camera.focal(rect) * camera.zoom * density;
    raster.begin(columns, rows, focal, camera.distance / 100, backdrop);
    raster.color = mixPixels(backdrop, 0, theme.dark ? 170 : 42);
    const guides = new SpaceGuides(frame, rect, camera);
    this.drawScenes(guides, time);
    raster.show(context, rect);
    for (const draw of guides.overlay) draw();

    // Small steps, so that one hiccup does not count as a slow computer.
    this.cost *= performance.now() - started > this.cost * density ** 2 ? 1.05 : 0.95;
    this.budget = BUDGET_MS.playing;
    clearTimeout(this.sharpening);
    this.sharpening = setTimeout(() => {
      this.budget = Infinity;
      if (density < FULL_DENSITY) this.requestDraw();
    }, AT_REST_MS);
  }

  /** @type {(guides: SpaceGuides, time: number) => void} */
  drawScenes(guides, time) {
    const { camera, ground } = this;
    const layers = this.scenes.map((scene, index) => {
      const now = new Instant(scene.t, time);
      const bodies = scene.shapes.map((shape) => new SpaceBody(shape, now.sample));
      return { scene, bodies, now, ghost: index > 0 };
    });
    const solids = layers[0].bodies;
    castShadows(solids, { point: [0, ground, 0], normal: [0, 1, 0] }, camera, PAINT.BACKDROP);
    const tops = solids.map((body) => paintBody(body, camera, PAINT.SOLID));
    for (const floor of solids.filter(({ shape }) => this.floors.includes(shape))) {
      const above = solids.filter((body) => body !== floor && body.mayShade(floor));
      castShadows(above, floor.top(), camera, PAINT.SHADOW);
    }
    guides.grid(ground);
    for (const { scene, bodies, now, ghost } of layers.reverse()) {
      if (ghost) for (const body of bodies) paintBody(body, camera, PAINT.GHOST);
      for (const curve of scene.curves) guides.curve(curve, now.sample, ghost);
      for (const arrow of scene.arrows) guides.arrow(arrow, now, ghost);
    }
    guides.worldAxes();
    solids.forEach((body, index) => guides.annotate(body, tops[index]));
  }

  pointerDown(x, y) {
    const { azimuth, elevation } = this.camera;
    this.anglesBeforeDrag = { azimuth, elevation };
    this.pointer = { x, y };
    return true;
  }

  pointerMove(x, y) {
    if (!this.pointer) return;
    const [across, down] = [x - this.pointer.x, y - this.pointer.y];
    this.camera.move(-across * RADIANS_PER_PIXEL, down * RADIANS_PER_PIXEL);
    this.pointer = { x, y };
  }

  pointerUp() {
    this.pointer = undefined;
  }

  /** A touch has turned out to be a scroll or a pinch, so its first pixels must not orbit. */
  cancelDrag() {
    if (this.pointer) Object.assign(this.camera, this.anglesBeforeDrag);
    this.pointerUp();
  }

  /** @type {(event: TouchEvent) => boolean} Whether there are two fingers, which then zoom. */
  pinch({ type, targetTouches: [one, other] }) {
    if (!other) return false;
    const gap = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    this.cancelDrag();
    if (type === "touchmove" && this.lastGap) this.camera.move(0, 0, gap / this.lastGap);
    this.lastGap = gap;
    return true;
  }

  wheel(deltaY) {
    this.camera.move(0, 0, Math.exp(-clamp(deltaY, -150, 150) / 600));
  }

  key(key) {
    if (key in CAMERA_KEYS) this.camera.move(...CAMERA_KEYS[key]);
    if (key === "0") this.reset();
    return key === "0" || key in CAMERA_KEYS;
  }
}

/** The boxes and upright cylinders with the largest tops, which catch the others' shadows. */
function floorsAmong(shapes) {
  const isFlat = ({ shape, placement }) =>
    shape.kind === "box" || (shape.kind === "cylinder" && Math.abs(placement[1]) > 0.75);
  const flat = shapes.map((shape) => new SpaceBody(shape, 0)).filter(isFlat);
  const footprint = ({ size, placement }) =>
    size[1] * size[2] * Math.abs(placement[1]) +
    size[0] * size[2] * Math.abs(placement[4]) +
    size[0] * size[1] * Math.abs(placement[7]);
  flat.sort((a, b) => footprint(b) - footprint(a));
  return flat.slice(0, MOST_FLOORS).map(({ shape }) => shape);
}
