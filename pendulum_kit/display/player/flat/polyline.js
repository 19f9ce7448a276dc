// Long curves with as few points as the eye allows: stroking them is most of a new plot's cost.

/** @typedef {[number, number]} Pixel */

/** How far a curve may stray from a segment's first heading before a corner is drawn. */
const TOLERANCE_PIXELS = 0.5;
/** Canvases misdraw, or take seconds to dash, a line that ends much further away than this. */
export const FAR_PIXELS = 2e4;

/**
 * Splits a curve at its gaps, and leaves out the points that make no visible difference.
 * @param {number} count
 * @param {(index: number) => Pixel} pixelAt Not finite in a gap.
 * @returns {Pixel[][]}
 */
export function visiblePolylines(count, pixelAt) {
  const polylines = [];
  let corners = [];
  /** @type {Pixel | undefined} The unit vector along which the last segment set out. */
  let heading;
  for (let index = 0; index < count; index++) {
    const pixel = pixelAt(index);
    const distance = Math.abs(pixel[0]) + Math.abs(pixel[1]);
    if (!Number.isFinite(distance)) {
      corners = [];
      heading = undefined;
      continue;
    }
    if (distance > FAR_PIXELS) {
      pixel[0] *= FAR_PIXELS / distance;
      pixel[1] *= FAR_PIXELS / distance;
    }
    const last = corners.length - 1;
    if (heading) {
      // The last segment is drawn on to this pixel, if that needs no corner.
      const [start, end] = [corners[last - 1], corners[last]];
      const aside = (pixel[0] - start[0]) * heading[1] - (pixel[1] - start[1]) * heading[0];
      const onward = (pixel[0] - end[0]) * heading[0] + (pixel[1] - end[1]) * heading[1];
      if (Math.abs(aside) < TOLERANCE_PIXELS && onward >= 0) {
        corners[last] = pixel;
        continue;
      }
    }
    if (last < 0) {
      polylines.push(corners);
    } else {
      const [dx, dy] = [pixel[0] - corners[last][0], pixel[1] - corners[last][1]];
      const length = Math.sqrt(dx * dx + dy * dy);
      if (length < TOLERANCE_PIXELS && index < count - 1) continue;
      heading = [dx / length, dy / length];
    }
    corners.push(pixel);
  }
  return polylines;
}
