// The 3D view: shapes and curves over a ground grid, seen through a camera that the reader moves.

import { Instant } from "../instant.js";
import { clamp } from "../numbers.js";
import { SpaceBody } from "./body.js";
import { boundsOfPoints, HOME, OrbitCamera } from "./camera.js";
import { AXIS_LENGTH, SpaceGuides } from "./guides.js";
import { outlineOfLayers } from "./outline.js";
import { BodyPainter } from "./painter.js";
import { mixPixels, PAINT, parseColor, Raster } from "./raster.js";

/** @import {Rect, View} from "../types.js" */

/** Raster pixels along one CSS pixel. A slow computer uses fewer while the picture moves. */
const FULL_DENSITY = 2;
const FRAME_BUDGET_MS = 9;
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
  /** @param {() => void} requestDraw */
  constructor(requestDraw) {
    this.raster = Raster.shared();
    this.camera = new OrbitCamera();
    this.painter = new BodyPainter(this.raster, this.camera);
    this.guides = new SpaceGuides(this.raster, this.camera);
    /** @type {Rect | undefined} Where the view was last drawn. */
    this.rect = undefined;
    this.requestDraw = requestDraw;
    /** The density that recent frames have had time for. */
    this.affordable = FULL_DENSITY;
  }

  /** @type {View["setScene"]} */
  setScene(scene, ghosts) {
    const { camera } = this;
    const bodiesOf = ({ shapes }) => shapes.map((shape) => new SpaceBody(shape));
    const restart = JSON.stringify(scene.camera) !== JSON.stringify(this.scene?.camera);
    this.scene = scene;
    this.layers = [scene, ...ghosts].map((each) => ({ scene: each, bodies: bodiesOf(each) }));
    this.bodies = this.layers[0].bodies;
    this.floors = floorsAmong(this.bodies);
    if (restart) camera.home = { ...HOME, ...scene.camera };
    if (restart || !this.rect) return this.reset();

    this.answering = true; // The frame that answers a slider is coarser, to come sooner.
    // A slider leaves the camera and the ground alone unless the new motion needs more room.
    const { points, ground } = outlineOfLayers(this.layers);
    this.ground = scene.camera.grid ?? Math.min(this.ground, ground);
    const zoomedByReader = camera.zoom !== camera.home.zoom;
    if (!zoomedByReader && !camera.contains(points, this.rect)) this.frame(points);
  }

  reset() {
    const { points, ground } = outlineOfLayers(this.layers);
    this.ground = this.scene.camera.grid ?? ground;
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
    const { raster, camera, guides } = this;
    const started = performance.now();
    const moving = this.sharpening ? Math.round(2 * this.affordable) / 2 : FULL_DENSITY;
    const density = this.answering ? Math.max(1, this.affordable - 0.5) : moving;
    // On a dark page the view is a little lighter, or shadows could not show.
    const backdrop = mixPixels(parseColor(theme.background), 0xffffff, theme.dark ? 24 : 0);
    this.rect = rect;
    camera.aim();
    raster.begin(
      Math.round(rect.width * density),
      Math.round(rect.height * density),
      camera.focal(rect) * camera.zoom * density,
      camera.distance / 100,
      backdrop,
    );
    guides.begin(frame, rect);
    const layers = this.layers.map((layer, index) => {
      const now = new Instant(layer.scene.t, time);
      for (const body of layer.bodies) body.pose(now.sample);
      return { ...layer, now, ghost: index > 0 };
    });
    this.drawSolids(mixPixels(backdrop, 0, theme.dark ? 170 : 42));
    for (const { scene, bodies, now, ghost } of layers.reverse()) {
      if (ghost) for (const body of bodies) this.painter.draw(body, PAINT.GHOST);
      for (const curve of scene.curves) guides.curve(curve, now.sample, ghost);
      for (const arrow of scene.arrows) guides.arrow(arrow, now, ghost);
    }
    guides.worldAxes();
    for (const body of this.bodies) guides.annotate(body);
    raster.show(context, rect);
    for (const draw of guides.overlay) draw();

    // Small steps, so that one hiccup does not count as a slow computer.
    const step = performance.now() - started > FRAME_BUDGET_MS ? -0.06 : 0.01;
    this.affordable = clamp(this.affordable + step, 1, FULL_DENSITY);
    this.answering = false;
    clearTimeout(this.sharpening);
    this.sharpening = setTimeout(() => {
      this.sharpening = 0;
      if (density < FULL_DENSITY) this.requestDraw();
    }, AT_REST_MS);
  }

  /** @param {number} groundShadow A packed colour. */
  drawSolids(groundShadow) {
    const { raster, painter, bodies, floors } = this;
    if (painter.useGround(this.ground)) {
      raster.color = groundShadow;
      for (const body of bodies) painter.castShadow(body, PAINT.BACKDROP);
    }
    for (const body of bodies) painter.draw(body, PAINT.SOLID);
    for (const floor of floors) {
      if (!painter.useTopOf(floor)) continue;
      for (const body of bodies) {
        if (body !== floor && body.mayShade(floor)) painter.castShadow(body, PAINT.SHADOW);
      }
    }
    this.guides.grid(this.ground);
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
    this.camera.orbit(-across * RADIANS_PER_PIXEL, down * RADIANS_PER_PIXEL);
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
    if (type === "touchmove" && this.lastGap) this.camera.magnify(gap / this.lastGap);
    this.lastGap = gap;
    return true;
  }

  wheel(deltaY) {
    this.camera.magnify(Math.exp(-clamp(deltaY, -150, 150) / 600));
  }

  key(key) {
    const [azimuth, elevation, zoom] = CAMERA_KEYS[key] ?? [0, 0, 1];
    this.camera.orbit(azimuth, elevation);
    this.camera.magnify(zoom);
    if (key === "0") this.reset();
    return key === "0" || key in CAMERA_KEYS;
  }
}

/**
 * The boxes and upright cylinders with the largest tops, which catch the others' shadows.
 * @param {SpaceBody[]} bodies
 */
function floorsAmong(bodies) {
  for (const body of bodies) body.pose(0);
  const flat = bodies.filter(
    ({ shape, placement }) =>
      shape.kind === "box" || (shape.kind === "cylinder" && Math.abs(placement[1]) > 0.75),
  );
  const footprint = ({ size, placement }) =>
    size[1] * size[2] * Math.abs(placement[1]) +
    size[0] * size[2] * Math.abs(placement[4]) +
    size[0] * size[1] * Math.abs(placement[7]);
  return flat.sort((a, b) => footprint(b) - footprint(a)).slice(0, MOST_FLOORS);
}
