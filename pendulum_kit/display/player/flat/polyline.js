// Long curves with as few points as the eye allows: stroking them is most of a new plot's cost.

/** How far a curve may stray from a segment's first heading before a corner is drawn. */
const TOLERANCE_PIXELS = 0.5;
/** Canvases misdraw, or take seconds to dash, a line that ends much further away than this. */
export const FAR_PIXELS = 2e4;

/**
 * Adds a curve to the path, except for its gaps and the points that make no visible difference.
 * @param {CanvasRenderingContext2D} context
 * @param {number} count
 * @param {(index: number) => [number, number]} pixelAt Not finite in a gap.
 */
export function traceCurve(context, count, pixelAt) {
  // The segment that is not yet drawn: its ends, and the unit vector along which it set out.
  let [start, end, heading] = [];
  for (let index = 0; index <= count; index++) {
    const pixel = index < count ? pixelAt(index) : [NaN, NaN];
    const excess = (Math.abs(pixel[0]) + Math.abs(pixel[1])) / FAR_PIXELS;
    const [x, y] = excess > 1 ? [pixel[0] / excess, pixel[1] / excess] : pixel;
    if (!Number.isFinite(excess)) {
      if (heading) context.lineTo(...end);
      end = heading = undefined;
      continue;
    }
    if (end) {
      const [dx, dy] = [x - end[0], y - end[1]];
      const aside = heading ? (x - start[0]) * heading[1] - (y - start[1]) * heading[0] : Infinity;
      if (!(Math.abs(aside) < TOLERANCE_PIXELS && dx * heading[0] + dy * heading[1] >= 0)) {
        const length = Math.sqrt(dx * dx + dy * dy);
        if (length < TOLERANCE_PIXELS && index < count - 1) continue;
        if (heading) context.lineTo(...end);
        [start, heading] = [end, [dx / length, dy / length]];
      }
    } else context.moveTo(x, y);
    end = [x, y];
  }
}
