// A few points that outline all that a scene does in 3D, for the camera to frame.

import { clamp } from "../numbers.js";
import { boundsOfPoints } from "./camera.js";

/** @import {Scene} from "../types.js" */
/** @import {SpaceBody} from "./body.js" */

/** How far from the scene's centre, in its radii, the camera makes room for a ghost. */
const GHOST_REACH = 3;
/** Fractions of a run. Steps of the golden ratio cannot fall in time with a periodic motion. */
const SHARES = [1, ...Array.from({ length: 80 }, (_, index) => (index * 0.618034) % 1)];
const PARTS = [-2, -1, 0, 1, 2];
const PROBE_DIRECTIONS = PARTS.flatMap((x) => PARTS.flatMap((y) => PARTS.map((z) => [x, y, z])));

/** @type {WeakMap<object, object>} */
const outermostOfMesh = new WeakMap();

/**
 * @param {{scene: Scene, bodies: SpaceBody[]}[]} layers The scene, then its ghosts.
 * @returns {{points: number[], ground: number}} Flat x, y, z, and a height below the scene.
 */
export function outlineOfLayers([own, ...ghosts]) {
  const points = outlineOf(own);
  if (!points.length) points.push(0, 0, 0);
  const { low, centre, radius } = boundsOfPoints(points);
  // A ghost that flies off must not shrink the real motion to a speck.
  const reach = GHOST_REACH * radius;
  ghosts.flatMap(outlineOf).forEach((value, index) => {
    const middle = centre[index % 3];
    points.push(clamp(value, middle - reach, middle + reach));
  });
  return { points, ground: Math.min(0, low[1]) };
}

/**
 * @param {{scene: Scene, bodies: SpaceBody[]}} layer
 * @returns {number[]} Flat x, y, z.
 */
function outlineOf({ scene, bodies }) {
  const points = [];
  const add = (x, y, z) => {
    if (Number.isFinite(x + y + z)) points.push(x, y, z);
  };
  const samples = new Set(SHARES.map((share) => Math.round(share * (scene.t.length - 1))));
  for (const body of bodies) {
    const { position, rotation, size } = body.shape;
    const isStill = position.length === 3 && rotation.length === 4 && size.length === 6;
    for (const sample of isStill ? [0] : samples) {
      body.pose(sample);
      body.placeMesh(outermost(body.shape.mesh), body.placement, points, points.length, 3);
    }
  }
  for (const { points: curve } of scene.curves) {
    for (let at = 0; at < curve.length; at += 3) add(curve[at], curve[at + 1], curve[at + 2]);
  }
  for (const { at, shift } of scene.arrows) {
    for (const sample of samples) {
      const [x, y, z, dx, dy, dz] = [...at, ...shift].map((track) => track[sample] ?? track);
      add(x, y, z);
      add(x + dx, y + dy, z + dz);
    }
  }
  return points;
}

/**
 * @param {SpaceBody["shape"]["mesh"]} mesh
 * @returns {object} A mesh of the few vertices that stick out furthest in some direction.
 */
function outermost(mesh) {
  if (!outermostOfMesh.has(mesh)) {
    const { vertices, spine } = mesh;
    const points = spine ? vertices.map((value, i) => value / 9 + spine[i]) : vertices;
    const furthestAlong = ([x, y, z]) => {
      let [best, furthest] = [0, -Infinity];
      for (let i = 0; i < points.length; i += 3) {
        const reach = x * points[i] + y * points[i + 1] + z * points[i + 2];
        if (reach > furthest) [best, furthest] = [i, reach];
      }
      return best;
    };
    const found = [...new Set(PROBE_DIRECTIONS.map(furthestAlong))];
    const pick = (rows) => rows && found.flatMap((i) => [...rows.subarray(i, i + 3)]);
    outermostOfMesh.set(mesh, { vertices: pick(vertices), spine: pick(spine) });
  }
  return outermostOfMesh.get(mesh);
}
