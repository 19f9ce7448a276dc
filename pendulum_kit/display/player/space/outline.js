// A few points that outline all that a scene does in 3D, for the camera to frame.

import { clamp } from "../numbers.js";
import { SpaceBody } from "./body.js";
import { boundsOfPoints } from "./camera.js";
import { BODY_AXIS } from "./guides.js";

/** @import {Scene} from "../types.js" */

/** How far from the scene's centre, in its radii, the camera makes room for a ghost. */
const GHOST_REACH = 3;
/** Fractions of a run. Steps of the golden ratio cannot fall in time with a periodic motion. */
const SHARES = [1, ...Array.from({ length: 40 }, (_, index) => (index * 0.618034) % 1)];
const PARTS = [-1, 0, 1];
const PROBE_DIRECTIONS = PARTS.flatMap((x) => PARTS.flatMap((y) => PARTS.map((z) => [x, y, z])));

/**
 * @param {Scene[]} scenes The scene, then its ghosts.
 * @returns {{points: number[], ground: number}} Flat x, y, z, and a height below the scene.
 */
export function outlineOfScenes([own, ...ghosts]) {
  const points = outlineOf(own);
  if (!points.length) points.push(0, 0, 0);
  const { low, centre, radius } = boundsOfPoints(points);
  for (const shape of own.shapes.filter(({ axes }) => axes)) {
    for (const sample of samplesOf(own)) {
      const { pose } = new SpaceBody(shape, sample);
      const tips = pose.slice(0, 9).map((part, i) => pose[9 + (i % 3)] + BODY_AXIS * radius * part);
      points.push(...tips);
    }
  }
  // A ghost that flies off must not shrink the real motion to a speck.
  const reach = GHOST_REACH * radius;
  ghosts.flatMap(outlineOf).forEach((value, index) => {
    const middle = centre[index % 3];
    points.push(clamp(value, middle - reach, middle + reach));
  });
  return { points, ground: Math.min(0, low[1]) };
}

/** @type {(scene: Scene) => Set<number>} */
function samplesOf({ t }) {
  return new Set(SHARES.map((share) => Math.round(share * (t.length - 1))));
}

/** @type {(scene: Scene) => number[]} Flat x, y, z. */
function outlineOf({ t, shapes, curves, arrows }) {
  const points = [];
  const add = (rows) => {
    for (let at = 0; at < rows.length; at += 3) {
      const [x, y, z] = [rows[at], rows[at + 1], rows[at + 2]];
      if (Number.isFinite(x + y + z)) points.push(x, y, z);
    }
  };
  const samples = samplesOf({ t });
  for (const shape of shapes) {
    const mesh = (shape.mesh.outermost ??= outermost(shape.mesh));
    const placed = new Float64Array(mesh.vertices.length);
    const isStill = shape.position.length + shape.rotation.length + shape.size.length === 3 + 4 + 6;
    for (const sample of isStill ? [0] : samples) {
      const body = new SpaceBody(shape, sample);
      body.placeMesh(mesh, body.placement, placed, 0, 3);
      add(placed);
    }
  }
  for (const curve of curves) add(curve.points);
  for (const { at, shift } of arrows) {
    for (const sample of samples) {
      const [x, y, z, dx, dy, dz] = [...at, ...shift].map((track) => track[sample] ?? track);
      add([x, y, z, x + dx, y + dy, z + dz]);
    }
  }
  return points;
}

/** @returns {object} A mesh of the few vertices of this one that stick out furthest somewhere. */
function outermost({ vertices, spine }) {
  const points = spine ? vertices.map((value, i) => value / 9 + spine[i]) : vertices;
  const furthestAlong = ([x, y, z]) => {
    let [best, furthest] = [0, -Infinity];
    for (let i = 0; i < points.length; i += 3) {
      const reach = x * points[i] + y * points[i + 1] + z * points[i + 2];
      if (reach > furthest) [best, furthest] = [i, reach];
    }
    return best;
  };
  const found = [...new Set(PROBE_DIRECTIONS.map(furthestAlong))].flatMap((i) => [i, i + 1, i + 2]);
  const pick = (rows) => rows && Float32Array.from(found, (i) => rows[i]);
  return { vertices: pick(vertices), spine: pick(spine) };
}
