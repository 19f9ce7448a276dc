// Lights bodies and casts their shadows.
//
// Shadows fall straight down, so that each marks the spot under its body. A shadow is the body's
// own mesh flattened on to the ground, or on to the top of a box that serves as a floor.

import { POINT, mixPixels, packPixel } from "./raster.js";

/** A ramp runs from black, through the body's colour at this index, to white at twice it. */
const FULL_TONE = 255;

export class BodyPainter {
  /**
   * @param {import("./raster.js").Raster} raster
   * @param {import("./camera.js").OrbitCamera} camera
   */
  constructor(raster, camera) {
    this.raster = raster;
    this.camera = camera;
    /** The current body's placement as the eye sees it. */
    this.eyePlacement = new Float64Array(12);
    /** A vertex's height above the current floor is floor · (x, y, z, 1) in the world. */
    this.floor = new Float64Array(4);
    this.ramp = new Int32Array(2 * FULL_TONE + 2);
    this.stripeRamp = new Int32Array(2 * FULL_TONE + 2);
  }

  /** Draw a posed body, solid or as a ghost. */
  draw(body, paint) {
    const { raster } = this;
    const { color, mesh } = body.shape;
    this.transform(body);
    this.light(body);
    this.fillRamp(this.ramp, packPixel(color[0], color[1], color[2]));
    if (mesh.stripe) {
      const isDark = 0.3 * color[0] + 0.6 * color[1] + 0.1 * color[2] < 130;
      this.fillRamp(this.stripeRamp, isDark ? packPixel(250, 250, 250) : packPixel(30, 30, 30));
    }
    raster.paint = paint;
    this.fillMesh(body, POINT.DEPTH);
  }

  /** Take the level plane at `height` as the floor. Returns whether the eye is above it. */
  useGround(height) {
    this.floor.set([0, 1, 0, -height]);
    return this.eyeIsAboveFloor();
  }

  /** Take the face of a posed box that looks most nearly up as the floor. */
  useTopOf(box) {
    const { placement, size } = box;
    let axis = 0;
    for (let other = 1; other < 3; other++) {
      if (Math.abs(placement[3 * other + 1]) > Math.abs(placement[3 * axis + 1])) axis = other;
    }
    const upward = placement[3 * axis + 1];
    const along = size[axis] * (Math.sign(upward) / 2 + (axis === 0 ? 0.5 : 0));
    this.floor[3] = -along / upward;
    for (let i = 0; i < 3; i++) {
      this.floor[i] = placement[3 * axis + i] / upward;
      this.floor[3] -= this.floor[i] * placement[9 + i];
    }
    return this.eyeIsAboveFloor();
  }

  eyeIsAboveFloor() {
    const { target, view, distance } = this.camera;
    let height = this.floor[3];
    for (let i = 0; i < 3; i++) height += this.floor[i] * (target[i] - distance * view[8 + i]);
    return height > 0;
  }

  /** Draw the shadow of a posed body on the floor in use. */
  castShadow(body, paint) {
    const { raster, floor } = this;
    const { view } = this.camera;
    const { placement } = body;
    const end = this.transform(body);
    const { points } = raster;
    // The floor's equation, in the eye's axes.
    const perX = floor[0] * view[0] + floor[1] * view[1] + floor[2] * view[2];
    const perY = floor[0] * view[4] + floor[1] * view[5] + floor[2] * view[6];
    const perDepth = floor[0] * view[8] + floor[1] * view[9] + floor[2] * view[10];
    const atEye = floor[3] - perX * view[3] - perY * view[7] - perDepth * view[11];
    // A body whose top is flush with the floor casts nothing on it.
    const flush = 1e-5 * (this.camera.radius + Math.abs(placement[10]));
    for (let at = POINT.FIRST; at < end; at += POINT.SIZE) {
      const height = perX * points[at] + perY * points[at + 1] + perDepth * points[at + 2] + atEye;
      points[at + POINT.Y] -= height * view[5];
      points[at + POINT.DEPTH] -= height * view[9];
      points[at + POINT.HEIGHT] = height - flush;
      raster.project(at);
    }
    raster.paint = paint;
    this.fillMesh(body, POINT.HEIGHT);
  }

