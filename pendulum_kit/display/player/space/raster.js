// A z-buffer that fills triangles and lines into an image, so that 3D needs no WebGL.
//
// Corners are passed as offsets into one typed array, never as objects, so that drawing
// allocates nothing. The buffer holds 1 / depth: it is linear on screen, and 0 is far away.

/**
 * The fields of a point. X is to the right of the eye, Y up and DEPTH ahead. TONE is a place on
 * the colour ramp for a triangle, and opacity for a line. A shadow ends where HEIGHT is negative.
 */
export const POINT = Object.freeze({
  X: 0,
  Y: 1,
  DEPTH: 2,
  TONE: 3,
  HEIGHT: 4,
  COLUMN: 5,
  ROW: 6,
  NEARNESS: 7,
  SIZE: 8,
  FIRST: 32, // the four points before this one hold corners made by clipping
});

/** What a triangle does to the pixels that it covers. */
export const PAINT = Object.freeze({ SOLID: 0, GHOST: 1, SHADOW: 2, BACKDROP: 3 });

/** Pack a colour as it lies in an ImageData on a little-endian machine. */
export function packPixel(red, green, blue) {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

/** Pack a colour that is written as `#rrggbb`. */
export function parseColor(hex) {
  return packPixel(...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
}

/** Blend two packed colours; `part` runs from 0 (all `under`) to 256 (all `over`). */
export function mixPixels(under, over, part) {
  const rest = 256 - part;
  const redBlue = (Math.imul(under & 0xff00ff, rest) + Math.imul(over & 0xff00ff, part)) >> 8;
  const green = ((under & 0xff00) * rest + (over & 0xff00) * part) >> 8;
  return (255 << 24) | (redBlue & 0xff00ff) | (green & 0xff00);
}

export class Raster {
  /** Views draw one at a time, so one raster serves every player on the page. */
  static shared() {
    // Each player loads its own copy of this module; the source tells versions apart.
    const key = Symbol.for(String(Raster));
    return (globalThis[key] ??= new Raster());
  }

  constructor() {
    this.context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    this.image = new ImageData(1, 1);
    this.pixels = new Int32Array(1);
    this.nearness = new Float32Array(1);
    this.points = new Float64Array(POINT.FIRST + 2 * POINT.SIZE);
    this.width = this.height = 0;
    this.focal = this.near = 0.5;
    // How to draw; set these before calling triangle() or line().
    this.paint = PAINT.SOLID;
    this.twoSided = false;
    this.ramp = new Int32Array(1);
    this.color = 0;
    this.lineWidth = 0.5;
    this.dash = 0.5; // length of a dash in pixels, or 0
    this.travelled = 0.5; // pixels along the dashed line so far
    this.hiddenOpacity = 0.5; // of the parts of a line that lie behind a surface
  }

  /** Start a picture. `focal` is in pixels; nothing nearer than `near` metres is drawn. */
  begin(width, height, focal, near, background) {
    if (width > this.image.width || height > this.image.height) {
      const { canvas } = this.context;
      canvas.width = Math.max(width, this.image.width);
      canvas.height = Math.max(height, this.image.height);
      this.image = new ImageData(canvas.width, canvas.height);
      this.pixels = new Int32Array(this.image.data.buffer);
      this.nearness = new Float32Array(this.pixels.length);
    }
    this.width = width;
    this.height = height;
    this.focal = focal;
    this.near = near;
    for (let row = 0, start = 0; row < height; row++, start += this.image.width) {
      this.pixels.fill(background, start, start + width);
      this.nearness.fill(0, start, start + width);
    }
  }

  /** Copy the picture into `rect`. */
  show(context, rect) {
    const { width, height } = this;
    this.context.putImageData(this.image, 0, 0, 0, 0, width, height);
    const { canvas } = this.context;
    context.drawImage(canvas, 0, 0, width, height, rect.x, rect.y, rect.width, rect.height);
  }

  /** Make room for `count` points from POINT.FIRST on. */
  reserve(count) {
    const length = POINT.FIRST + count * POINT.SIZE;
    if (length > this.points.length) this.points = new Float64Array(length);
    return this.points;
  }

  /** Work out where on screen the point at `at` falls. */
  project(at) {
    const { points } = this;
    const nearness = 1 / points[at + POINT.DEPTH];
    points[at + POINT.COLUMN] = this.width / 2 + points[at + POINT.X] * nearness * this.focal;
    points[at + POINT.ROW] = this.height / 2 - points[at + POINT.Y] * nearness * this.focal;
    points[at + POINT.NEARNESS] = nearness;
  }

  /** Draw the part of a triangle where `field` is within its limit and that the eye can see. */
  triangle(a, b, c, field) {
    const { points } = this;
    const limit = field === POINT.DEPTH ? this.near : 0;
    const keepA = points[a + field] > limit;
    const keepB = points[b + field] > limit;
    const keepC = points[c + field] > limit;
    if (keepA && keepB && keepC) return this.finishClipping(a, b, c, field);
    if (!keepA && !keepB && !keepC) return;
    if (!keepA || keepC) return this.triangle(b, c, a, field); // turn until a is in and c is out
    const spare = field === POINT.DEPTH ? 0 : 2 * POINT.SIZE;
    const last = this.clipEdge(a, c, field, spare);
    const middle = this.clipEdge(keepB ? b : a, keepB ? c : b, field, spare + POINT.SIZE);
    if (keepB) this.finishClipping(a, b, middle, field);
    this.finishClipping(a, middle, last, field);
  }

  /** A shadow has been clipped at its floor, and must still be clipped in front of the eye. */
  finishClipping(a, b, c, field) {
    if (field === POINT.DEPTH) this.fill(a, b, c);
    else this.triangle(a, b, c, POINT.DEPTH);
  }

  /** Put at `into` the point between `kept` and `lost` where `field` meets its limit. */
  clipEdge(kept, lost, field, into) {
    const { points } = this;
    const limit = field === POINT.DEPTH ? this.near : 0;
    const part = (limit - points[kept + field]) / (points[lost + field] - points[kept + field]);
    for (let i = 0; i <= POINT.HEIGHT; i++) {
      points[into + i] = points[kept + i] + part * (points[lost + i] - points[kept + i]);
    }
    this.project(into);
    return into;
  }

  /** Paint the pixels whose centres lie in the triangle, so neighbours share none. */
  fill(a, b, c) {
    const { points, pixels, nearness, ramp, paint, width, height } = this;
    const { COLUMN, ROW, NEARNESS, TONE } = POINT;
    const x0 = points[a + COLUMN];
    const y0 = points[a + ROW];
    const x1 = points[b + COLUMN] - x0;
    const y1 = points[b + ROW] - y0;
    const x2 = points[c + COLUMN] - x0;
    const y2 = points[c + ROW] - y0;
    const area = x1 * y2 - x2 * y1;
    if (area === 0 || (area > 0 && !this.twoSided)) return;

    const rowA = points[a + ROW];
    const rowB = points[b + ROW];
    const rowC = points[c + ROW];
    const upper = rowA <= rowB ? a : b;
    const lower = rowA <= rowB ? b : a;
    const top = rowC < points[upper + ROW] ? c : upper;
    const bottom = rowC >= points[lower + ROW] ? c : lower;
    const middle = a + b + c - top - bottom; // whichever corner is left
    const topY = points[top + ROW];
    const middleY = points[middle + ROW];
    const bottomY = points[bottom + ROW];
    // Rounding is spelt out here and in line(): passing a fraction to a helper allocates.
    const firstRow = Math.ceil(Math.min(Math.max(topY - 0.5, 0), height)) | 0;
    const endRow = Math.ceil(Math.min(Math.max(bottomY - 0.5, 0), height)) | 0;
    if (firstRow >= endRow) return;

    const topX = points[top + COLUMN];
    const middleX = points[middle + COLUMN];
    const longSlope = (points[bottom + COLUMN] - topX) / (bottomY - topY);
    const upperSlope = (middleX - topX) / (middleY - topY);
    const lowerSlope = (points[bottom + COLUMN] - middleX) / (bottomY - middleY);
    const near0 = points[a + NEARNESS];
    const tone0 = points[a + TONE];
    const near1 = points[b + NEARNESS] - near0;
    const near2 = points[c + NEARNESS] - near0;
    const tone1 = points[b + TONE] - tone0;
    const tone2 = points[c + TONE] - tone0;
    const nearPerX = (near1 * y2 - near2 * y1) / area;
    const nearPerY = (near2 * x1 - near1 * x2) / area;
    const tonePerX = (tone1 * y2 - tone2 * y1) / area;
    const tonePerY = (tone2 * x1 - tone1 * x2) / area;
    const stride = this.image.width;

    for (let row = firstRow; row < endRow; row++) {
      const y = row + 0.5;
      const long = topX + (y - topY) * longSlope;
      const short =
        y < middleY ? topX + (y - topY) * upperSlope : middleX + (y - middleY) * lowerSlope;
      const left = long < short ? long : short;
      const right = long < short ? short : long;
      if (right < 0 || left > width) continue;
      const column = left > 0 ? Math.ceil(left - 0.5) | 0 : 0;
      const end = row * stride + (right < width ? Math.ceil(right - 0.5) | 0 : width);
      let at = row * stride + column;
      let near = near0 + (column + 0.5 - x0) * nearPerX + (y - y0) * nearPerY;
      let tone = tone0 + (column + 0.5 - x0) * tonePerX + (y - y0) * tonePerY;
      if (paint === PAINT.SOLID) {
        for (; at < end; at++, near += nearPerX, tone += tonePerX) {
          if (near <= nearness[at]) continue;
          nearness[at] = near;
          pixels[at] = ramp[tone | 0];
        }
      } else if (paint === PAINT.GHOST) {
        // The margin hides a ghost that lies exactly on its body.
        for (; at < end; at++, near += nearPerX, tone += tonePerX) {
          if (near * 0.9999 > nearness[at]) pixels[at] = mixPixels(pixels[at], ramp[tone | 0], 90);
        }
      } else if (paint === PAINT.SHADOW) {
        // Darken only the surface that the shadow lies in; nudge it back so that happens once.
        for (; at < end; at++, near += nearPerX) {
          if (Math.abs(nearness[at] - near) > 1e-5 * near) continue;
          nearness[at] = near * (1 - 3e-5);
          pixels[at] = mixPixels(pixels[at], 0, 85);
        }
      } else {
        for (; at < end; at++) pixels[at] = this.color;
      }
    }
  }

  /** Draw a smooth line between two points. It is hidden by surfaces but hides nothing. */
  line(a, b) {
    const { points, pixels, nearness, color, dash, hiddenOpacity } = this;
    const { COLUMN, ROW, NEARNESS, TONE, DEPTH } = POINT;
    const keepA = points[a + DEPTH] > this.near;
    const keepB = points[b + DEPTH] > this.near;
    if (!keepA && !keepB) return;
    if (!keepA) a = this.clipEdge(b, a, DEPTH, 0);
    if (!keepB) b = this.clipEdge(a, b, DEPTH, 0);

    // Step along whichever screen axis the line follows most closely.
    const dx = points[b + COLUMN] - points[a + COLUMN];
    const dy = points[b + ROW] - points[a + ROW];
    const steep = Math.abs(dy) > Math.abs(dx);
    const run = steep ? dy : dx;
    const rise = steep ? dx : dy;
    const start = points[a + (steep ? ROW : COLUMN)];
    const side = points[a + (steep ? COLUMN : ROW)];
    const steps = steep ? this.height : this.width;
    const lanes = steep ? this.width : this.height;
    const stepStride = steep ? this.image.width : 1;
    const laneStride = steep ? 1 : this.image.width;
    const length = Math.sqrt(dx * dx + dy * dy);
    const half = (this.lineWidth * length) / Math.abs(2 * run);
    const near0 = points[a + NEARNESS];
    const nearGain = points[b + NEARNESS] - near0;
    const tone0 = points[a + TONE];
    const toneGain = points[b + TONE] - tone0;
    const first = Math.ceil(Math.min(Math.max(start + Math.min(run, 0) - 0.5, 0), steps)) | 0;
    const end = Math.ceil(Math.min(Math.max(start + Math.max(run, 0) - 0.5, 0), steps)) | 0;
    for (let step = first; step < end; step++) {
      const part = (step + 0.5 - start) / run;
      if (dash > 0 && (this.travelled + part * length) % (1.7 * dash) > dash) continue;
      const low = side + part * rise - half;
      const high = low + 2 * half;
      if (!(high > 0 && low < lanes)) continue;
      const near = (near0 + part * nearGain) * 1.003; // a line on a surface shows
      const opacity = 256 * (tone0 + part * toneGain);
      for (let lane = low > 0 ? low | 0 : 0; lane < high && lane < lanes; lane++) {
        const at = step * stepStride + lane * laneStride;
        const seen = near > nearness[at] ? opacity : opacity * hiddenOpacity;
        if (seen < 1) continue;
        const cover = (high < lane + 1 ? high : lane + 1) - (low > lane ? low : lane);
        pixels[at] = mixPixels(pixels[at], color, (seen * cover) | 0);
      }
    }
    this.travelled += length || 0; // a gap in a curve is NaN
  }
}
