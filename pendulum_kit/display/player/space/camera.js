// A perspective camera that orbits a target, with y up.

import { clamp } from "../numbers.js";
import { compose, translation } from "./affine.js";

/** The eye's distance in scene radii; a smaller number exaggerates the perspective. */
const EYE_DISTANCE = 4.5;
/** The part of the view's width or height that a newly framed scene fills. */
const FRAME_FILL = 0.86;

export const HOME = { azimuth: 0.55, elevation: 0.38, zoom: 1 };

export class OrbitCamera {
  home = HOME;

  get distance() {
    return EYE_DISTANCE * this.radius;
  }

  /** Change the azimuth and the elevation, and multiply the zoom. */
  move(across, up, factor = 1) {
    this.azimuth += across;
    this.elevation = clamp(this.elevation + up, -Math.PI / 2, Math.PI / 2);
    this.zoom = clamp(this.zoom * factor, this.home.zoom / 10, this.home.zoom * 40);
  }

  /** The focal length, in the units of `rect`, at a zoom of 1. */
  focal({ width, height }) {
    const [across, up] = this.framed.map((half) => 2 * Math.max(half, this.radius / 20));
    return FRAME_FILL * Math.min(width / across, height / up) * this.distance;
  }

  /** Set `view`, the map from the world to right, up and ahead. At azimuth 0 the eye is on +z. */
  aim({ azimuth, elevation } = this) {
    const [sinA, cosA] = [Math.sin(azimuth), Math.cos(azimuth)];
    const [sinE, cosE] = [Math.sin(elevation), Math.cos(elevation)];
    const swing = [cosA, 0, -sinA, 0, 1, 0, -sinA, 0, -cosA, 0, 0, 0];
    const tilt = [1, 0, 0, 0, cosE, -sinE, 0, sinE, cosE, 0, 0, this.distance];
    this.view = compose(compose(tilt, swing), translation(this.target.map((part) => -part)));
  }

  /**
   * Centre the points in the picture as seen from home, and fill it with them.
   * @param {number[]} points flat x, y, z
   * @param {{centre: number[], radius: number}} bounds
   */
  frame(points, { centre, radius }) {
    Object.assign(this, { target: centre, radius });
    const [right, up] = this.outline(points).centre;
    const { view } = this;
    this.target = centre.map((part, i) => part + right * view[3 * i] + up * view[3 * i + 1]);
    /** How far the framed scene reaches sideways and up or down, in metres at the target. */
    this.framed = this.outline(points).reach;
  }

  /** Whether all the points are in the picture as seen from home. */
  contains(points, rect) {
    const [across, up] = this.outline(points).reach;
    const perMetre = (2 * this.focal(rect) * Math.min(this.home.zoom, 1)) / this.distance;
    return across * perMetre <= rect.width && up * perMetre <= rect.height;
  }

  /** The bounds of the points as seen from home, in metres at the target. */
  outline(points) {
    this.aim(this.home);
    const { view, distance } = this;
    const seen = points.slice();
    for (let i = 0; i < points.length; i += 3) {
      const [x, y, z] = [points[i], points[i + 1], points[i + 2]];
      const depth = view[2] * x + view[5] * y + view[8] * z + view[11];
      const scale = distance / Math.max(depth, distance * 1e-6);
      seen[i] = scale * (view[0] * x + view[6] * z + view[9]);
      seen[i + 1] = scale * (view[1] * x + view[4] * y + view[7] * z + view[10]);
    }
    return boundsOfPoints(seen);
  }
}

/** The box around flat x, y, z points: its lowest corner, its centre and its size. */
export function boundsOfPoints(points) {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < points.length; i++) {
    if (points[i] < low[i % 3]) low[i % 3] = points[i];
    if (points[i] > high[i % 3]) high[i % 3] = points[i];
  }
  const centre = low.map((value, axis) => (value + high[axis]) / 2);
  const radius = Math.hypot(...low.map((value, axis) => high[axis] - value)) / 2 || 1;
  return { low, centre, radius, reach: low.map((value, axis) => Math.max(-value, high[axis])) };
}