  /** Put the body's vertices in the raster, in the eye's axes. Returns where they end. */
  transform(body) {
    const { eyePlacement } = this;
    const { view } = this.camera;
    const { placement, shape } = body;
    for (let at = 0; at < 12; at++) {
      const [row, eye] = [at - (at % 3), 4 * (at % 3)];
      eyePlacement[at] = row < 9 ? 0 : view[eye + 3];
      for (let j = 0; j < 3; j++) eyePlacement[at] += view[eye + j] * placement[row + j];
    }
    const points = this.raster.reserve(shape.mesh.vertices.length / 3);
    return body.placeMesh(shape.mesh, eyePlacement, points, POINT.FIRST, POINT.SIZE);
  }

  /** Give each transformed vertex its tone and its place on screen. The lamps move with the eye. */
  light(body) {
    const { eyePlacement, raster } = this;
    const { points } = raster;
    const { size } = body;
    const { specular, kind, mesh } = body.shape;
    const { normals } = mesh;
    // Stretching a surface squashes its normals.
    const perX = size[1] * size[2];
    const perY = size[0] * size[2];
    const perZ = size[0] * size[1];
    let left = Infinity;
    let right = -Infinity;
    let top = Infinity;
    for (let i = 0, at = POINT.FIRST; i < normals.length; i += 3, at += POINT.SIZE) {
      const a = normals[i] * perX;
      const b = normals[i + 1] * perY;
      const c = normals[i + 2] * perZ;
      const x = a * eyePlacement[0] + b * eyePlacement[3] + c * eyePlacement[6];
      const y = a * eyePlacement[1] + b * eyePlacement[4] + c * eyePlacement[7];
      const z = a * eyePlacement[2] + b * eyePlacement[5] + c * eyePlacement[8];
      let scale = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
      // CAD files wind their faces either way, so light whichever side the eye sees.
      if (kind === "dxf" && x * points[at] + y * points[at + 1] + z * points[at + 2] > 0)
        scale = -scale;
      const headlamp = Math.max(0, -z * scale);
      const keyLamp = Math.max(0, (-0.36 * x + 0.72 * y - 0.59 * z) * scale);
      const mirrored = Math.max(0, (-0.2 * x + 0.4 * y - 0.894 * z) * scale);
      // A broad sheen and a mirrored sky show on flat faces, which seldom catch the narrow glint.
      const sky = Math.max(0, y * scale);
      const sheen = mirrored * mirrored * mirrored * mirrored;
      const glint = sheen * sheen * sheen;
      const shine =
        specular * (0.24 * sky * sky + 0.27 * sheen + 0.85 * glint * glint * glint * glint);
      const tone = 0.46 + 0.24 * headlamp + 0.42 * keyLamp + shine;
      points[at + POINT.TONE] = FULL_TONE * Math.min(tone, 2);
      raster.project(at);
      if (points[at + POINT.COLUMN] < left) left = points[at + POINT.COLUMN];
      if (points[at + POINT.COLUMN] > right) right = points[at + POINT.COLUMN];
      if (points[at + POINT.ROW] < top) top = points[at + POINT.ROW];
    }
    body.labelAt[0] = (left + right) / 2;
    body.labelAt[1] = top;
  }

  fillRamp(ramp, color) {
    for (let i = 0; i <= FULL_TONE; i++) {
      ramp[i] = mixPixels(0, color, i);
      ramp[FULL_TONE + 1 + i] = mixPixels(color, 0xffffff, i);
    }
  }

  fillMesh(body, clipField) {
    const { raster } = this;
    const { triangles, stripe } = body.shape.mesh;
    const { FIRST, SIZE } = POINT;
    raster.twoSided = body.shape.kind === "dxf";
    raster.ramp = this.ramp;
    for (let i = 0; i < triangles.length; i += 3) {
      if (stripe) raster.ramp = stripe[i / 3] ? this.stripeRamp : this.ramp;
      const a = FIRST + SIZE * triangles[i];
      const b = FIRST + SIZE * triangles[i + 1];
      raster.triangle(a, b, FIRST + SIZE * triangles[i + 2], clipField);
    }
  }
}
