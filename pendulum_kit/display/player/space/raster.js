// A z-buffer that fills triangles and lines into an image, so that 3D needs no WebGL.
//
// Corners are passed as offsets into one typed array, never as objects, so that drawing
// allocates nothing. The buffer holds 1 / depth: it is linear on screen, and 0 is far away.

/**
 * The fields of a point. X is to the right of the eye, Y up and DEPTH ahead. TONE is a place on
 * the colour ramp for a triangle, opacity for a line, and height above the floor for a shadow.
 */
export const POINT = Object.freeze({
  X: 0,
  Y: 1,
  DEPTH: 2,
  TONE: 3,
  COLUMN: 4,
  ROW: 5,
  NEARNESS: 6,
  SIZE: 7,
  FIRST: 14, // the two points before this one hold corners made by clipping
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

class Raster {
  context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  pixels = new Int32Array(0);
  ramp = new Int32Array(0);
  points = new Float64Array(POINT.FIRST + 2 * POINT.SIZE);
  /** The packed colour of lines, and of shadows on the backdrop. */
  color = 0;
  /** For lines, in pixels. `dash` is 0 for none; `hidden` is their opacity behind a surface. */
  pen = { width: 0.5, dash: 0.5, travelled: 0.5, hidden: 0.5 };

  /** Start a picture. `focal` is in pixels; nothing nearer than `near` metres is drawn. */
  begin(width, height, focal, near, background) {
    Object.assign(this, { width, height, focal, near });
    const { canvas } = this.context;
    if (width * height > this.pixels.length || width > canvas.width || height > canvas.height) {
      canvas.width = Math.max(width, canvas.width);
      canvas.height = Math.max(height, canvas.height);
      this.pixels = new Int32Array(canvas.width * canvas.height);
      this.nearness = new Float32Array(this.pixels.length);
    }
    this.pixels.fill(background, 0, width * height);
    this.nearness.fill(0, 0, width * height);
  }

  /** Copy the picture into `rect`. */
  show(context, rect) {
    const { width, height } = this;
    const bytes = new Uint8ClampedArray(this.pixels.buffer, 0, 4 * width * height);
    this.context.putImageData(new ImageData(bytes, width), 0, 0);
    const { canvas } = this.context;
    context.drawImage(canvas, 0, 0, width, height, rect.x, rect.y, rect.width, rect.height);
  }

  /** Make room for the vertices of a mesh from POINT.FIRST on. */
  reserve({ vertices }) {
    const length = POINT.FIRST + (vertices.length / 3) * POINT.SIZE;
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

  /** Fill the triangles of a shape whose vertices have been projected. */
  mesh({ kind, ramps, mesh: { stripe } }, triangles, paint) {
    const { FIRST, SIZE } = POINT;
    this.paint = paint;
    this.twoSided = kind === "dxf";
    for (let i = 0; i < triangles.length; i += 3) {
      if (paint < PAINT.SHADOW) this.ramp = ramps[stripe?.[i / 3] ? 1 : 0];
      const a = FIRST + SIZE * triangles[i];
      this.triangle(a, FIRST + SIZE * triangles[i + 1], FIRST + SIZE * triangles[i + 2]);
    }
  }

  /** Draw the part of a triangle that is in front of the eye. */
  triangle(a, b, c) {
    const { points, near } = this;
    const keepA = points[a + POINT.DEPTH] > near;
    const keepB = points[b + POINT.DEPTH] > near;
    const keepC = points[c + POINT.DEPTH] > near;
    if (keepA && keepB && keepC) return this.fill(a, b, c);
    if (!keepA && !keepB && !keepC) return;
    if (!keepA || keepC) return this.triangle(b, c, a); // turn until a is in and c is out
    const middle = this.clipEdge(keepB ? b : a, keepB ? c : b, POINT.SIZE);
    if (keepB) this.fill(a, b, middle);
    this.fill(a, middle, this.clipEdge(a, c, 0));
  }

  /** Put at `into` the point between `kept` and `lost` that is as near as may be drawn. */
  clipEdge(kept, lost, into) {
    const { points } = this;
    const depth = points[kept + POINT.DEPTH];
    const part = (this.near - depth) / (points[lost + POINT.DEPTH] - depth);
    for (let i = 0; i <= POINT.TONE; i++) {
      points[into + i] = points[kept + i] + part * (points[lost + i] - points[kept + i]);
    }
    this.project(into);
    return into;
  }

  /** Paint the pixels whose centres lie in the triangle, so neighbours share none. */
  fill(a, b, c) {
    const { points, pixels, nearness, ramp, color, paint, width, height } = this;
    const { COLUMN, ROW, NEARNESS, TONE } = POINT;
    const x0 = points[a + COLUMN];
    const y0 = points[a + ROW];
    const x1 = points[b + COLUMN] - x0;
    const y1 = points[b + ROW] - y0;
    const x2 = points[c + COLUMN] - x0;
    const y2 = points[c + ROW] - y0;
    const area = x1 * y2 - x2 * y1;
    if (area === 0 || (area > 0 && !this.twoSided)) return;
    if (points[a + TONE] < 0 && points[b + TONE] < 0 && points[c + TONE] < 0) return;

    const upper = y1 >= 0 ? a : b;
    const lower = y1 >= 0 ? b : a;
    const top = points[c + ROW] < points[upper + ROW] ? c : upper;
    const bottom = points[c + ROW] >= points[lower + ROW] ? c : lower;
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
    const near1 = points[b + NEARNESS] - near0;
    const near2 = points[c + NEARNESS] - near0;
    // A shadow ends where its height is 0. Height times nearness, unlike height, is linear here.
    const lit = paint < PAINT.SHADOW;
    const tone0 = points[a + TONE] * (lit ? 1 : near0);
    const tone1 = points[b + TONE] * (lit ? 1 : near0 + near1) - tone0;
    const tone2 = points[c + TONE] * (lit ? 1 : near0 + near2) - tone0;
    const nearPerX = (near1 * y2 - near2 * y1) / area;
    const nearPerY = (near2 * x1 - near1 * x2) / area;
    const tonePerX = (tone1 * y2 - tone2 * y1) / area;
    const tonePerY = (tone2 * x1 - tone1 * x2) / area;

    for (let row = firstRow; row < endRow; row++) {
      const y = row + 0.5;
      const long = topX + (y - topY) * longSlope;
      const short =
        y < middleY ? topX + (y - topY) * upperSlope : middleX + (y - middleY) * lowerSlope;
      const left = long < short ? long : short;
      const right = long < short ? short : long;
      if (right < 0 || left > width) continue;
      const column = left > 0 ? Math.ceil(left - 0.5) | 0 : 0;
      const end = row * width + (right < width ? Math.ceil(right - 0.5) | 0 : width);
      let at = row * width + column;
      let near = near0 + (column + 0.5 - x0) * nearPerX + (y - y0) * nearPerY;
      let tone = tone0 + (column + 0.5 - x0) * tonePerX + (y - y0) * tonePerY;
      for (; at < end; at++, near += nearPerX, tone += tonePerX) {
        if (paint === PAINT.SOLID) {
          if (near <= nearness[at]) continue;
          nearness[at] = near;
          pixels[at] = ramp[tone | 0];
        } else if (paint === PAINT.GHOST) {
          // The margin hides a ghost that lies exactly on its body.
          if (near * 0.9999 > nearness[at]) pixels[at] = mixPixels(pixels[at], ramp[tone | 0], 90);
        } else if (paint === PAINT.BACKDROP) {
          if (tone > 0) pixels[at] = color;
        } else if (tone > 0 && Math.abs(nearness[at] - near) <= 1e-5 * near) {
          // Darken only the surface that the shadow lies in; nudge it back so that happens once.
          nearness[at] = near * (1 - 3e-5);
          pixels[at] = mixPixels(pixels[at], 0, 85);
        }
      }
    }
  }

  /** Draw a smooth line between two points. It is hidden by surfaces but hides nothing. */
  line(a, b) {
    const { points, pixels, nearness, color, pen } = this;
    const { COLUMN, ROW, NEARNESS, TONE, DEPTH } = POINT;
    const keepA = points[a + DEPTH] > this.near;
    const keepB = points[b + DEPTH] > this.near;
    if (!keepA && !keepB) return;
    if (!keepA) a = this.clipEdge(b, a, 0);
    if (!keepB) b = this.clipEdge(a, b, 0);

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
    const stepStride = steep ? this.width : 1;
    const laneStride = steep ? 1 : this.width;
    const length = Math.sqrt(dx * dx + dy * dy);
    const half = (pen.width * length) / Math.abs(2 * run);
    const near0 = points[a + NEARNESS];
    const nearGain = points[b + NEARNESS] - near0;
    const tone0 = points[a + TONE];
    const toneGain = points[b + TONE] - tone0;
    const first = Math.ceil(Math.min(Math.max(start + Math.min(run, 0) - 0.5, 0), steps)) | 0;
    const end = Math.ceil(Math.min(Math.max(start + Math.max(run, 0) - 0.5, 0), steps)) | 0;
    for (let step = first; step < end; step++) {
      const part = (step + 0.5 - start) / run;
      if (pen.dash && (pen.travelled + part * length) % (1.7 * pen.dash) > pen.dash) continue;
      const low = side + part * rise - half;
      const high = low + 2 * half;
      if (!(high > 0 && low < lanes)) continue;
      const near = (near0 + part * nearGain) * 1.003; // a line on a surface shows
      const opacity = 256 * (tone0 + part * toneGain);
      for (let lane = low > 0 ? low | 0 : 0; lane < high && lane < lanes; lane++) {
        const at = step * stepStride + lane * laneStride;
        const seen = near > nearness[at] ? opacity : opacity * pen.hidden;
        if (seen < 1) continue;
        const cover = (high < lane + 1 ? high : lane + 1) - (low > lane ? low : lane);
        pixels[at] = mixPixels(pixels[at], color, (seen * cover) | 0);
      }
    }
    pen.travelled += length || 0; // a gap in a curve is NaN
  }
}

/** Views draw one at a time, so one raster serves every player on the page. */
export const raster = new Raster();
