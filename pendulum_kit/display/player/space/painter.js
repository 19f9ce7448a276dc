// Lights bodies and casts their shadows.
//
// Shadows fall straight down, so that each marks the spot under its body. A shadow is the body's
// own mesh flattened on to the ground, or on to the top of a box that serves as a floor.

import { compose, mapped } from "./affine.js";
import { POINT, mixPixels, packPixel, raster } from "./raster.js";

/** @import {SpaceBody} from "./body.js" */
/** @import {OrbitCamera} from "./camera.js" */

/** A ramp runs from black, through the body's colour at this index, to white at twice it. */
const FULL_TONE = 255;
/** Up to this width, a coarse sphere's outline is within half a pixel of the circle. */
const COARSE_PIXELS = 100;

/** @type {(body: SpaceBody, map: number[]) => Uint32Array} `map` leads to the eye's axes. */
function trianglesOf({ shape: { mesh }, size }, map) {
  const isSmall = Math.max(...size) * raster.focal < COARSE_PIXELS * map[11];
  return (isSmall && mesh.coarse) || mesh.triangles;
}

/** @type {(color: number) => Int32Array} */
function rampOf(color) {
  const ramp = new Int32Array(2 * FULL_TONE + 2);
  for (let i = 0; i <= FULL_TONE; i++) {
    ramp[i] = mixPixels(0, color, i);
    ramp[FULL_TONE + 1 + i] = mixPixels(color, 0xffffff, i);
  }
  return ramp;
}

/**
 * Draw a body, solid or as a ghost. The lamps move with the eye.
 * @type {(body: SpaceBody, camera: OrbitCamera, paint: number) => number[]} Its highest pixel.
 */
export function paintBody(body, camera, paint) {
  const { shape, size } = body;
  const { color, specular, mesh } = shape;
  const { normals } = mesh;
  const [map, points] = [compose(camera.view, body.placement), raster.reserve(mesh)];
  body.placeMesh(mesh, map, points, POINT.FIRST, POINT.SIZE);
  // CAD files wind their faces either way, so light whichever side the eye sees.
  const twoSided = shape.kind === "dxf";
  // Stretching a surface squashes its normals.
  const [perX, perY, perZ] = [size[1] * size[2], size[0] * size[2], size[0] * size[1]];
  let [left, right, top] = [Infinity, -Infinity, Infinity];
  for (let i = 0, at = POINT.FIRST; i < normals.length; i += 3, at += POINT.SIZE) {
    const a = normals[i] * perX;
    const b = normals[i + 1] * perY;
    const c = normals[i + 2] * perZ;
    const x = a * map[0] + b * map[3] + c * map[6];
    const y = a * map[1] + b * map[4] + c * map[7];
    const z = a * map[2] + b * map[5] + c * map[8];
    let scale = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
    if (twoSided && x * points[at] + y * points[at + 1] + z * points[at + 2] > 0) scale = -scale;
    const headlamp = Math.max(0, -z * scale);
    const keyLamp = Math.max(0, (-0.36 * x + 0.72 * y - 0.59 * z) * scale);
    const mirrored = Math.max(0, (-0.2 * x + 0.4 * y - 0.894 * z) * scale);
    // A broad sheen and a mirrored sky show on flat faces, which seldom catch the narrow glint.
    const sky = Math.max(0, y * scale);
    const sheen = mirrored * mirrored * mirrored * mirrored;
    const glint = sheen * sheen * sheen;
    const shine = 0.24 * sky * sky + 0.27 * sheen + 0.85 * glint * glint * glint * glint;
    const tone = 0.46 + 0.24 * headlamp + 0.42 * keyLamp + specular * shine;
    points[at + POINT.TONE] = FULL_TONE * Math.min(tone, 2);
    raster.project(at);
    if (points[at + POINT.COLUMN] < left) left = points[at + POINT.COLUMN];
    if (points[at + POINT.COLUMN] > right) right = points[at + POINT.COLUMN];
    if (points[at + POINT.ROW] < top) top = points[at + POINT.ROW];
  }
  const stripe = 0.3 * color[0] + 0.6 * color[1] + 0.1 * color[2] < 130 ? 0xfafafa : 0x1e1e1e;
  shape.ramps ??= [rampOf(packPixel(...color)), mesh.stripe && rampOf(stripe)];
  raster.mesh(shape, trianglesOf(body, map), paint);
  return [(left + right) / 2, top];
}

/**
 * @param {SpaceBody[]} bodies
 * @param {{point: number[], normal: number[]}} floor A plane. Its normal has a y of 1.
 * @param {OrbitCamera} camera
 * @param {number} paint
 */
export function castShadows(bodies, floor, { view, radius }, paint) {
  // A point's height above the floor, from its place in the eye's axes.
  const [perX, perY, perDepth] = mapped(view, floor.normal, 0);
  const [x, y, depth] = mapped(view, floor.point);
  const atEye = -perX * x - perY * y - perDepth * depth;
  for (const body of atEye > 0 ? bodies : []) {
    const { mesh } = body.shape;
    const [map, points] = [compose(view, body.placement), raster.reserve(mesh)];
    const end = body.placeMesh(mesh, map, points, POINT.FIRST, POINT.SIZE);
    // A body whose top is flush with the floor casts nothing on it.
    const flush = 1e-5 * (radius + Math.abs(body.placement[10]));
    for (let at = POINT.FIRST; at < end; at += POINT.SIZE) {
      const height = perX * points[at] + perY * points[at + 1] + perDepth * points[at + 2] + atEye;
      points[at + POINT.Y] -= height * view[4];
      points[at + POINT.DEPTH] -= height * view[5];
      points[at + POINT.TONE] = height - flush;
      raster.project(at);
    }
    raster.mesh(body.shape, trianglesOf(body, map), paint);
  }
}
