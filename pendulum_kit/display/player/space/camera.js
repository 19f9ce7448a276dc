// A perspective camera that orbits a target, with y up.

import { clamp } from "../numbers.js";

/** The eye's distance in scene radii; a smaller number exaggerates the perspective. */
const EYE_DISTANCE = 4.5;
/** The part of the view's width or height that a newly framed scene fills. */
const FRAME_FILL = 0.86;

export const HOME = { azimuth: 0.55, elevation: 0.38, zoom: 1 };

export class OrbitCamera {
  home = HOME;
  target = new Float64Array(3);
  radius = 1;
  /** Half the framed scene's width and height, measured at the target. */
  halfWidth = 1;
  halfHeight = 1;
  /** World to eye: three rows (right, up, ahead) of three factors and a constant. */
  view = new Float64Array(12);

  get distance() {
    return EYE_DISTANCE * this.radius;
  }

  orbit(azimuthChange, elevationChange) {
    this.azimuth += azimuthChange;
    this.elevation = clamp(this.elevation + elevationChange, -Math.PI / 2, Math.PI / 2);
  }

  magnify(factor) {
    const { zoom } = this.home;
    this.zoom = clamp(this.zoom * factor, zoom / 10, zoom * 40);
  }

  /** The focal length, in the units of `rect`, at a zoom of 1. */
  focal(rect) {
    const perMetre = Math.min(rect.width / this.halfWidth, rect.height / this.halfHeight) / 2;
    return FRAME_FILL * perMetre * this.distance;
  }

  /** Fill in `view` for the direction in `angles`. At azimuth 0 the eye is on the +z side. */
  aim(angles = this) {
    const { view, target } = this;
    const sinA = Math.sin(angles.azimuth);
    const cosA = Math.cos(angles.azimuth);
    const sinE = Math.sin(angles.elevation);
    const cosE = Math.cos(angles.elevation);
    const right = [cosA, 0, -sinA];
    const up = [-sinE * sinA, cosE, -sinE * cosA];
    const ahead = [-cosE * sinA, -sinE, -cosE * cosA];
    view.set([...right, 0, ...up, 0, ...ahead, 0]);
    for (let row = 0; row < 12; row += 4) {
      view[row + 3] =
        -view[row] * target[0] - view[row + 1] * target[1] - view[row + 2] * target[2];
    }
    view[11] += this.distance;
  }

  /** Write the world point at `world[from]` into the raster's point at `at`. */
  place(raster, at, world, from) {
    const { view } = this;
    const [x, y, z] = [world[from], world[from + 1], world[from + 2]];
    for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
      raster.points[at + axis] =
        view[row] * x + view[row + 1] * y + view[row + 2] * z + view[row + 3];
    }
    raster.project(at);
  }

  /**
   * Centre the points in the picture as seen from home, and fill it with them.
   * @param {number[]} points flat x, y, z
   * @param {{centre: number[], radius: number}} bounds
   */
  frame(points, bounds) {
    this.radius = bounds.radius;
    this.target.set(bounds.centre);
    const { left, right, low, high } = this.outline(points);
    for (let axis = 0; axis < 3; axis++) {
      this.target[axis] +=
        (this.view[axis] * (left + right) + this.view[4 + axis] * (low + high)) / 2;
    }
    const centred = this.outline(points);
    const least = this.radius / 20;
    this.halfWidth = Math.max(-centred.left, centred.right, least);
    this.halfHeight = Math.max(-centred.low, centred.high, least);
  }

  /** Whether all the points are in the picture as seen from home. */
  contains(points, rect) {
    const { left, right, low, high } = this.outline(points);
    const perMetre = (2 * this.focal(rect) * Math.min(this.home.zoom, 1)) / this.distance;
    const wide = Math.max(-left, right) * perMetre;
    const tall = Math.max(-low, high) * perMetre;
    return wide <= rect.width && tall <= rect.height;
  }

  /** The rectangle that the points cover as seen from home, in metres at the target. */
  outline(points) {
    this.aim(this.home);
    const { view, distance } = this;
    const seen = new Float64Array(points.length);
    for (let i = 0; i < points.length; i += 3) {
      const [x, y, z] = [points[i], points[i + 1], points[i + 2]];
      const depth = view[8] * x + view[9] * y + view[10] * z + view[11];
      const scale = distance / Math.max(depth, distance * 1e-6);
      seen[i] = scale * (view[0] * x + view[2] * z + view[3]);
      seen[i + 1] = scale * (view[4] * x + view[5] * y + view[6] * z + view[7]);
    }
    const { low, high } = boundsOfPoints(seen);
    return { left: low[0], right: high[0], low: low[1], high: high[1] };
  }
}

/** The corners, the centre and the half diagonal of the box around flat x, y, z points. */
export function boundsOfPoints(points) {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < points.length; i++) {
    if (points[i] < low[i % 3]) low[i % 3] = points[i];
    if (points[i] > high[i % 3]) high[i % 3] = points[i];
  }
  const centre = low.map((value, axis) => (value + high[axis]) / 2);
  const radius = Math.hypot(...low.map((value, axis) => high[axis] - value)) / 2 || 1;
  return { low, high, centre, radius };
}
