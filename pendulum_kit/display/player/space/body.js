// One shape of a scene: where it is at a given time.

/**
 * What Shape.encode sends. `position`, `rotation` and `size` hold one row, or one per sample.
 * @typedef {object} EncodedShape
 * @property {{vertices: Float32Array, normals: Float32Array, triangles: Uint32Array,
 *   spine?: Float32Array, stripe?: Uint8Array}} mesh
 * @property {string} kind
 * @property {number[]} frame the shape's three axes in the body's axes
 * @property {number[]} offset r_shape
 * @property {ArrayLike<number>} position rows of x, y, z
 * @property {ArrayLike<number>} rotation rows of quaternions x, y, z, w
 * @property {ArrayLike<number>} size rows of three scales for the vertices, three for the spine
 * @property {number[]} color
 * @property {number} specular
 * @property {string} label
 * @property {boolean} axes
 */

/** Fill and return `into` with the row at a fractional `sample`. Rows of four are quaternions. */
export function blendRows(rows, sample, into) {
  const width = into.length;
  const last = rows.length - width;
  const start = Math.min(Math.floor(sample) * width, last);
  const end = Math.min(start + width, last);
  let after = sample % 1;
  let before = 1 - after;
  if (width === 4) {
    let cosine = 0;
    for (let i = 0; i < 4; i++) cosine += rows[start + i] * rows[end + i];
    const angle = Math.max(Math.acos(Math.min(Math.abs(cosine), 1)), 1e-6);
    before = Math.sin(before * angle) / Math.sin(angle);
    // q and -q are one orientation; the nearer of them turns along the short arc.
    after = ((cosine < 0 ? -1 : 1) * Math.sin(after * angle)) / Math.sin(angle);
  }
  for (let i = 0; i < width; i++) into[i] = before * rows[start + i] + after * rows[end + i];
  return into;
}

export class SpaceBody {
  /** @param {EncodedShape} shape */
  constructor(shape) {
    this.shape = shape;
    this.position = new Float64Array(3);
    this.quaternion = new Float64Array(4);
    this.size = new Float64Array(6);
    /** The body's three axes in the world, one after another. */
    this.axes = new Float64Array(9);
    /** The shape's three axes in the world, then its origin. */
    this.placement = new Float64Array(12);
    /** Where the label goes, in the raster's pixels; set as the body is drawn. */
    this.labelAt = new Float64Array(2);
  }

  /** Move to a fractional sample. */
  pose(sample) {
    const { shape, position, quaternion, axes, placement } = this;
    blendRows(shape.position, sample, position);
    blendRows(shape.rotation, sample, quaternion);
    blendRows(shape.size, sample, this.size);
    const [x, y, z, w] = quaternion;
    axes[0] = 1 - 2 * (y * y + z * z);
    axes[1] = 2 * (x * y + z * w);
    axes[2] = 2 * (x * z - y * w);
    axes[3] = 2 * (x * y - z * w);
    axes[4] = 1 - 2 * (x * x + z * z);
    axes[5] = 2 * (y * z + x * w);
    axes[6] = 2 * (x * z + y * w);
    axes[7] = 2 * (y * z - x * w);
    axes[8] = 1 - 2 * (x * x + y * y);
    for (let row = 0; row < 12; row += 3) {
      const local = row < 9 ? shape.frame : shape.offset;
      const at = row % 9;
      for (let i = 0; i < 3; i++) {
        const turned =
          local[at] * axes[i] + local[at + 1] * axes[3 + i] + local[at + 2] * axes[6 + i];
        placement[row + i] = row < 9 ? turned : turned + position[i];
      }
    }
  }

  /**
   * Write a mesh's vertices, at this body's size, into an array.
   * @param {{vertices: Float32Array, spine?: Float32Array}} mesh
   * @param {Float64Array} placement The shape's, in the axes that are wanted.
   * @param {Float64Array | number[]} points Takes each x, y and z, from `at`, `stride` apart.
   * @returns {number} Where they end.
   */
  placeMesh({ vertices, spine }, placement, points, at, stride) {
    const { size } = this;
    for (let i = 0; i < vertices.length; i += 3, at += stride) {
      const x = vertices[i] * size[0] + (spine ? spine[i] * size[3] : 0);
      const y = vertices[i + 1] * size[1] + (spine ? spine[i + 1] * size[4] : 0);
      const z = vertices[i + 2] * size[2] + (spine ? spine[i + 2] * size[5] : 0);
      points[at] = x * placement[0] + y * placement[3] + z * placement[6] + placement[9];
      points[at + 1] = x * placement[1] + y * placement[4] + z * placement[7] + placement[10];
      points[at + 2] = x * placement[2] + y * placement[5] + z * placement[8] + placement[11];
    }
    return at;
  }

  /**
   * @param {SpaceBody} floor A box or a cylinder. Both bodies must be posed.
   * @returns {boolean} False only if this body's shadow cannot fall on the floor.
   */
  mayShade(floor) {
    // The other kinds are not held within the box of their size.
    if (["spring", "beam", "cone", "gearwheel", "dxf"].includes(this.shape.kind)) return true;
    return [0, 2].every((axis) => {
      const [own, other] = [this.span(axis), floor.span(axis)];
      return Math.abs(own.centre - other.centre) <= own.reach + other.reach;
    });
  }

  /** The centre of the box of the body's size along one of the world's axes, and its reach. */
  span(axis) {
    const sides = [0, 1, 2].map((side) => this.size[side] * this.placement[3 * side + axis]);
    const reach = sides.reduce((sum, side) => sum + Math.abs(side) / 2, 0);
    return { centre: this.placement[9 + axis] + sides[0] / 2, reach };
  }
}
